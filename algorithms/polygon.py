"""Which points a lasso holds."""

import numpy as np

from algorithms.arrays import Bools, Floats


def inside_polygon(points: Floats, corners: Floats) -> Bools:
    """By the winding rule, so that a loop which overshoots its start still holds what it circles.

    Points with NaN are outside.
    """
    # Sorted by height, the points that an edge passes are one slice.
    order = np.argsort(points[:, 1])
    x, y = points[order].T
    winding = np.zeros(len(points), np.int64)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        passed = slice(*np.searchsorted(y, sorted((y0, y1))))
        if y0 != y1:
            crossing = x0 + (y[passed] - y0) * (x1 - x0) / (y1 - y0)
            winding[order[passed]] += (x[passed] < crossing) * (1 if y1 > y0 else -1)
    return winding.astype(bool)
