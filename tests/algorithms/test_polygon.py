import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from algorithms.polygon import inside_polygon


@given(st.integers(3, 30), st.integers(0, 1000))
def test_a_point_is_inside_when_the_outline_winds_around_it(n_corners, seed):
    rng = np.random.default_rng(seed)
    points, corners = rng.random((100, 2)), rng.random((n_corners, 2))
    offsets = (corners - points[:, None]) @ [1, 1j]
    turns = np.angle(np.roll(offsets, -1, axis=1) / offsets).sum(axis=1)
    np.testing.assert_array_equal(inside_polygon(points, corners), np.abs(turns) > 1)


def test_points_that_are_not_drawn_are_outside():
    square = np.array([[0, 0], [0, 2], [2, 2], [2, 0]], float)
    assert inside_polygon(np.array([[np.nan, np.nan], [1, 1]]), square).tolist() == [False, True]
