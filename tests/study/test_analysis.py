from dataclasses import replace

import numpy as np
import psutil
import pytest

from algorithms.errors import InputError
from algorithms.genotypes.packed import NO_CALL
from app.study.genotypes import spaces
from app.study.genotypes.analysis import GenotypeAnalysis
from app.study.genotypes.methods import CLASSIFIERS, METHODS
from app.study.recipe import Recipe
from tests.reference import dense
from tests.support import as_floats, called, dataset_of, first_of_each, labels_of, simulate


def separation(points, groups):
    """The share of the points' variance that lies between groups."""
    within = sum(points[groups == g].var(axis=0).sum() * np.mean(groups == g) for g in set(groups))
    return 1 - within / points.var(axis=0).sum()


def test_the_whole_route_equals_the_dense_twins():
    counts, truth = simulate((50, 40, 30), missing=0.05)
    labels = labels_of(first_of_each(truth, 4))
    recipe = Recipe().with_settings(maf=0)
    floats = as_floats(counts)
    floats = floats[:, np.nanstd(floats, axis=0) > 0]
    expected = dense.llda(dense.centred_kernel(dense.gram(floats)), labels.y)
    dense.assert_same_axes(
        GenotypeAnalysis(dataset_of(counts)).project(labels, recipe).axes, expected
    )


@pytest.mark.parametrize("method", ["auto", "llda"])
@pytest.mark.parametrize("seed", range(5))
def test_24_samples_from_two_distant_populations_are_assigned_without_error(seed, method):
    counts, truth = simulate((12, 12), markers=3000, fst=0.1, seed=seed)
    calls = GenotypeAnalysis(dataset_of(counts)).assign(
        labels_of(first_of_each(truth, 2)), Recipe().with_method(method)
    )
    np.testing.assert_array_equal(called(calls), truth)


@pytest.mark.parametrize("method", METHODS)
def test_samples_with_half_their_calls_missing_stay_in_their_cluster(method):
    counts, truth = simulate((60, 60), markers=6000, fst=0.1)
    gappy = np.arange(120) % 6 == 5
    counts[gappy[:, None] & (np.random.default_rng(0).random(counts.shape) < 0.5)] = NO_CALL
    labels, recipe = labels_of(first_of_each(truth, 3)), Recipe().with_method(method)
    first = GenotypeAnalysis(dataset_of(counts)).project(labels, recipe).axes[:, 0]
    for name in "AB":
        members = (truth == name) & ~labels.known
        ratio = first[members & gappy].mean() / first[members & ~gappy].mean()
        assert ratio == pytest.approx(1, abs=0.06)  # Filling with the mean gives 0.5.


@pytest.mark.parametrize("share", [0.6, 1])
def test_shuffled_labels_cannot_fake_the_default_plot(share):
    counts, truth = simulate((40, 40, 40), markers=4000, fst=0.01)
    rng = np.random.default_rng(0)
    labels = labels_of(np.where(rng.random(120) < share, rng.permutation(truth), ""))
    analysis = GenotypeAnalysis(dataset_of(counts))

    def shown(recipe):
        projection = analysis.project(labels, recipe)
        assert projection.notes
        return projection.axes[labels.known][:, projection.view]

    assert separation(shown(Recipe()), labels.y[labels.known]) < 0.1
    assert separation(shown(Recipe().with_method("llda")), labels.y[labels.known]) > 0.9


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("llda", {"Fitting the projection"}),
        (
            "auto",
            {"Assigning ancestry", "Estimating ancestry fractions", "Choosing samples to label"},
        ),
    ],
)
def test_a_label_change_recomputes_no_gram_matrix_and_no_kernel_pca(method, expected):
    counts, truth = simulate()
    analysis, stages = GenotypeAnalysis(dataset_of(counts)), set()
    recipe = Recipe().with_method(method)
    analysis.assign(labels_of(first_of_each(truth, 2)), recipe)
    analysis.assign(labels_of(first_of_each(truth, 3)), recipe, lambda s, _: stages.add(s))
    assert stages == expected


def test_cached_results_follow_every_setting():
    counts, truth = simulate()
    labels, shared = labels_of(first_of_each(truth, 3)), GenotypeAnalysis(dataset_of(counts))
    seen = set()
    for change in ({}, {"maf": 0.2}, {"degree": 1}, {"neighbours": 3}, {"known_weight": 1}):
        recipe = Recipe().with_settings(**change)
        axes = shared.project(labels, recipe).axes
        np.testing.assert_array_equal(
            axes, GenotypeAnalysis(shared.dataset).project(labels, recipe).axes
        )
        seen.add(axes.tobytes())
    assert len(seen) == 5


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("sizes", [(1, 1), (2, 1), (3, 3), (40, 40)])
def test_one_known_sample_a_class_and_more_axes_than_samples(sizes, method, classifier):
    counts, truth = simulate(sizes, fst=0.2)
    labels, analysis = labels_of(first_of_each(truth, 1)), GenotypeAnalysis(dataset_of(counts))
    recipe = Recipe().with_classifier(classifier).with_method(method).with_settings(dims=100)
    projection = analysis.project(labels, recipe)
    axes = (2 if method == "mmc" else len(truth)) - 1  # MMC is fitted on the known samples alone.
    assert projection.axes.shape == (len(truth), axes)
    assert f"only {axes} of the 100" in projection.notes[-1]
    np.testing.assert_array_equal(called(analysis.assign(labels, recipe)), truth)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("markers", [1, 2])
def test_many_samples_on_very_few_markers(method, markers):
    counts = np.repeat([[0, 2], [2, 0]], 60, axis=0).astype(np.uint8)[:, :markers]
    truth = np.repeat(["A", "B"], 60)
    labels, recipe = labels_of(first_of_each(truth, 2)), Recipe().with_method(method)
    analysis = GenotypeAnalysis(dataset_of(counts))
    assert analysis.project(labels, recipe).axes.shape == (120, 1)
    np.testing.assert_array_equal(called(analysis.assign(labels, recipe)), truth)


def test_one_class_gives_a_projection_but_no_calls():
    counts, _ = simulate()
    labels, analysis = labels_of(["A"] * 5 + [""] * 85), GenotypeAnalysis(dataset_of(counts))
    assert analysis.project(labels, Recipe()).steered
    with pytest.raises(InputError, match="at least two classes"):
        analysis.assign(labels, Recipe())


def test_k_means_names_clusters_from_known_labels_only():
    counts, _ = simulate((40, 30, 20))
    recipe = Recipe().with_classifier("k-means").with_settings(clusters=3)
    calls = GenotypeAnalysis(dataset_of(counts)).assign(labels_of([""] * 88 + ["C"] * 2), recipe)
    assert called(calls).tolist() == ["Cluster 1"] * 40 + ["Cluster 2"] * 30 + ["C"] * 20


def test_sex_chromosomes_are_dropped_unless_asked_for():
    dataset = replace(dataset_of(simulate()[0]), off_autosomes=np.arange(1500) < 500)
    analysis = GenotypeAnalysis(dataset)

    def kept(recipe):
        return int(analysis.filtering(recipe).summary.split()[1].replace(",", ""))

    assert kept(Recipe()) <= 1000
    assert kept(Recipe().with_settings(sex_chromosomes=True)) > 1400


def test_a_matrix_that_the_free_memory_cannot_hold_is_refused_before_it_is_made(monkeypatch):
    monkeypatch.setattr(spaces, "count_gram", None)
    little = psutil.virtual_memory()._replace(available=10_000)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: little)
    with pytest.raises(InputError, match=r"90 samples needs about .* GB .* Fit at most"):
        GenotypeAnalysis(dataset_of(simulate()[0])).space(Recipe())


def test_batches_with_almost_no_markers_in_common_are_refused_with_the_way_out():
    counts, truth = simulate((40, 40), markers=4000, fst=0.3)
    counts[0::2, 100:2000] = counts[1::2, 2000:] = NO_CALL
    labels, analysis = labels_of(first_of_each(truth, 3)), GenotypeAnalysis(dataset_of(counts))
    with pytest.raises(InputError, match="Raise the least call rate"):
        analysis.assign(labels, Recipe())
    calls = analysis.assign(labels, Recipe().with_settings(call_rate=0.9))
    np.testing.assert_array_equal(called(calls), truth)


@pytest.mark.parametrize("seed", range(6))
def test_a_handful_of_gappy_markers_does_not_defeat_the_solver(seed):
    counts, truth = simulate((150, 150), markers=5, missing=0.03, seed=seed)
    labels = labels_of(first_of_each(truth, 3))
    assert GenotypeAnalysis(dataset_of(counts)).project(labels, Recipe()).axes.shape == (300, 10)


def test_k_means_defaults_to_the_estimated_number_of_groups():
    analysis, recipe = GenotypeAnalysis(dataset_of(simulate((30,) * 4)[0])), Recipe()
    assert analysis.scree(recipe).groups == 4
    calls = analysis.assign(labels_of([""] * 120), recipe.with_classifier("k-means"))
    assert np.bincount(calls.best).tolist() == [30] * 4


def test_known_labels_seed_the_clusters():
    counts, _ = simulate((30, 30, 30))
    analysis, recipe = GenotypeAnalysis(dataset_of(counts)), Recipe().with_classifier("k-means")
    for alone in range(3):
        known = np.where(np.arange(90) // 30 == alone, "one", "two")
        labels = labels_of(np.where(np.arange(90) % 10, "", known))
        calls = analysis.assign(labels, recipe.with_settings(clusters=2))
        np.testing.assert_array_equal(called(calls), known)


@pytest.mark.parametrize("method", [*METHODS, "auto"])
def test_the_class_with_the_most_known_members_does_not_take_the_calls(method):
    counts, truth = simulate((50, 50, 50), markers=6000, fst=0.015)
    known = np.where(truth == "A", first_of_each(truth, 12), first_of_each(truth, 3))
    calls = GenotypeAnalysis(dataset_of(counts)).assign(
        labels_of(known), Recipe().with_method(method)
    )
    assert np.mean(called(calls) != truth) < 0.1


def test_known_classes_that_fall_in_one_cluster_divide_it():
    far, _ = simulate((40,), markers=3000, fst=0.2)
    close, truth = simulate((30, 30), markers=3000, fst=0.03, seed=1)
    labels = labels_of([*first_of_each(truth, 4), *[""] * 40])
    recipe = Recipe().with_classifier("k-means").with_settings(clusters=2)
    calls = GenotypeAnalysis(dataset_of(np.vstack([close, far]))).assign(labels, recipe)
    assert called(calls).tolist() == [*truth, *["Cluster 1"] * 40]
