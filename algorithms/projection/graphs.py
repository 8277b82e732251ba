"""Graph Laplacians, as products with columns of sample values, (n, c). None is formed in full."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from algorithms.arrays import Floats, Ints

Laplacian = Callable[[Floats], Floats]


def overlap_graph(weights: Floats) -> Laplacian:
    """Samples i and j are joined with weight sum_c q_ic q_jc. That needs only the classes' sums."""
    degree = weights @ weights.sum(axis=0)[:, None]
    return lambda values: degree * values - weights @ (weights.T @ values)


def dense_graph(edges: Floats) -> Laplacian:
    degree = edges.sum(axis=1, keepdims=True)
    return lambda values: degree * values - edges @ values


def neighbour_graph(nearest: Ints, weights: Floats, similarity: Floats | None) -> Laplacian:
    """Join each sample to those in its row of `nearest`, except for known classmates.

    Those fill a known sample's list first, and get their edges from `overlap_graph`.
    """
    n, count = nearest.shape
    known = np.flatnonzero(weights.any(axis=1))
    classes = (weights[known] > 0).astype(np.float32)
    classmates = classes @ classes.T > 0
    place = np.full(n, -1)
    place[known] = np.arange(len(known))
    listed = place[nearest[known]]
    other = (listed < 0) | ~np.take_along_axis(classmates, listed, axis=1)
    room = count - (classmates.sum(axis=1, keepdims=True) - 1)
    joined = np.ones(nearest.shape, bool)
    joined[known] = other & (other.cumsum(axis=1) <= room)

    one, two = joined.nonzero()[0], nearest[joined]
    rows, columns = np.divmod(np.unique(np.concatenate([one * n + two, two * n + one])), n)
    strength = np.ones(len(rows)) if similarity is None else similarity[rows, columns]
    edges = csr_array((strength, columns, np.searchsorted(rows, np.arange(n + 1))), (n, n))
    degree = np.bincount(rows, strength, n)[:, None]
    return lambda values: degree * values - edges @ values
