"""The semi-supervised Laplacian linear discriminant (LLDA) of Roshan."""

from collections.abc import Callable
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from algorithms.arrays import UNKNOWN, Floats, Ints
from algorithms.eigen import leading_eigenpairs, with_canonical_signs
from algorithms.projection.space import KernelSpace
from algorithms.work import Progress, silent

# The global term grows with n and the local one does not, so in a small set the local term swamps
# the structure. Below the paper's smallest set, the neighbours and their weights shrink with n.
PAPER_SMALLEST_SET = 90


class LaplacianLDA:
    """Spread all samples while keeping neighbours and known classmates together.

    The axes are ZW, where W holds the leading eigenvectors of Z'(Lg - 2 Ll)Z, Z is all of the
    kernel's scores, and Lg and Ll are the Laplacians of the complete and the local graph.

    Attributes
    ----------
    embedding_ : (n, axes); fewer than `n_components` axes if the data has no more
    eigenvalues_ : (axes,)
    """

    def __init__(
        self,
        n_components: int,
        neighbours: int = 10,
        search_dims: int = 10,
        known_weight: float = 100.0,
    ) -> None:
        self.n_components = n_components
        self.neighbours = neighbours
        self.search_dims = search_dims
        self.known_weight = known_weight

    def fit(self, space: KernelSpace, y: Ints, progress: Progress = silent) -> Self:
        n = len(y)
        shrink = min(1.0, n / PAPER_SMALLEST_SET)
        count = max(1, round(self.neighbours * shrink))
        local = _local_laplacian(
            space.neighbours(count, self.search_dims, progress), y, self.known_weight
        )
        progress("Fitting the discriminant", None)
        scores = space.scores

        def criterion(direction: Floats) -> Floats:
            axis = scores.times(direction)
            # Lg = nI - 11', and every axis is centred.
            return scores.transposed_times(n * axis - 2 * shrink * local(axis))

        self.eigenvalues_, directions = leading_eigenpairs(
            criterion, scores.rank, self.n_components, progress, "Fitting the discriminant"
        )
        axes = np.column_stack([scores.times(direction) for direction in directions.T])
        self.embedding_ = with_canonical_signs(axes)
        return self


def _local_laplacian(nearest: Ints, y: Ints, known_weight: float) -> Callable[[Floats], Floats]:
    """The product with Ll. Known classmates form cliques, which need only their classes' sums."""
    n, count = nearest.shape
    group = y - UNKNOWN  # Group 0 holds the unknown samples.
    sizes = np.bincount(group)
    known = y != UNKNOWN

    # A known sample's classmates fill its list of neighbours first; the nearest others follow.
    room = count - known * (sizes[group] - 1)
    other = ~(known[:, None] & (y[nearest] == y[:, None]))
    joined = other & (other.cumsum(axis=1) <= room[:, None])
    directed = csr_array((np.ones(joined.sum()), (joined.nonzero()[0], nearest[joined])), (n, n))
    edges = directed.maximum(directed.T)

    clique_weight = known_weight * known
    degree = edges.sum(axis=1) + clique_weight * sizes[group]
    return lambda axis: (
        degree * axis - edges @ axis - clique_weight * np.bincount(group, axis)[group]
    )
