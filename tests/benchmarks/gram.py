"""The Gram matrix beside float32 BLAS, on this processor and as on one without AVX-512."""

from functools import partial

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from algorithms.genotypes.gram import standardised_gram
from algorithms.genotypes.packed import unpack_codes
from algorithms.genotypes.quality import apply_filters
from app.formats.readers import read_dataset
from tests.benchmarks.data import bed_for
from tests.benchmarks.harness import CORES, Table, in_turns, ratio, shape, timed

CASE = 2504, 100_000
FEATURES = "64bit avx avx2 bmi bmi2 cmov cx16 f16c fma lzcnt movbe popcnt sse4.2"
HASWELL = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": ",".join(f"+{feature}" for feature in FEATURES.split()),
    "OPENBLAS_CORETYPE": "Haswell",
}

TABLE = Table(
    "The Gram matrix",
    shape(*CASE),
    "The standardised matrix, the median of three. Ours starts from the packed calls. OpenBLAS's "
    "`ssyrk` has every core, and is handed the calls as float32, which is not timed. For the "
    "second row, numba and OpenBLAS are held to Haswell's instructions.",
)


def compare(run, name):
    dataset = read_dataset([bed_for(run, *CASE)])
    genotypes = dataset.genotypes
    kept = apply_filters(genotypes, dataset.off_autosomes, 0.01, 0.5)
    # BLAS takes as long on any values.
    values = unpack_codes(genotypes.rows[kept.markers], genotypes.n_samples).astype(np.float32)

    def blas():
        with threadpool_limits(CORES):
            return timed(np.matmul, values.T, values)  # NumPy sees the transpose, and calls syrk.

    bits = partial(timed, standardised_gram, genotypes, kept)
    bits()  # Compiles.
    peer, ours = in_turns(run.rounds(3), blas, bits)
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    run.figure(f"gram {name}", peer=peer.seconds, ours=ours.seconds)
    cells = {"BLAS": peer, "Its kernels": ", ".join(sorted(kernels)), "Ours": ours}
    run.cells(TABLE, name, cells | {"Ratio": ratio(peer, ours)})


def measure(run):
    compare(run, "This processor")
    run.child("gram.compare", "Without AVX-512", NUMBA_CACHE_DIR=str(run.folder()), **HASWELL)
