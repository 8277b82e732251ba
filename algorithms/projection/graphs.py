"""Graphs on the samples, and their Laplacians."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.krylov import GraphMatrix


class Edges(NamedTuple):
    """Each edge is listed in both directions, and `rows` never fall."""

    rows: Ints
    columns: Ints
    weights: Floats


_NO_EDGES = Edges(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))


def laplacian(
    n: int,
    *,
    uniform: float = 0.0,
    dense: Floats | None = None,
    edges: Edges | None = None,
    cliques: Floats | None = None,
    strengths: Floats | float = 1.0,
) -> GraphMatrix:
    """The Laplacian, for centred axes, of a sum of graphs. Weights may be negative.

    Samples i and j are joined by `uniform`, by dense[i, j], by `edges`, and by the sum over c of
    strengths[c] * cliques[i, c] * cliques[j, c], which is never formed.
    """
    rows, columns, weights = edges or _NO_EDGES
    factors = np.zeros((0, n)) if cliques is None else np.array(cliques.T, order="C")
    scales = np.ones(len(factors)) * strengths
    # The uniform graph's Laplacian is nI - 11', and 11' does nothing to a centred axis.
    degree = n * uniform + np.bincount(rows, weights, n) + scales * factors.sum(axis=1) @ factors
    if dense is not None:
        degree += dense.sum(axis=1)
    full = np.zeros((0, 0)) if dense is None else dense
    starts = np.searchsorted(rows, np.arange(n + 1))
    return GraphMatrix(degree, starts, columns.astype(np.uint32), weights, full, factors, scales)


def dense_laplacian(weights: Floats) -> Floats:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)


def neighbour_pairs(nearest: Ints, weights: Floats) -> tuple[Ints, Ints]:
    """Join each sample and those in its row of `nearest`, except for known classmates.

    Those fill a known sample's list first, and are joined by their classes' cliques.
    """
    n, count = nearest.shape
    member = weights > 0
    known = np.flatnonzero(member.any(axis=1))
    classes = member[known].astype(np.float32)
    other = ~(member[known, None] & member[nearest[known]]).any(axis=2)
    classmates, mixed = classes @ classes.sum(axis=0), classes.sum(axis=1) > 1
    classmates[mixed] = (classes[mixed] @ classes.T > 0).sum(axis=1)
    room = count - (classmates[:, None] - 1)
    joined = np.ones(nearest.shape, bool)
    joined[known] = other & (other.cumsum(axis=1) <= room)

    one, two = joined.nonzero()[0], nearest[joined]
    pairs = np.sort(np.concatenate([one * n + two, two * n + one]))
    # Mutual neighbours are listed twice. np.unique would take ten times as long.
    return np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], n)
