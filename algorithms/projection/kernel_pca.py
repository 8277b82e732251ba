"""Kernel PCA. On the standardised Gram matrix it is the PCA of PLINK and smartpca."""

from typing import Self

import numpy as np

from algorithms.arrays import Floats
from algorithms.eigen import leading_eigenpairs, with_canonical_signs
from algorithms.projection.scores import NEGLIGIBLE
from algorithms.work import Progress, map_blocks, silent, spans

_ROWS_PER_TASK = 640


class KernelPCA:
    """The leading principal axes of a centred kernel.

    Attributes
    ----------
    embedding_ : (n, axes), eigenvectors times root eigenvalues. Axes with no variance are left out.
    variance_shares_ : (axes,)
    """

    def __init__(self, n_components: int) -> None:
        self.n_components = n_components

    def fit(self, kernel: Floats, progress: Progress = silent) -> Self:
        blocks = spans(len(kernel), _ROWS_PER_TASK)

        def times_kernel(vector: Floats) -> Floats:
            return np.concatenate(map_blocks(lambda rows: kernel[rows] @ vector, blocks))

        values, vectors = leading_eigenpairs(
            times_kernel, len(kernel), self.n_components, progress, "Finding the principal axes"
        )
        real = values > NEGLIGIBLE * values[0]
        self.embedding_ = with_canonical_signs(vectors[:, real] * np.sqrt(values[real]))
        self.variance_shares_: Floats = values[real] / kernel.trace()
        return self
