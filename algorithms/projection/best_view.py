"""The pair of axes to show."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.classify.nearest_mean import NearestMean
from algorithms.membership import Target, is_known

# Later axes are mostly noise, and a search among them finds pairs that fit the known samples only.
CANDIDATES = 10

_NEAR = 20


def best_axes(axes: Floats, y: Target) -> tuple[int, int]:
    """The two leading axes on which the known classes overlap least; else the first two.

    Round clouds of variance v, a distance d apart, overlap by about exp(-d^2 / 8v). So parting two
    close classes counts for much, and widening a gap that is already clear counts for nothing.
    """
    candidates = axes[:, :CANDIDATES]
    model = NearestMean().fit(candidates, y)
    if len(model.means_) < 2 or candidates.shape[1] < 3:
        return 0, min(1, candidates.shape[1] - 1)

    # LLDA squeezes the known samples together, so the samples around each mean give the variance.
    distances = model.distances(candidates) + (candidates**2).sum(axis=1, keepdims=True)
    distances[is_known(y)] = np.inf
    near = int(np.clip(len(y) // (2 * len(model.means_)), 2, _NEAR))
    around = candidates[np.argpartition(distances, near - 1, axis=0)[:near]]
    variance = max(around.var(axis=0).mean(), 1e-6 * candidates.var(axis=0).mean())

    one, other = np.triu_indices(len(model.means_), 1)
    gaps = (model.means_[one] - model.means_[other]) ** 2 / (8 * variance)
    first, second = np.triu_indices(candidates.shape[1], 1)
    exponents = gaps[:, first] + gaps[:, second]
    # Shifted so that the best pair's sum cannot underflow; the worst may overflow harmlessly.
    with np.errstate(over="ignore"):
        best = np.exp(exponents.min(axis=0).max() - exponents).sum(axis=0).argmin()
    return int(first[best]), int(second[best])
