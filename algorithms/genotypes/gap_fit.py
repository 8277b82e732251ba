"""The leading axes of a sample that has only some of the markers, by least squares.

Another array holds no random share of the markers: its own tell more of some axes than of others.
"""

import math

import numpy as np

from algorithms.arrays import Floats, Singles

_RIDGE = 1e-4
BANDS = 11  # Of the fitted samples' call rate at a marker.


def moments_of(loadings: Singles, call_rate: Floats, variance: Floats | Singles) -> Singles:
    """For each marker, the products of each two axes' loadings, and its variance in its band."""
    one, other = np.triu_indices(loadings.shape[1])
    bands = _in_band(call_rate) * variance[:, None]
    return np.hstack([loadings[:, one] * loadings[:, other], bands], dtype=np.float32)


def by_band(moments: Singles, call_rate: Floats) -> Floats:
    return np.asarray(_in_band(call_rate).T @ moments)


def _in_band(call_rate: Floats) -> Floats:
    return np.asarray(np.eye(BANDS)[np.rint(call_rate * (BANDS - 1)).astype(int)])


def fit_places(along: Floats, seen: Floats, whole: Floats) -> tuple[Floats, Floats]:
    """The samples' places on the axes, and what their products `along` the axes lack of that.

    `whole` is the moments' sums `by_band`, and `seen` their scaled-up sums over each sample's own
    markers.
    """
    seen, held = np.split(seen, [-BANDS], axis=1)
    whole, variance = whole[:, :-BANDS], whole[:, -BANDS:].diagonal()
    # A marker that many fitted samples lack has small loadings, but tells no less, and the products
    # were scaled up for that already. So markers are compared only within their band.
    usual = whole.sum(axis=0) / variance.sum()
    seen = seen - held @ (whole / np.maximum(variance, 1e-300)[:, None] - usual)
    square = _squares(whole.sum(axis=0)[None])[0]
    normal = (_squares(seen) + _RIDGE * square) / (1 + _RIDGE)
    places = np.linalg.solve(normal, along[..., None])[..., 0]
    return places, places @ square - along


def _squares(triangles: Floats) -> Floats:
    axes = math.isqrt(2 * triangles.shape[1])
    one, other = np.triu_indices(axes)
    squares = np.empty((len(triangles), axes, axes))
    squares[:, one, other] = squares[:, other, one] = triangles
    return squares
