"""The pair of axes to show."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.classify.nearest_mean import NearestMean

# Later axes are mostly noise, and a search among them finds pairs that fit the known samples only.
CANDIDATES = 10


def best_axes(axes: Floats, y: Ints) -> tuple[int, int]:
    """The two leading axes that separate the known classes best; the first two without classes.

    A pair's worth is the sum of log distances between class means, so that parting two close
    classes counts for more than adding to a gap that is already wide.
    """
    candidates = axes[:, :CANDIDATES]
    means = NearestMean().fit(candidates, y).means_
    if len(means) < 2 or candidates.shape[1] < 3:
        return 0, min(1, candidates.shape[1] - 1)
    one, other = np.triu_indices(len(means), 1)
    gaps = (means[one] - means[other]) ** 2
    noise = candidates.var(axis=0).min()
    x, y_axis = np.triu_indices(candidates.shape[1], 1)
    best = np.log(gaps[:, x] + gaps[:, y_axis] + noise).sum(axis=0).argmax()
    return int(x[best]), int(y_axis[best])
