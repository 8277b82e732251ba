"""Kernel PCA. On the standardised Gram matrix it is the PCA of PLINK and smartpca."""

from typing import Self

import numpy as np

from algorithms.arrays import Floats
from algorithms.eigen import canonical_signs, leading_eigenpairs
from algorithms.krylov import take_step
from algorithms.projection.scores import NEGLIGIBLE
from algorithms.symmetric_product import times
from algorithms.work import Progress, silent

_STAGE = "Finding the principal axes"
_DENSE_UP_TO = 8  # Samples for each axis. Up to here, finding every axis is the quicker way.


class KernelPCA:
    """The leading principal axes of a centred kernel.

    Attributes
    ----------
    embedding_ : (n, axes), eigenvectors times root eigenvalues. Axes with no variance are left out.
    variance_shares_ : (axes,)
    coefficients_ : (n, axes); the kernel times these gives the embedding
    """

    def __init__(self, n_components: int) -> None:
        self.n_components = n_components

    def fit(self, kernel: Floats, progress: Progress = silent) -> Self:
        values, vectors = self._eigenpairs(kernel, progress)
        real = values > NEGLIGIBLE * values[0]
        values, vectors = values[real], vectors[:, real] * canonical_signs(vectors[:, real])
        self.embedding_: Floats = vectors * np.sqrt(values)
        self.variance_shares_: Floats = values / kernel.trace()
        self.coefficients_: Floats = vectors / np.sqrt(values)
        return self

    def transform(self, kernel_rows: Floats) -> Floats:
        """The plain projection of centred kernel rows, (new, n), which shrinks new samples."""
        return kernel_rows @ self.coefficients_

    def _eigenpairs(self, kernel: Floats, progress: Progress) -> tuple[Floats, Floats]:
        if len(kernel) <= _DENSE_UP_TO * self.n_components:
            progress(_STAGE, None)
            values, vectors = np.linalg.eigh(kernel)
            return values[::-1][: self.n_components], vectors[:, ::-1][:, : self.n_components]

        def take_one(basis: Floats, bands: Floats, step: int, _: int) -> int:
            take_step(basis, bands, step, times(kernel, basis[step]))
            return step + 1

        return leading_eigenpairs(take_one, len(kernel), self.n_components, progress, _STAGE)
