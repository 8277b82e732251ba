"""Natural groups: sets of samples with a gap around them, found without any label."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.ancestry.similarity import STAGE, Similarity
from algorithms.arrays import Floats, Ints
from algorithms.classify.k_means import KMeans
from algorithms.work import Progress

_MOST_PIECES = 80
_SAMPLES_PER_PIECE = 8
_STARTS = 10
_GAP = 3.0  # The halves of one normal cloud lie 2.65 of their standard deviations apart.
_SMALLEST = 4
_REFINEMENTS = 3  # Times that each sample moves to its nearest group, on all axes.
_NOISE_COUNTS = 3  # As so many members, in a group's variance.


@dataclass(frozen=True, eq=False)
class Groups:
    """A partition of the samples.

    Attributes
    ----------
    of : (n,), each sample's group
    unrelated : (groups,), how many unrelated samples each is worth
    distances : (groups, groups), squared distances between means, free of sampling noise
    gaps : (groups, groups), those distances in standard deviations along the line between them
    leads, spreads : (groups, groups), the mean and standard deviation of how much more like their
        own group than like another its members are
    to_own : (n,), each sample's mean similarity to the rest of its group
    nearest : (n,), the group whose mean, without the sample itself, is nearest
    """

    of: Ints
    unrelated: Floats
    distances: Floats
    gaps: Floats
    leads: Floats
    spreads: Floats
    to_own: Floats
    nearest: Ints

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.of)

    @cached_property
    def _indicators(self) -> Floats:
        return np.eye(len(self.gaps))[self.of].T

    def totals(self, values: Floats) -> Floats:
        """Sum rows, (n, c), within each group."""
        return np.asarray(self._indicators @ values)


def find_groups(similarity: Similarity, axes: Floats, progress: Progress) -> Groups:
    """Cut the samples into too many pieces, then join the closest until all are parted by gaps."""
    count = int(np.clip(len(axes) // _SAMPLES_PER_PIECE, 3, _MOST_PIECES))
    pieces = KMeans(min(count, len(axes)), _STARTS).fit(axes[similarity.order], None, progress)
    of = pieces.labels_[np.argsort(similarity.order)]
    groups = _join(similarity, of, progress)
    for _ in range(_REFINEMENTS):
        groups = _join(similarity, np.unique(groups.nearest, return_inverse=True)[1], progress)
    return groups


def _join(similarity: Similarity, of: Ints, progress: Progress) -> Groups:
    sums = similarity.times(np.eye(of.max() + 1)[of] * similarity.precision[:, None])
    while True:
        progress(STAGE, None)
        groups = _measure(similarity, of, sums)
        pair = _next_to_join(groups)
        if pair is None:
            return groups
        gone, kept = pair
        sums[:, kept] += sums[:, gone]
        sums = np.delete(sums, gone, axis=1)
        of = np.where(of == gone, kept, of)
        of -= of > gone


def _next_to_join(groups: Groups) -> tuple[int, int] | None:
    gaps, sizes = groups.gaps + np.diag(np.full(len(groups.gaps), np.inf)), groups.sizes
    if gaps.min() < _GAP:
        gone = gaps.min(axis=1).argmin()
    elif len(sizes) > 1 and sizes.min() < _SMALLEST:
        gone = sizes.argmin()
    else:
        return None
    return int(gone), int(gaps[gone].argmin())


def _measure(similarity: Similarity, of: Ints, sums: Floats) -> Groups:
    members = np.eye(sums.shape[1])[of] * similarity.precision[:, None]
    sizes = members.sum(axis=0)
    to_groups = sums / np.maximum(sizes - members, 1e-9)
    to_own = to_groups[np.arange(len(of)), of]
    # How much more like its own group than like another a sample is: its place along their line.
    leads = to_own[:, None] - to_groups
    means = members.T @ leads / sizes[:, None]
    distances = np.maximum(means + means.T, 0)
    scatter = members.T @ (leads - means[of]) ** 2
    from_noise = similarity.noise**2 * (1 / sizes[:, None] + 1 / sizes + distances)
    spread = np.sqrt((scatter + _NOISE_COUNTS * from_noise) / (sizes[:, None] + _NOISE_COUNTS - 1))
    nearest = (to_groups - members.T @ to_own / sizes / 2).argmax(axis=1)
    unrelated = np.asarray(np.bincount(of, similarity.independence), float)
    gaps = 2 * distances / (spread + spread.T)
    return Groups(of, unrelated, distances, gaps, means, spread, to_own, nearest)
