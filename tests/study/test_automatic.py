from threading import Event, Thread

import numpy as np
import pytest

from algorithms.arrays import UNKNOWN
from algorithms.genotypes.packed import NO_CALL
from algorithms.work import silent
from app.study.colouring import groups_for
from app.study.genotypes import spaces
from app.study.genotypes.advice import advice
from app.study.genotypes.analysis import GenotypeAnalysis
from app.study.genotypes.bars import sorted_by_class
from app.study.recipe import Recipe
from app.study.study import Study
from tests.study.test_analysis import separation
from tests.support import called, dataset_of, first_of_each, labels_of, simulate

COUNTS, TRUTH = simulate((40, 40, 40), markers=3000, fst=0.1)
TWO_KNOWN = np.where(TRUTH == "C", "", first_of_each(TRUTH, 4))


def calls_of(counts, labels, recipe=None):
    return GenotypeAnalysis(dataset_of(counts)).assign(labels, recipe or Recipe())


@pytest.mark.parametrize("method", ["auto", "llda", "pca"])
def test_a_population_without_known_members_is_outside(method):
    calls = calls_of(COUNTS, labels_of(TWO_KNOWN), Recipe().with_method(method))
    assert calls.outside.tolist() == [False] * 80 + [True] * 40
    assert set(called(calls)) == {"A", "B"}


def test_a_new_group_takes_no_name_that_a_class_has():
    labels = labels_of(TWO_KNOWN).renamed("A", "New group 1")
    dataset = dataset_of(COUNTS)
    groups = groups_for(Study(dataset, labels, labels.known), calls_of(COUNTS, labels))
    assert groups.names == ("New group 1", "B", "New group 2")
    assert groups.codes.tolist() == [0] * 40 + [1] * 40 + [2] * 40


@pytest.mark.parametrize("sizes", [(1, 1), (2, 1), (3, 3), (40, 40)])
def test_a_classes_only_label_stands(sizes):
    counts, truth = simulate(sizes, fst=0.2)
    labels = labels_of(first_of_each(truth, 1))
    calls = calls_of(counts, labels)
    np.testing.assert_array_equal(called(calls), truth)
    assert calls.probability[labels.known].tolist() == [1, 1]
    assert not calls.flag[labels.known].any()


def test_rows_and_columns_hold_with_an_empty_class_and_samples_left_out():
    counts = COUNTS.copy()
    counts[0, 20:] = counts[50, 1000:] = NO_CALL
    known = first_of_each(TRUTH, 4)
    known[0] = "0"
    labels = labels_of(known)
    calls = calls_of(counts, labels)
    assert calls.names == ("A", "B", "C")
    assert called(calls).tolist() == ["", *TRUTH[1:]]
    assert calls.flags[50] == "little-data"
    assert calls.runner_up[0] == calls.ancestry.groups[0] == UNKNOWN
    for shares in (calls.ancestry.probabilities, calls.ancestry.fractions):
        assert np.isnan(shares[0]).all()
        np.testing.assert_allclose(shares[1:].sum(axis=1), 1)
        np.testing.assert_array_equal(shares[1:].argmax(axis=1), calls.best[1:])
    assert not labels.known[calls.ancestry.suggested].any()
    bars = sorted_by_class(calls, labels, calls.ancestry.fractions)
    assert (bars.names, bars.edges.tolist()) == (("A", "B", "C"), [0, 39, 79, 119])
    assert (np.diff(calls.ancestry.fractions[bars.samples[:39], 0]) <= 0).all()


def test_the_profile_plot_shows_true_classes_and_not_shuffled_ones():
    counts, truth = simulate((40, 40, 40), markers=4000, fst=0.01)
    analysis, recipe = GenotypeAnalysis(dataset_of(counts)), Recipe().with_method("profiles")

    def apart(column):
        projection = analysis.project(labels_of(column), recipe)
        return separation(projection.axes[:, projection.view], column)

    assert recipe.classifier_name == "auto"
    assert recipe.with_classifier("k-means").method.title == "Laplacian LDA"
    assert apart(truth) > 0.8
    assert apart(np.random.default_rng(0).permutation(truth)) < 0.1


def test_automatic_calls_follow_the_filters():
    labels, shared = labels_of(TWO_KNOWN), GenotypeAnalysis(dataset_of(COUNTS))
    strict = Recipe().with_settings(maf=0.3)
    before, after = (shared.assign(labels, r).ancestry.fractions for r in (Recipe(), strict))
    assert not np.array_equal(before, after)
    np.testing.assert_array_equal(after, calls_of(COUNTS, labels, strict).ancestry.fractions)


def test_llda_does_not_wait_for_the_atlas_and_a_wait_for_it_can_be_cancelled(monkeypatch):
    started, release, gram = Event(), Event(), spaces.standardised_gram

    def slow(*arguments, **options):
        started.set()
        release.wait(60)
        return gram(*arguments, **options)

    def cancel(stage, done):
        raise KeyboardInterrupt

    monkeypatch.setattr(spaces, "standardised_gram", slow)
    analysis, labels = GenotypeAnalysis(dataset_of(COUNTS)), labels_of(TWO_KNOWN)
    thread = Thread(target=analysis.atlas, args=(Recipe(), silent))
    thread.start()
    assert started.wait(60)
    try:
        assert analysis.project(labels, Recipe()).steered
        with pytest.raises(KeyboardInterrupt):
            analysis.assign(labels, Recipe(), cancel)
        assert thread.is_alive()
    finally:
        release.set()
        thread.join()


@pytest.mark.parametrize("copies", [2, 5])
def test_typing_everyone_several_times_changes_no_call(copies):
    counts, truth = simulate((40, 40, 40), markers=3000, fst=0.008)
    known, rng = first_of_each(truth, 4), np.random.default_rng(0)
    once = calls_of(counts, labels_of(known))
    again = np.tile(counts, (copies - 1, 1))
    again[rng.random(again.shape) < 0.05] = NO_CALL
    again[rng.random(again.shape) < 0.005] = 1
    # The labels are on the worse copies, which do not stand for their individuals.
    labels = labels_of([*known, *[""] * len(again)])
    calls = calls_of(np.vstack([again, counts]), labels)
    np.testing.assert_array_equal(calls.best, np.tile(once.best, copies))
    assert not calls.outside.any()
    suggested = calls.ancestry.suggested % 120
    assert len(set(suggested)) == 10
    assert not any(known[suggested])


def test_a_label_that_alone_holds_a_population_is_named_with_its_reason():
    known = np.array(TWO_KNOWN, object)
    known[80] = "A"
    labels = labels_of(known)
    lines = advice(Study(dataset_of(COUNTS), labels, labels.known), calls_of(COUNTS, labels))
    assert next(lines) == "Labels that look wrong: s080 (A, but far from its classmates)."
