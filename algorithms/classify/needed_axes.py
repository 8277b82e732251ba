"""Nearest mean on as many axes as the known classes need.

The paper calls on the first k axes. That is right only when the k known classes are all the
structure there is: the contrast of two close populations in a worldwide panel lies far down.
"""

import numpy as np

from algorithms.arrays import UNKNOWN, Floats, Ints
from algorithms.classify.nearest_mean import NearestMean, class_averager

_ENOUGH = 0.5  # The share of each contrast that the axes must hold.
_TAIL_WEIGHT = 0.2  # The axes after the leading ones are mostly noise, so they count for less.
_STAND_IN_NEIGHBOUR = 3  # Not the very nearest sample, which may be a relative.


def distances_on_needed_axes(kernel: Floats, axes: Floats, y: Ints) -> tuple[Floats, int | None]:
    """Distances to the class means, (n, classes), and the number of axes used: None for all.

    Uses the fewest of `axes`, but at least k - 1, that hold half of the squared distance between
    every two class means. If they do not, all of the kernel's scores are used.
    """
    everywhere, contrasts = _on_all_scores(kernel, y)
    means = NearestMean().fit(axes, y).means_
    one, other = np.triu_indices(len(means), 1)
    held = ((means[one] - means[other]) ** 2).cumsum(axis=1)
    enough = (held >= _ENOUGH * contrasts[one, other, None]).all(axis=0)
    count = (
        min(max(len(means) - 1, int(enough.argmax()) + 1), axes.shape[1]) if enough.any() else None
    )

    leading = axes[:, :count]
    distances = NearestMean().fit(leading, y).distances(leading)
    if count is None:
        distances += _TAIL_WEIGHT * (everywhere - distances)
    return distances, count


def _on_all_scores(kernel: Floats, y: Ints) -> tuple[Floats, Floats]:
    """Squared distances from samples to class means, and between means, without their bias.

    Over all scores, a mean of few samples is far from everything by its sampling variance, which
    would send every sample to the class with the most known members. That variance is taken off.
    """
    known = np.flatnonzero(y != UNKNOWN)
    _, averager = class_averager(y[known])
    to_means = averager @ kernel[known]
    among_means = to_means[:, known] @ averager.T
    sizes = (averager > 0).sum(axis=1)
    spread = averager @ kernel.diagonal()[known] - among_means.diagonal()
    variance = spread / np.maximum(sizes - 1, 1)
    for lone in np.flatnonzero(sizes == 1):
        variance[lone] = _spread_around(kernel, known[averager[lone].argmax()])
    norms = among_means.diagonal() - variance
    return norms - 2 * to_means.T, norms[:, None] + norms - 2 * among_means


def _spread_around(kernel: Floats, sample: int) -> float:
    """A class of one has no variance of its own. Classmates lie twice the variance apart."""
    distances = np.sort(kernel[sample, sample] + kernel.diagonal() - 2 * kernel[sample])
    return float(distances[min(_STAND_IN_NEIGHBOUR, len(distances) // 4)] / 2)
