"""The leading axes of a sample that has only some of the markers, by least squares.

Another array holds no random share of the markers: its own tell more of some axes than of others.
"""

import math

import numpy as np

from algorithms.arrays import Floats, Singles

_RIDGE = 1e-4


def moments_of(loadings: Singles, call_rate: Floats, variance: Floats | Singles) -> Singles:
    """The products of each two axes' loadings, (markers, pairs), had no fitted sample a gap."""
    one, other = np.triu_indices(loadings.shape[1])
    loadings = loadings / call_rate.astype(np.float32)[:, None]
    moments = loadings[:, one] * loadings[:, other]
    # Scaling a loading up adds to its noise.
    moments[:, one == other] -= (variance * (1 / call_rate - 1))[:, None]
    return np.asarray(moments)


def fit_places(along: Floats, seen: Floats, whole: Floats) -> tuple[Floats, Floats]:
    """The samples' places on the axes, and what their products `along` the axes lack of that.

    `whole` is the moments' sum over all markers, and `seen`, (samples, pairs), their scaled-up sums
    over each sample's own.
    """
    square = _squares(whole[None])[0]
    normal = (_squares(seen) + _RIDGE * square) / (1 + _RIDGE)
    places = np.linalg.solve(normal, along[..., None])[..., 0]
    return places, places @ square - along


def _squares(triangles: Floats) -> Floats:
    axes = math.isqrt(2 * triangles.shape[1])
    one, other = np.triu_indices(axes)
    squares = np.empty((len(triangles), axes, axes))
    squares[:, one, other] = squares[:, other, one] = triangles
    return squares
