"""Kernels, each a function of the Gram matrix."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.symmetric import centre, for_row_blocks


class CentredKernel:
    """A "linear", "polynomial" or "gaussian" kernel, centred on the fitted samples.

    They are x.y, (x.y + 1) ** degree, and exp(-d^2 / (width * the mean d^2 of fitted samples)).
    """

    def __init__(self, kind: str = "polynomial", degree: int = 2, width: float = 1.0) -> None:
        self.kind = kind
        self.degree = degree
        self.width = width

    def fit_transform(self, gram: Floats, *, overwrite: bool = False) -> Floats:
        """With `overwrite`, the kernel takes the place of `gram`."""
        self._norms = gram.diagonal().copy()
        self._mean_distance = 2 * (self._norms.mean() - gram.mean())
        kernel = gram if overwrite else np.empty(gram.shape)

        def fill(rows: slice) -> None:
            kernel[rows] = self._apply(gram[rows], self._norms[rows])

        for_row_blocks(fill, len(gram))
        self._means = centre(kernel)
        return kernel

    def transform(self, products: Floats, norms: Floats) -> Floats:
        """The kernel of new samples, from their products with the fitted ones and themselves."""
        rows = self._apply(products, norms) - self._means
        return np.asarray(rows - rows.mean(axis=1, keepdims=True))

    def slopes(self, offsets: Floats, squares: Floats) -> Floats:
        """How fast each sample's kernel with a usual one rises with their centred product.

        A product is the centred one plus both `offsets`. `squares` are the centred norms.
        """
        if self.kind == "linear":
            return np.ones(len(offsets))
        if self.kind == "polynomial":
            return np.asarray(self.degree * (offsets + offsets.mean() + 1) ** (self.degree - 1))
        reach = self.width * self._mean_distance
        return np.asarray(2 / reach * np.exp(-(squares + squares.mean()) / reach))

    def _apply(self, products: Floats, norms: Floats) -> Floats:
        if self.kind == "linear":
            return products
        if self.kind == "polynomial":
            return (products + 1) ** self.degree
        distances = np.maximum(norms[:, None] + self._norms - 2 * products, 0)
        return np.asarray(np.exp(-distances / (self.width * self._mean_distance)))
