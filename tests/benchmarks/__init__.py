from algorithms.work import keep_blas_serial

keep_blas_serial()
