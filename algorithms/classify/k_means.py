"""k-means with many starts. scikit-learn's takes a second to import and cannot be cancelled."""

from typing import Self

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.compiled import compiled
from algorithms.work import Progress, map_blocks, silent, spans

_WORK_PER_TASK = 5_000_000
_MAX_ROUNDS = 300


class KMeans:
    """The clustering of least inertia over k-means++ starts.

    Attributes
    ----------
    labels_ : (n,), clusters numbered from the largest
    distances_ : (n, clusters), squared distances to their centres
    inertia_
    """

    def __init__(self, n_clusters: int, n_starts: int = 100, seed: int = 0) -> None:
        self.n_clusters = n_clusters
        self.n_starts = n_starts
        self.seed = seed

    def fit(self, points: Floats, seeds: Floats | None = None, progress: Progress = silent) -> Self:
        """Every start has its first centres at `seeds`, and draws the others."""
        order = np.argsort(points[:, 0])  # So that the starts do not depend on the file's order.
        columns = np.array(points[order].T, order="C")  # The inner loops run over samples.
        given = np.array(points[:0] if seeds is None else seeds, order="C")
        n_starts = self.n_starts if len(given) < self.n_clusters else 1
        draws = np.random.default_rng(self.seed).random((n_starts, self.n_clusters))
        tasks = spans(n_starts, max(1, _WORK_PER_TASK // (points.size * self.n_clusters)))
        outcomes = map_blocks(
            lambda starts: _best_start(columns, given, draws[starts]), tasks, progress, "Clustering"
        )
        self.inertia_, distances = min(outcomes, key=lambda outcome: outcome[0])
        sizes = np.bincount(distances.argmin(axis=0))
        largest_first = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        self.distances_: Floats = distances[largest_first].T[np.argsort(order)]
        self.labels_: Ints = self.distances_.argmin(axis=1)
        return self


@compiled
def _best_start(columns: Floats, given: Floats, draws: Floats) -> tuple[float, Floats]:
    n_clusters, n = draws.shape[1], columns.shape[1]
    centres = np.empty((n_clusters, len(columns)))
    distances, best, least = np.empty((n_clusters, n)), np.empty((n_clusters, n)), np.inf
    for start in range(len(draws)):
        _seed(columns, given, draws[start], centres, distances)
        inertia = _improve(columns, centres, distances)
        if inertia < least:
            least, best, distances = inertia, distances, best
    return least, best


@compiled
def _measure(columns: Floats, centre: Floats, distances: Floats) -> None:
    for sample in range(len(distances)):
        distances[sample] = 0.0
    for axis in range(len(columns)):
        at = centre[axis]
        for sample in range(len(distances)):
            distances[sample] += (columns[axis, sample] - at) ** 2


@compiled
def _seed(
    columns: Floats, given: Floats, draws: Floats, centres: Floats, distances: Floats
) -> None:
    """Draw each centre with a chance in proportion to its squared distance from those before."""
    n = columns.shape[1]
    chance = np.ones(n)
    for cluster in range(len(centres)):
        left, chosen = draws[cluster] * chance.sum(), 0
        while chosen < n - 1 and left >= chance[chosen]:
            left -= chance[chosen]
            chosen += 1
        for axis in range(len(columns)):
            centres[cluster, axis] = (
                given[cluster, axis] if cluster < len(given) else columns[axis, chosen]
            )
        _measure(columns, centres[cluster], distances[cluster])
        for sample in range(n):
            if cluster == 0 or distances[cluster, sample] < chance[sample]:
                chance[sample] = distances[cluster, sample]


@compiled
def _improve(columns: Floats, centres: Floats, distances: Floats) -> float:
    """Lloyd's rounds. Only centres that gained or lost a member are measured again."""
    n_clusters, n = distances.shape
    labels, closest, least = np.full(n, -1), np.empty(n, np.int64), np.empty(n)
    sums, sizes = np.zeros(centres.shape), np.zeros(n_clusters)
    for _ in range(_MAX_ROUNDS):
        for cluster in range(n_clusters):
            for sample in range(n):
                if cluster == 0 or distances[cluster, sample] < least[sample]:
                    least[sample], closest[sample] = distances[cluster, sample], cluster
        moved = np.zeros(n_clusters, np.bool_)
        for sample in range(n):
            if closest[sample] != labels[sample]:
                for cluster, sign in ((labels[sample], -1), (closest[sample], 1)):
                    if cluster >= 0:
                        moved[cluster] = True
                        sizes[cluster] += sign
                        for axis in range(len(columns)):
                            sums[cluster, axis] += sign * columns[axis, sample]
                labels[sample] = closest[sample]
        if not moved.any():
            break
        for cluster in range(n_clusters):
            if moved[cluster] and sizes[cluster]:
                for axis in range(len(columns)):
                    centres[cluster, axis] = sums[cluster, axis] / sizes[cluster]
                _measure(columns, centres[cluster], distances[cluster])
    return float(least.sum())
