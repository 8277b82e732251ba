"""What makes `auto` quick must not change what it finds."""

import numpy as np
import pytest
import scipy.special

from algorithms.ancestry import clouds, running_sums
from algorithms.ancestry.advice import label_next
from algorithms.ancestry.assignment import assign
from algorithms.ancestry.softmax import softmax
from algorithms.arrays import UNKNOWN
from algorithms.work import new_pool, silent
from tests.ancestry_support import first, simulated
from tests.reference import ancestry as naive


def close():
    return simulated((41, 40, 40, 40), markers=2000, fst=0.008)


def test_running_sums_follow_large_sparse_and_creeping_changes(monkeypatch):
    monkeypatch.setattr(running_sums, "_SAMPLES_PER_TASK", 100)
    similarity, rng = close()[0].similarity, np.random.default_rng(0)
    sums, members = running_sums.RunningSums(similarity, 5), np.zeros((161, 5))
    for share, size in [(0.1, 1), (1, 1), (0.2, -0.1), (0, 0)] + [(1, 5e-7)] * 400:
        members += size * rng.random(members.shape) * (rng.random(members.shape) < share)
        np.testing.assert_allclose(sums.times(members), similarity.matrix @ members, atol=3e-6)


@pytest.mark.parametrize(("kind", "tolerance"), [(np.float64, 1e-9), (np.float32, 1e-4)])
def test_densities_match_the_naive_ones_over_several_tiles_and_tasks(kind, tolerance, monkeypatch):
    monkeypatch.setattr(clouds, "_WORK_PER_TASK", 1)
    rng = np.random.default_rng(0)
    points, members = rng.normal(size=(300, 11)), rng.dirichlet(np.ones(3), 300)
    members[members < 0.2] = 0
    fitted = clouds.Clouds(points.astype(kind), members)
    counts = clouds._SHARED_COUNTS + 11 * clouds._SHARED_COUNTS_PER_AXIS
    expected = naive.log_densities(points, members, fitted.shared, counts, clouds._TAILS)
    assert np.ptp(fitted.log_densities(np.ones((300, 1)), silent) - expected) < tolerance


def test_softmax_matches_scipy():
    odds = np.random.default_rng(0).normal(0, 100, (50, 7))
    np.testing.assert_allclose(softmax(odds), scipy.special.softmax(odds, axis=1), atol=1e-30)


def test_neither_earlier_labels_nor_threads_change_calls_or_advice():
    (used, truth), fresh = close(), close()[0]
    y = first(truth, 3)
    label_next(used, assign(used, np.where(truth < 2, y, UNKNOWN)), 10)
    with new_pool(1) as pool:
        serial = pool.submit(assign, fresh, y).result()
    found = assign(used, y)
    np.testing.assert_array_equal(found.probabilities, serial.probabilities)
    np.testing.assert_array_equal(label_next(used, found, 10), label_next(fresh, serial, 10))
