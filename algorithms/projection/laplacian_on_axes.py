"""LLDA within the leading principal axes, for more samples than a kernel could hold.

LLDA rewards only spread, so among many samples its axes lie within those. Every label counts.
"""

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.projection.graphs import neighbour_pairs


def laplacian_rotation(
    axes: Floats, weights: Floats, subset: Bools, nearest: Ints, known_weight: float
) -> Floats:
    """The eigenvectors of Z'(Lg - 2 Ll)Z for centred `axes` Z, best first.

    The neighbours' small part of Ll is scaled up from the `subset`, within which `nearest` points.
    """
    own, known = axes[subset], weights.any(axis=1)
    one, other = neighbour_pairs(nearest, weights[subset])  # Each pair comes twice.
    steps = own[one] - own[other]
    neighbours = steps.T @ steps / 2 * len(axes) / len(own)
    points, weights = axes[known], weights[known]
    sums = weights.T @ points
    classmates = (points.T * (weights @ weights.sum(axis=0))) @ points - sums.T @ sums
    criterion = len(axes) * axes.T @ axes - 2 * (neighbours + known_weight * classmates)
    return np.asarray(np.linalg.eigh(criterion)[1][:, ::-1])
