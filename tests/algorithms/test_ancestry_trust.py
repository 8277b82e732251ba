"""`auto` where it could fool itself: leaked labels, families, foreigners and hybrids."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

from algorithms.ancestry.assignment import assign
from algorithms.ancestry.calibration import calibrate
from algorithms.ancestry.mixture import fit_mixture
from algorithms.ancestry.outside import group_roles
from algorithms.arrays import UNKNOWN
from algorithms.genotypes.dosages import Dosages, steps_of
from algorithms.genotypes.heterozygosity import standardised_heterozygosity
from algorithms.genotypes.packed import NO_CALL, pack
from algorithms.genotypes.simulate import draw_counts, drift
from algorithms.membership import as_weights
from algorithms.work import silent
from app.study.genotypes.screening import screen
from app.study.recipe import Recipe
from app.study.results import Flag
from tests.ancestry_support import atlas_of, error, first, sibships, simulated
from tests.placement_support import analysis_with_query
from tests.support import as_floats, dataset_of, labels_of, simulate


def sources(count, fst, rng):
    return np.array([drift(np.linspace(0.1, 0.9, 4000), fst, rng) for _ in range(count)])


def drawn(frequencies, sizes, rng):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    return atlas_of(draw_counts(np.array(frequencies), truth, 0, rng)), truth


@pytest.mark.parametrize(("sizes", "classes", "count"), [((200,), 10, 3), ((5,) * 24, 24, 5)])
def test_meaningless_labels_are_recovered_only_by_chance(sizes, classes, count):
    atlas, truth = simulated(sizes, markers=3000, fst=0.1)
    agree = []
    for seed in range(4):
        y = first(np.sort(np.arange(len(truth)) % classes), count)
        y = np.random.default_rng(seed).permutation(y)
        agree.append((assign(atlas, y).calls == y)[y != UNKNOWN])
    assert np.mean(agree) < 2 / classes


def test_many_small_close_classes_are_not_called_with_confidence():
    atlas, truth = simulated((8,) * 20, markers=3000, fst=0.006)
    result = assign(atlas, first(truth, 3))
    confidence = result.probabilities.max(axis=1)[~result.known].mean()
    assert confidence - (1 - error(result, truth)) < 0.07


def test_odds_that_are_too_sharp_are_softened_and_clear_calls_stay_sure():
    rng = np.random.default_rng(0)
    odds = rng.normal(0, 3, (2000, 2))
    true = softmax(odds, axis=1)
    weights = as_weights((rng.random(2000) < true[:, 1]).astype(int))
    found = calibrate(5 * odds, [5 * odds], [np.ones(2000, bool)], weights)
    assert abs(found - true).mean() < 0.02


def test_a_call_that_the_refits_dispute_is_less_sure():
    scores = np.array([[0, -50.0], [-50, 0]] * 10)
    refit, known = scores.copy(), np.arange(20) < 18
    refit[18] = scores[19]
    found = calibrate(scores, [refit], [known], (scores == 0) * known[:, None] * 1.0)
    np.testing.assert_allclose(found[18:].max(axis=1), [0.5, 1], atol=0.03)


def test_centres_do_not_grow_sure_of_their_own_echo():
    atlas, _ = simulated((240,), markers=3000)
    seeds = as_weights(first(np.repeat(np.arange(3), 80), 5))
    scores = fit_mixture(atlas, seeds, np.ones(240, bool), silent, None, 18).scores
    assert softmax(scores, axis=1).max(axis=1).mean() < 0.7


@pytest.mark.parametrize(("families", "sibs"), [(20, 3), (12, 5), (8, 10)])
def test_families_are_neither_miscalled_nor_outside(families, sibs):
    counts, truth = sibships(families, sibs)
    atlas = atlas_of(counts)
    result = assign(atlas, first(truth, 3 * sibs))
    assert error(result, truth) == 0
    assert result.outside.mean() < 0.05
    np.testing.assert_allclose(atlas.groups.unrelated.sum(), 2 * len(truth) / (sibs + 1), rtol=0.1)


def test_small_drifted_populations_are_not_taken_for_families():
    atlas, truth = simulated((5,) * 12, markers=3000, fst=0.35)
    alike = (truth[:, None] == truth) & ~np.eye(60, dtype=bool)
    assert atlas.similarity.matrix[alike].min() > 0.4
    assert (atlas.similarity.independence == 1).all()


def test_markers_that_are_always_heterozygous_make_no_relatives():
    counts, _ = simulate((40, 40), markers=3000, fst=0.02)
    counts[:, :900] = 1
    assert (atlas_of(counts).similarity.independence == 1).all()


def test_heterozygosity_matches_the_plain_sum_in_both_forms():
    counts, _ = simulate((20, 20), missing=0.05)
    kept = screen(dataset_of(counts), Recipe(), silent).kept
    values = as_floats(counts[:, kept.markers])
    p = np.nanmean(values, axis=0) / 2
    expected = np.nanmean(values * (2 - values) / (2 * p * (1 - p)), axis=1)
    assert (counts == NO_CALL).any()
    for form in (pack(counts), Dosages(steps_of(pack(counts)))):
        np.testing.assert_allclose(standardised_heterozygosity(form, kept), expected, rtol=0.005)


@pytest.mark.parametrize(("unrelated", "is_new"), [(5.0, False), (30.0, True)])
def test_a_group_of_few_unrelated_samples_needs_a_wider_gap(unrelated, is_new):
    atlas, truth = simulated((30, 30))
    groups = replace(atlas.groups, gaps=5 - 5 * np.eye(2), unrelated=np.full(2, unrelated))
    assert group_roles(groups, as_weights(np.where(truth, UNKNOWN, 0))).new.any() == is_new


def test_labels_of_continents_cover_their_unlabelled_populations():
    rng = np.random.default_rng(0)
    west, east = sources(2, 0.15, rng)
    peoples = [drift(west, fst, rng) for fst in (0.08, 0.08)]
    peoples += [drift(peoples[0], 0.04, rng), *(drift(east, 0.08, rng) for _ in range(2))]
    atlas, truth = drawn(peoples, (25,) * 5, rng)
    y = np.where(truth == 2, UNKNOWN, first(truth, 2))
    np.testing.assert_array_equal(assign(atlas, y).outside, truth == 2)
    assert not assign(atlas, np.where(y == UNKNOWN, y, y // 3)).outside.any()


def test_one_wrong_label_does_not_capture_a_population():
    atlas, truth = simulated((30, 30, 30))
    y = np.where(truth < 2, first(truth, 4), UNKNOWN)
    y[60] = 0
    result = assign(atlas, y)
    assert np.flatnonzero(result.suspect).tolist() == [60]
    np.testing.assert_array_equal(result.uncertain, truth == 2)
    y[61] = 0
    result = assign(atlas, y)
    assert not (result.suspect | result.uncertain).any()


@pytest.mark.parametrize(("count", "known"), [(1, 40), (3, 40), (3, 10)])
def test_a_few_foreigners_do_not_fit_a_known_reference(count, known):
    atlas, truth = simulated((50, 50, 50, count), markers=4000, seed=1)
    result = assign(atlas, np.where(truth < 3, first(truth, known), UNKNOWN))
    np.testing.assert_array_equal(result.outside, truth == 3)
    np.testing.assert_array_equal(result.uncertain, truth == 3)


@pytest.mark.parametrize(("hybrids", "known"), [(20, 4), (1, 30)])
def test_hybrids_of_known_classes_are_uncertain_but_not_outside(hybrids, known):
    rng = np.random.default_rng(0)
    parents = sources(2, 0.05, rng)
    pure = draw_counts(parents, np.repeat([0, 1], 40), 0, rng)
    crosses = rng.binomial(1, parents, (hybrids, 2, 4000)).sum(axis=1).astype(np.uint8)
    y = np.append(first(np.repeat([0, 1], 40), known), [UNKNOWN] * hybrids)
    result = assign(atlas_of(np.vstack([pure, crosses])), y)
    assert not result.outside.any()
    np.testing.assert_array_equal(result.uncertain, np.arange(len(y)) >= 80)
    np.testing.assert_allclose(result.fractions[80:], 0.5, atol=0.12)


def test_a_class_known_only_through_mixed_labels_keeps_its_pure_members():
    rng = np.random.default_rng(0)
    shares = np.vstack([np.eye(3), [0.5, 0.5, 0]])
    atlas, truth = drawn(shares @ sources(3, 0.05, rng), (40, 40, 40, 10), rng)
    known = (first(truth, 3) != UNKNOWN) & (truth != 1)
    result = assign(atlas, shares[truth] * known[:, None])
    assert not result.outside.any()
    np.testing.assert_array_equal(result.calls[:120], truth[:120])


def test_the_order_does_not_matter_where_the_groups_are_ambiguous():
    counts, _ = simulate((10,) * 24, markers=2000, fst=0.02)
    y, order = first(np.repeat(np.arange(24), 10), 3), np.random.default_rng(0).permutation(240)
    straight, shuffled = assign(atlas_of(counts), y), assign(atlas_of(counts[order]), y[order])
    np.testing.assert_allclose(shuffled.probabilities, straight.probabilities[order], atol=1e-3)


def projected_calls(reference, query, known):
    labels = labels_of([*known, *[""] * len(query)])
    return analysis_with_query(reference, query).assign(labels, Recipe())


def test_projected_hybrids_are_not_outside_but_a_projected_foreigner_is():
    rng = np.random.default_rng(0)
    three = sources(3, 0.1, rng)
    pure = draw_counts(three, np.repeat([0, 1, 2], [40, 40, 1]), 0, rng)
    crosses = rng.binomial(1, three[:2], (12, 2, 4000)).sum(axis=1).astype(np.uint8)
    calls = projected_calls(pure[:80], np.vstack([pure[80:], crosses]), ["A"] * 40 + ["B"] * 40)
    assert calls.flag[80:].tolist() == [Flag.OUTSIDE] + [Flag.UNCERTAIN] * 12


def test_a_projected_sample_is_as_like_its_fitted_sibs_as_its_compatriots():
    counts, _ = sibships(12, 5)
    analysis = analysis_with_query(counts[1:], counts[:1])
    row = analysis.fits(Recipe()).base.newcomers(silent).times(np.eye(len(counts) - 1), silent)[0]
    assert abs(row[:4].mean() - row[4:59].mean()) < 0.05
