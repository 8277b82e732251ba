"""Nearest mean on as many axes as the known classes need.

The paper calls on the first k axes. That is right only when the k known classes are all the
structure there is: the contrast of two close populations in a worldwide panel lies far down.
"""

from collections.abc import Callable

import numpy as np

from algorithms.arrays import Floats
from algorithms.classify.nearest_mean import NearestMean
from algorithms.compiled import compiled
from algorithms.membership import Target, class_averager

NewTimes = Callable[[Floats], Floats]

_ENOUGH = 0.5  # The share of each contrast that the axes must hold.
_TAIL_WEIGHT = 0.2  # The axes after the leading ones are mostly noise, so they count for less.
_NEIGHBOURS = 7
_RELATED = 0.7  # Of the usual squared distance; a parent and child lie at 0.5.


def distances_on_needed_axes(
    kernel: Floats, axes: Floats, y: Target, new_times: NewTimes | None = None
) -> tuple[Floats, int | None]:
    """Distances to the class means, (n, classes), and the number of axes used: None for all.

    Uses the fewest of `axes`, but at least k - 1, that hold half of the squared distance between
    every two class means. If they do not, all of the kernel's scores are used.

    Samples that are only called come last in `axes`. `new_times` multiplies their kernel rows.
    """
    everywhere, contrasts = _on_all_scores(kernel, axes[: len(y)], y, new_times)
    means = NearestMean().fit(axes[: len(y)], y).means_
    one, other = np.triu_indices(len(means), 1)
    held = ((means[one] - means[other]) ** 2).cumsum(axis=1)
    enough = (held >= _ENOUGH * contrasts[one, other, None]).all(axis=0)
    count = (
        min(max(len(means) - 1, int(enough.argmax()) + 1), axes.shape[1]) if enough.any() else None
    )

    leading = axes[:, :count]
    distances = NearestMean().fit(leading[: len(y)], y).distances(leading)
    if count is None:
        distances += _TAIL_WEIGHT * (everywhere - distances)
    return distances, count


def _on_all_scores(
    kernel: Floats, axes: Floats, y: Target, new_times: NewTimes | None
) -> tuple[Floats, Floats]:
    """Squared distances from samples to class means, and between means, without their bias.

    Over all scores, a mean of few samples is far from everything by its sampling variance, which
    would send every sample to the class with the most known members. That variance sits in each
    member's similarity to itself, so a mean's squared length is taken from other pairs alone.
    """
    averager = class_averager(y)
    to_means = _mean_rows(averager, kernel)
    among_means = to_means @ averager.T
    if new_times is not None:
        to_means = np.hstack([to_means, new_times(averager.T).T])
    norms = np.array([_squared_length(kernel, axes, weights) for weights in averager])
    return norms - 2 * to_means.T, norms[:, None] + norms - 2 * among_means


@compiled
def _mean_rows(averager: Floats, kernel: Floats) -> Floats:
    """averager @ kernel, reading only the known samples' rows, and copying none."""
    means = np.zeros(averager.shape)
    for row in range(len(kernel)):
        for label in range(len(averager)):
            weight = averager[label, row]
            if weight:
                for column in range(len(kernel)):
                    means[label, column] += weight * kernel[row, column]
    return means


def _squared_length(kernel: Floats, axes: Floats, weights: Floats) -> float:
    """The mean similarity of a class's unrelated members: duplicates share their noise too."""
    members, own = np.flatnonzero(weights), kernel.diagonal()
    first = int(weights.argmax())
    rank = min(_NEIGHBOURS, len(kernel) // 4 + 1)
    apart = ((axes - axes[first]) ** 2).sum(axis=1)
    apart[first] = np.inf
    near = np.argpartition(apart, rank - 1)[:rank]
    to_near = own[first] + own[near] - 2 * kernel[first, near]
    related = _RELATED * np.median(to_near)

    among = kernel[np.ix_(members, members)]
    pairs = np.outer(weights[members], weights[members])
    pairs *= own[members, None] + own[members] - 2 * among > max(related, 0)
    if pairs.any():
        return float((pairs * among).sum() / pairs.sum())
    # In a class of one, the neighbours on the leading axes stand in for classmates.
    return float(np.median(kernel[first, near]))
