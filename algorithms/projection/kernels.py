"""Kernels, each a function of the Gram matrix."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.symmetric import centre, for_row_blocks


def centred_polynomial(gram: Floats, degree: int) -> Floats:
    """The kernel (x . y + 1) ** degree, centred. Degree 1 gives the linear kernel."""
    kernel = np.empty(gram.shape)

    def fill(rows: slice) -> None:
        kernel[rows] = (gram[rows] + 1) ** degree

    for_row_blocks(fill, len(gram))
    centre(kernel)
    return kernel
