"""Samples that are far from every known class, and whose call therefore means little."""

import numpy as np

from algorithms.arrays import Bools
from algorithms.classify.nearest_mean import NearestMean
from algorithms.membership import Target, class_averager, effective_sizes, is_known
from algorithms.projection.space import KernelSpace

_AXES = 10
_NEIGHBOURS = 10
_RADII = 2.0
_NOISE_DISCOUNT = 0.75  # Off an axis that varies no more than the last one.


def far_from_every_class(space: KernelSpace, y: Target) -> Bools:
    """Flag unlabelled samples that lie over twice a class's radius from each class's mean.

    Distances are on the leading principal axes, where labels have squeezed nothing. A few known
    samples can lie close by chance, so a radius is at least the reach of their neighbourhoods.
    """
    points = space.principal(_AXES).embedding_[:, :_AXES]
    # In a small set most of these axes are noise, which would drown a real gap on the first ones.
    spread = points.var(axis=0)
    points = points * np.sqrt(1 - _NOISE_DISCOUNT * spread[-1] / spread)
    rank = min(_NEIGHBOURS, len(y) // 10 + 1)
    reach = ((points - points[space.neighbours(rank, _AXES)[:, -1]]) ** 2).sum(axis=1)
    distances = NearestMean().fit(points, y).distances(points) + (points**2).sum(axis=1)[:, None]
    averager = class_averager(y)
    sizes = effective_sizes(averager)
    variance = (averager * distances.T).sum(axis=1) * sizes / np.maximum(sizes - 1, 1)
    # The mean is itself uncertain, which adds variance / size.
    expected = np.maximum(variance, averager @ reach) * (1 + 1 / sizes)
    slack = 1e-6 * points.var(axis=0).sum()  # Duplicates have a radius of zero.
    return np.asarray((distances > _RADII**2 * expected + slack).all(axis=1) & ~is_known(y))
