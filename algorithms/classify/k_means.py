"""k-means with many starts. scikit-learn's takes a second to import and cannot be cancelled."""

from typing import Self

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.compiled import compiled
from algorithms.work import Progress, map_blocks, silent, spans

_STARTS_PER_TASK = 5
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

    def fit(self, points: Floats, progress: Progress = silent) -> Self:
        columns = np.array(points.T, order="C")  # So that the inner loops run over samples.
        draws = np.random.default_rng(self.seed).random((self.n_starts, self.n_clusters))

        def run(start_draws: Floats) -> tuple[float, Floats]:
            distances = np.empty((self.n_clusters, len(points)))
            centres = np.empty((self.n_clusters, len(columns)))
            _seed(columns, start_draws, centres, distances)
            return _improve(columns, centres, distances), distances

        def best_of(starts: slice) -> tuple[float, Floats]:
            return min(map(run, draws[starts]), key=lambda outcome: outcome[0])

        tasks = spans(self.n_starts, _STARTS_PER_TASK)
        outcomes = map_blocks(best_of, tasks, progress, "Clustering")
        self.inertia_, distances = min(outcomes, key=lambda outcome: outcome[0])
        sizes = np.bincount(distances.argmin(axis=0))
        largest_first = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        self.distances_: Floats = distances[largest_first].T
        self.labels_: Ints = self.distances_.argmin(axis=1)
        return self


@compiled
def _measure(columns: Floats, centre: Floats, distances: Floats) -> None:
    for sample in range(len(distances)):
        distances[sample] = 0.0
    for axis in range(len(columns)):
        at = centre[axis]
        for sample in range(len(distances)):
            distances[sample] += (columns[axis, sample] - at) ** 2


@compiled
def _seed(columns: Floats, draws: Floats, centres: Floats, distances: Floats) -> None:
    """Draw each centre with a chance in proportion to its squared distance from those before."""
    n = columns.shape[1]
    chance = np.ones(n)
    for cluster in range(len(centres)):
        left, chosen = draws[cluster] * chance.sum(), 0
        while chosen < n - 1 and left >= chance[chosen]:
            left -= chance[chosen]
            chosen += 1
        for axis in range(len(columns)):
            centres[cluster, axis] = columns[axis, chosen]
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
