import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from algorithms.ancestry import clouds
from algorithms.ancestry.advice import label_next
from algorithms.ancestry.assignment import assign
from algorithms.ancestry.atlas import Atlas
from algorithms.ancestry.fractions import blend_fractions
from algorithms.ancestry.profiles import profiles_of
from algorithms.arrays import UNKNOWN
from algorithms.classify.nearest_mean import NearestMean
from algorithms.errors import InputError
from algorithms.genotypes.packed import NO_CALL
from algorithms.genotypes.simulate import draw_counts, drift
from algorithms.work import silent
from app.study.genotypes.analysis import GenotypeAnalysis
from app.study.recipe import Recipe
from tests.ancestry_support import atlas_of, error, first, simulated
from tests.reference import ancestry as naive
from tests.support import dataset_of, simulate


@pytest.fixture(scope="module")
def distinct():
    return simulated((30, 30, 30, 20))


@pytest.fixture(scope="module")
def close():
    return simulated((80, 80, 80), markers=3000, fst=0.004)


def test_profiles_match_the_naive_ones(distinct):
    atlas, truth = distinct
    members = np.random.default_rng(0).dirichlet(np.ones(3), len(truth))
    expected = naive.profiles(atlas.similarity.matrix, members)
    # A sample keeps a hundredth of its weight, which is under a 2,000th of a centre.
    np.testing.assert_allclose(profiles_of(atlas, members).values, expected, atol=1e-4)


def test_densities_match_refits_without_each_sample():
    rng = np.random.default_rng(0)
    points, members = rng.normal(size=(25, 2)), rng.dirichlet(np.ones(3), 25)
    fitted = clouds.Clouds(points, members)
    counts = clouds._SHARED_COUNTS + 2 * clouds._SHARED_COUNTS_PER_AXIS
    expected = naive.log_densities(points, members, fitted.shared, counts, clouds._TAILS)
    assert np.ptp(fitted.log_densities(np.ones((25, 1)), silent) - expected) < 1e-9


def test_fractions_match_least_squares():
    points = np.random.default_rng(0).normal(size=(300, 5))
    fractions = blend_fractions(points, np.eye(300, 6), silent)
    np.testing.assert_allclose(fractions, naive.nearest_blends(points, points[:6]), atol=1e-3)


def test_leading_axes_match_a_full_decomposition(distinct):
    similarity = distinct[0].similarity
    centring = np.eye(110) - 1 / 110
    values, vectors = np.linalg.eigh(centring @ similarity.matrix @ centring)
    found, directions = similarity.leading_axes(20, silent)
    np.testing.assert_allclose(found[:3], values[:-4:-1], rtol=1e-5)
    np.testing.assert_allclose(abs(directions[:, :3].T @ vectors[:, :-4:-1]), np.eye(3), atol=1e-3)


@pytest.mark.parametrize("count", [1, 3, 15])
def test_distinct_populations_are_called_without_flags(distinct, count):
    atlas, truth = distinct
    result = assign(atlas, first(truth, count))
    assert error(result, truth) == 0
    assert not (result.outside | result.uncertain | result.suspect).any()
    np.testing.assert_allclose(result.probabilities.sum(axis=1), 1)
    np.testing.assert_array_equal(result.ranked[:, 0], result.calls)


def test_unlabelled_samples_halve_the_error_of_nearest_mean(close):
    atlas, truth = close
    y = first(truth, 3)
    axes = atlas.axes[:, :10]
    baseline = np.mean((NearestMean().fit(axes, y).predict(axes) != truth)[y == UNKNOWN])
    assert error(assign(atlas, y), truth) < baseline / 2


def test_probabilities_are_calibrated_where_classes_overlap():
    confidence, right = [], []
    for seed in range(4):
        atlas, truth = simulated((70, 70, 70), markers=2000, fst=0.0035, seed=seed)
        result = assign(atlas, first(truth, 8))
        confidence.append(result.probabilities.max(axis=1)[~result.known])
        right.append((result.calls == truth)[~result.known])
    assert 0.6 < np.mean(right) < 0.95
    assert abs(np.mean(confidence) - np.mean(right)) < 0.07


@pytest.mark.parametrize("count", [6, 80])
def test_shuffled_labels_give_no_confidence_and_no_gaps(close, count):
    atlas, truth = close
    y = first(truth, count)
    known = y != UNKNOWN
    y[known] = np.random.default_rng(0).permutation(y[known])
    result = assign(atlas, y)
    assert result.uncertain.all()
    assert not result.suspect.any()
    if known.all():
        plotted = result.axes[:, result.view]
        assert np.mean(NearestMean().fit(plotted, y).predict(plotted) == y) < 0.45


def test_the_plot_shows_a_close_pair_in_a_wide_panel():
    rng = np.random.default_rng(0)
    far = [drift(np.linspace(0.1, 0.9, 4000), 0.1, rng) for _ in range(6)]
    pair = [drift(far[0], 0.012, rng) for _ in range(2)]
    truth = np.repeat(np.arange(7), 30)
    atlas = atlas_of(draw_counts(np.array(pair + far[1:]), truth, 0, rng))
    y = np.where(truth < 2, first(truth, 3), UNKNOWN)
    result = assign(atlas, y)
    np.testing.assert_array_equal(result.outside, truth >= 2)
    np.testing.assert_array_equal(result.calls[:60], truth[:60])
    plotted = result.axes[:, result.view]
    np.testing.assert_array_equal(NearestMean().fit(plotted, y).predict(plotted)[:60], truth[:60])


def test_populations_without_labels_become_new_groups(distinct):
    atlas, truth = distinct
    result = assign(atlas, np.where(truth < 2, first(truth, 3), UNKNOWN))
    np.testing.assert_array_equal(result.new_groups, np.array([UNKNOWN, UNKNOWN, 0, 1])[truth])
    np.testing.assert_array_equal(result.outside, truth >= 2)
    assert result.uncertain[result.outside].all()
    assert sorted(truth[label_next(atlas, result, 2)]) == [2, 3]


def test_one_known_class_is_enough_and_none_is_refused(distinct):
    atlas, truth = distinct
    weights = np.zeros((len(truth), 3))
    with pytest.raises(InputError, match="known samples"):
        assign(atlas, weights)
    weights[:2, 1] = 1
    result = assign(atlas, weights)
    np.testing.assert_array_equal(result.outside, truth != 0)
    np.testing.assert_allclose(result.probabilities, np.tile([0, 1, 0], (len(truth), 1)))
    np.testing.assert_allclose(result.fractions, result.probabilities)


def test_a_lone_foreigner_is_outside_but_no_group():
    atlas, truth = simulated((40, 40, 1), markers=3000, fst=0.15)
    result = assign(atlas, np.where(truth < 2, first(truth, 3), UNKNOWN))
    np.testing.assert_array_equal(result.outside, truth == 2)
    assert (result.new_groups == UNKNOWN).all()


def test_a_class_may_span_two_populations(distinct):
    atlas, truth = distinct
    merged = np.array([0, 1, 2, 0])[truth]
    result = assign(atlas, np.where(first(truth, 2) == UNKNOWN, UNKNOWN, merged))
    assert error(result, merged) == 0
    assert not result.outside.any()


@pytest.mark.parametrize("count", [4, 30])
def test_a_wrong_label_is_pointed_out_and_does_no_harm(distinct, count):
    atlas, truth = distinct
    y = first(truth, count)
    y[0] = 1
    result = assign(atlas, y)
    assert np.flatnonzero(result.suspect).tolist() == [0]
    np.testing.assert_array_equal(result.calls, truth)


@pytest.mark.parametrize("pure_known", [True, False])
def test_fractions_recover_mixtures(pure_known):
    rng = np.random.default_rng(0)
    sources = np.array([drift(np.linspace(0.1, 0.9, 5000), 0.12, rng) for _ in range(3)])
    shares = np.vstack([np.tile(np.eye(3), (15, 1)), rng.dirichlet(np.ones(3), 90)])
    atlas = atlas_of(draw_counts(shares @ sources, np.arange(135), 0, rng))
    known = np.arange(135) < 9 if pure_known else np.arange(135) >= 110
    result = assign(atlas, shares * known[:, None])
    assert abs(result.fractions - shares)[45:].mean() < 0.03
    np.testing.assert_allclose(result.fractions.sum(axis=1), 1)


def test_gappy_samples_are_flagged_and_less_sure():
    counts, _ = simulate((60, 60), markers=6000, fst=0.006)
    truth, gappy = np.repeat([0, 1], 60), np.arange(120) % 60 >= 52
    gaps = np.random.default_rng(1).random(counts.shape) < 0.85
    counts = np.where(gaps & gappy[:, None], NO_CALL, counts)
    result, fit = (
        assign(atlas_of(counts), first(truth, 10)),
        GenotypeAnalysis(dataset_of(counts)).fits(Recipe()).base,
    )
    np.testing.assert_array_equal(fit.little_data(silent), gappy)
    assert not result.outside.any()
    doubt = 1 - result.probabilities.max(axis=1)
    assert doubt[gappy].mean() > 2 * doubt[~gappy].mean()


def test_duplicates_make_no_group_and_change_no_call():
    counts, _ = simulate((30, 30), markers=3000, fst=0.02)
    copies = [*range(60), 0, 0, 10, 10, 40]
    truth = np.repeat([0, 1], 30)
    y = np.append(first(truth, 2), [UNKNOWN] * 5)
    result = assign(atlas_of(counts[copies]), y)
    assert error(result, truth[copies]) == 0
    assert not result.outside.any()


@pytest.mark.parametrize("sizes", [(6, 6), (4, 4, 4), (3,) * 5, (5,) * 60], ids=len)
def test_tiny_classes_with_one_label_each(sizes):
    atlas, truth = simulated(sizes, markers=3000, fst=0.1)
    result = assign(atlas, first(truth, 1))
    assert error(result, truth) == 0
    assert not result.suspect.any()
    assert np.isfinite(result.axes).all()


def test_advice_names_distinct_doubtful_candidates(close):
    atlas, truth = close
    result, even = assign(atlas, first(truth, 3)), np.arange(len(truth)) % 2 == 0
    picks = label_next(atlas, result, 1000, even)
    assert sorted(picks) == np.flatnonzero(even & ~result.known).tolist()
    confidence = result.probabilities.max(axis=1)
    assert confidence[picks[:5]].mean() < confidence[picks].mean()
    assert len(label_next(atlas, assign(atlas, truth), 5)) == 0


def test_fits_repeat_exactly_on_threads_that_share_an_atlas(close):
    atlas, truth = close
    y = first(truth, 3)
    expected = assign(simulated((80, 80, 80), markers=3000, fst=0.004)[0], y)
    with ThreadPoolExecutor(2) as pool:
        for result in pool.map(assign, [atlas] * 4, [y] * 4):
            np.testing.assert_array_equal(result.probabilities, expected.probabilities)
            np.testing.assert_array_equal(result.axes, expected.axes)


def test_the_order_of_the_samples_does_not_matter():
    counts, _ = simulate((40, 40, 40), markers=3000, fst=0.008)
    y, order = first(np.repeat(np.arange(3), 40), 3), np.random.default_rng(0).permutation(120)
    straight, shuffled = assign(atlas_of(counts), y), assign(atlas_of(counts[order]), y[order])
    np.testing.assert_allclose(shuffled.probabilities, straight.probabilities[order], atol=1e-4)


def test_every_step_can_be_cancelled(distinct):
    def cancel(stage, done):
        raise InterruptedError

    atlas, truth = distinct
    with pytest.raises(InterruptedError):
        Atlas(np.eye(20), np.ones(20), np.ones(20), cancel)
    with pytest.raises(InterruptedError):
        assign(atlas, truth, cancel)
    with pytest.raises(InterruptedError):
        label_next(atlas, assign(atlas, first(truth, 3)), 3, progress=cancel)


def test_scikit_learn_is_not_imported():
    script = "import sys, algorithms.ancestry.advice; sys.exit('sklearn' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2]).returncode
        == 0
    )
