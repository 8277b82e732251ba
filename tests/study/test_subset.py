"""Past the size of a matrix over all pairs, a subset is fitted and the rest are streamed."""

from dataclasses import replace

import numpy as np
import psutil
import pytest

from algorithms.errors import InputError
from algorithms.genotypes.dosages import Dosages, steps_of
from algorithms.genotypes.packed import NO_CALL, pack
from algorithms.genotypes.simulate import draw_counts, drift
from algorithms.work import silent
from app.launch import launch
from app.study.genotypes import screening, spaces
from app.study.genotypes.analysis import GenotypeAnalysis
from app.study.genotypes.methods import METHODS, PROFILES
from app.study.genotypes.subset import subset_of
from app.study.recipe import Recipe
from app.study.results import Flag
from app.study.roles import Roles
from tests.placement_support import analysis_with_query, with_gaps
from tests.support import (
    called,
    dataset_of,
    first_of_each,
    ids_for,
    labels_of,
    read_csv,
    simulate,
    write_bed,
    write_sheet,
)

# Equal sizes give axes of like strength, which a subset alone would turn into each other.
COUNTS, TRUTH = simulate((120, 120, 120, 120, 120), 5000, fst=0.02, missing=0.02)
N, AXES = len(TRUTH), 4
KNOWN, NONE = labels_of(first_of_each(TRUTH, 4)), labels_of([""] * N)
SUBSET = Recipe().with_settings(fit_at_most=150)


@pytest.fixture(scope="module")
def exact():
    return GenotypeAnalysis(dataset_of(COUNTS))


@pytest.fixture(scope="module")
def streamed():
    return GenotypeAnalysis(dataset_of(COUNTS))


def agreement(one, other):
    return np.array([np.corrcoef(one[:, i], other[:, i])[0, 1] for i in range(AXES)])


def spread_within(axes):
    axes, truth = axes[~KNOWN.known], TRUTH[~KNOWN.known]
    means = np.array([axes[truth == name].mean(axis=0) for name in truth])
    return np.linalg.norm(axes - means) / np.linalg.norm(axes - axes.mean(axis=0))


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("pca", {}),
        ("kernel-pca", {}),
        ("kernel-pca", {"kernel": "linear"}),
        ("kernel-pca", {"kernel": "gaussian"}),
        ("unsupervised-llda", {}),
    ],
)
def test_each_axis_with_structure_agrees_with_the_exact_one(exact, streamed, method, settings):
    whole = exact.project(NONE, Recipe().with_method(method).with_settings(**settings))
    part = streamed.project(NONE, SUBSET.with_method(method).with_settings(**settings))
    assert (abs(agreement(whole.axes, part.axes)) > 0.99).all()
    np.testing.assert_allclose(part.axes.std(0)[:AXES], whole.axes.std(0)[:AXES], rtol=0.02)
    if whole.shares is not None:
        np.testing.assert_allclose(part.shares[:AXES], whole.shares[:AXES], rtol=0.03)


def test_labels_outside_the_subset_steer_llda(streamed):
    """A class that spans two populations takes their contrast off the leading axes."""
    base = streamed.fits(SUBSET).base.fitted
    labels = labels_of(np.where(np.isin(TRUTH, ["A", "B"]) & ~base, "AB", ""))

    def gap(labels):
        axes = streamed.project(labels, SUBSET.with_method("llda")).axes[:, :AXES]
        return np.linalg.norm(axes[TRUTH == "A"].mean(axis=0) - axes[TRUTH == "B"].mean(axis=0))

    assert gap(labels) < 0.1 * gap(NONE)


@pytest.mark.parametrize("method", [*METHODS, PROFILES])
def test_every_method_plots_everyone_with_their_like(exact, streamed, method):
    whole, part = (
        spread_within(analysis.project(KNOWN, r.with_method(method)).axes[:, :AXES])
        for analysis, r in ((exact, Recipe()), (streamed, SUBSET))
    )
    assert part < 1.4 * whole  # A quarter of the samples give noisier axes.


@pytest.mark.parametrize(
    "recipe",
    [
        SUBSET,
        SUBSET.with_classifier("k-means").with_method("llda"),
        *(SUBSET.with_classifier("nearest-mean").with_method(method) for method in METHODS),
    ],
    ids=lambda recipe: recipe.title,
)
def test_every_route_calls_everyone(streamed, recipe):
    calls = streamed.assign(KNOWN, recipe)
    assert (called(calls) == TRUTH).mean() > 0.98
    assert (calls.flag != Flag.NONE).mean() < 0.03


def test_dosages_give_what_whole_calls_do(streamed):
    analysis = GenotypeAnalysis(
        replace(dataset_of(COUNTS), genotypes=Dosages(steps_of(pack(COUNTS))))
    )
    for recipe in (SUBSET, SUBSET.with_method("pca")):
        one, other = (each.project(KNOWN, recipe).axes for each in (analysis, streamed))
        assert (agreement(one, other) > 0.999).all()
        assert (called(analysis.assign(KNOWN, recipe)) == TRUTH).mean() > 0.98


def test_a_rare_population_that_the_subset_missed_is_outside_until_it_is_labelled():
    rng = np.random.default_rng(1)
    ancestral = rng.uniform(0.1, 0.9, 5000)
    sources = np.array([drift(ancestral, fst, rng) for fst in (0.03, 0.03, 0.25)])
    population = np.arange(N) % 2
    rare = subset_of(ids_for(N), np.ones(N, bool), 150).queue[-8:]
    population[rare] = 2
    truth = np.array(["A", "B", "Rare"])[population]
    analysis = GenotypeAnalysis(dataset_of(draw_counts(sources, population, 0, rng)))
    known = first_of_each(truth, 3)
    unaware = analysis.assign(labels_of(np.where(known == "Rare", "", known)), SUBSET)
    assert np.flatnonzero(unaware.outside).tolist() == sorted(rare)
    assert (called(analysis.assign(labels_of(known), SUBSET)) == truth).all()


def test_a_wrong_label_is_doubted_though_it_is_not_in_the_fit(streamed):
    column, fitted = TRUTH.copy(), streamed.fits(SUBSET).base.fitted
    column[wrong := np.flatnonzero(~fitted)[0]] = "E"
    calls = streamed.assign(labels_of(column), SUBSET)
    assert np.flatnonzero(calls.ancestry.doubted).tolist() == [wrong]
    assert "Of the 600 known samples, 150 are in the fit" in calls.notes[0]


def test_results_depend_on_neither_the_order_of_samples_nor_earlier_labels(streamed):
    order, dataset = np.random.default_rng(0).permutation(N), dataset_of(COUNTS)
    ids = tuple(dataset.sample_ids[sample] for sample in order)
    shuffled = GenotypeAnalysis(replace(dataset, sample_ids=ids, genotypes=pack(COUNTS[order])))
    streamed.assign(labels_of(first_of_each(TRUTH, 9)), SUBSET)
    fresh = GenotypeAnalysis(dataset).assign(KNOWN, SUBSET).probability
    np.testing.assert_array_equal(streamed.assign(KNOWN, SUBSET).probability, fresh)
    labels = labels_of(np.array(KNOWN.column)[order])
    np.testing.assert_allclose(shuffled.assign(labels, SUBSET).probability, fresh[order], atol=1e-3)
    axes = streamed.project(KNOWN, SUBSET).axes[order]
    assert (agreement(shuffled.project(labels, SUBSET).axes, axes) > 0.9999).all()


def test_roles_hold_beside_a_subset():
    ids, counts = ids_for(N), COUNTS.copy()
    counts[::10, ::2] = NO_CALL
    roles = Roles(projected=frozenset(ids[::10]), excluded=frozenset(ids[1:3]))
    analysis, recipe = GenotypeAnalysis(dataset_of(counts)), replace(SUBSET, roles=roles)
    axes, calls = analysis.project(KNOWN, recipe).axes[:, :AXES], analysis.assign(KNOWN, recipe)
    assert np.flatnonzero(np.isnan(axes).any(axis=1)).tolist() == [1, 2]
    assert called(calls)[1:3].tolist() == ["", ""]
    assert (called(calls)[::10] == TRUTH[::10]).all()
    reach = np.linalg.norm(axes[::10], axis=1).mean() / np.linalg.norm(axes[5::10], axis=1).mean()
    assert reach == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "gaussian"])
def test_a_large_second_data_set_is_streamed_to_the_same_places(monkeypatch, kernel):
    own, new = COUNTS[::3], with_gaps(COUNTS[1::3], 0.5, np.random.default_rng(0))
    labels = labels_of([*first_of_each(TRUTH[::3], 4), *[""] * len(new)])
    recipe = Recipe().with_settings(kernel=kernel)
    by_rows = analysis_with_query(own, new).project(labels, recipe).axes[len(own) :, :AXES]
    monkeypatch.setattr(screening, "_MOST_BY_ROWS", 100)
    analysis = analysis_with_query(own, new)
    axes = analysis.project(labels, recipe).axes[len(own) :, :AXES]
    assert "streaming" in analysis.filtering(recipe).summary
    assert np.linalg.norm(axes - by_rows) < 0.05 * np.linalg.norm(by_rows)
    assert (called(analysis.assign(labels, recipe))[len(own) :] == TRUTH[1::3]).all()


def test_small_classes_join_whole_and_large_ones_share_what_room_is_left():
    subset = subset_of(ids_for(100_000), np.ones(100_000, bool), 0)
    y = np.repeat([0, 1, 2, 3, -1], [20, 2000, 2000, 30_000, 65_980])
    fitted = subset.with_known(y)
    sizes = np.bincount(y[fitted] + 1)[1:]
    assert fitted.sum() == subset.size + subset.room
    assert (sizes[0], abs(sizes[1] - sizes[2]) <= 1) == (20, True)
    assert sizes[3] == (subset.base & (y == 3)).sum()


def test_the_switch_follows_the_installed_memory_and_no_larger_matrix_is_made(monkeypatch):
    assert "subset" not in GenotypeAnalysis(dataset_of(COUNTS)).filtering(Recipe()).summary
    small, sizes = psutil.virtual_memory()._replace(total=10_000_000), []
    monkeypatch.setattr(psutil, "virtual_memory", lambda: small)
    monkeypatch.setattr(spaces, "check_pairs", lambda n, _: sizes.append(n))
    analysis = GenotypeAnalysis(dataset_of(COUNTS))
    assert "a random subset of" in analysis.filtering(Recipe()).summary
    analysis.project(KNOWN, Recipe())
    assert (called(analysis.assign(KNOWN, Recipe())) == TRUTH).mean() > 0.98
    assert 0 < max(sizes) < N / 2


def test_a_subset_too_small_to_show_anything_is_refused():
    with pytest.raises(InputError, match="20 or more"):
        GenotypeAnalysis(dataset_of(COUNTS)).filtering(Recipe().with_settings(fit_at_most=5))


def test_a_comparison_takes_its_samples_without_a_look_at_their_classes(streamed):
    fit = streamed.fits(SUBSET).with_labelled(KNOWN.known, silent)
    assert (fit.fitted == streamed.fits(SUBSET).base.fitted | KNOWN.known).all()


def test_the_command_line_says_so_and_writes_every_sample(tmp_path, capsys):
    bed, out = str(write_bed(tmp_path, COUNTS)), tmp_path / "out.csv"
    options = ["--fit-at-most", "150", "--out", str(out), "--labels"]
    assert (
        launch(["assign", bed, *options, str(write_sheet(tmp_path / "k.csv", KNOWN.column))]) == 0
    )
    assert "a random subset of 150 of the 600 samples" in capsys.readouterr().err
    assert np.mean([row["call"] for row in read_csv(out)] == TRUTH) > 0.98
    trials = ["--protocol", "known-all", "--trials", "2"]
    assert (
        launch(["evaluate", bed, *trials, *options, str(write_sheet(tmp_path / "t.csv", TRUTH))])
        == 0
    )
    assert "without 394 labelled samples" in capsys.readouterr().err


def on_arrays(counts, shares, rng):
    """Each sample is on one of these arrays, which hold random shares of the markers."""
    array, lacks = (
        rng.integers(len(shares), size=len(counts)),
        rng.random((len(shares), counts.shape[1])),
    )
    return np.where((lacks > np.array(shares)[:, None])[array], NO_CALL, counts).astype(
        np.uint8
    ), array


@pytest.mark.parametrize("shares", [(1, 0.3), (1, 0.7, 0.7, 0.5), (0.8, 0.8)])
def test_merged_arrays_are_plotted_and_called_as_by_an_exact_fit(shares):
    counts, truth = simulate((250, 170, 110, 70), 12_000, fst=0.02, missing=0.01)
    counts, array = on_arrays(counts, shares, np.random.default_rng(0))
    analysis, labels = GenotypeAnalysis(dataset_of(counts)), labels_of(first_of_each(truth, 5))
    (whole, exact_calls), (part, calls) = (
        (analysis.project(labels, r.with_method("pca")).axes[:, :3], analysis.assign(labels, r))
        for r in (Recipe(), SUBSET)
    )
    assert np.linalg.norm(abs(part) - abs(whole)) < 0.05 * np.linalg.norm(whole)
    assert (called(calls) == truth).mean() > 0.99
    assert ((calls.flag == Flag.LITTLE_DATA) == (exact_calls.flag == Flag.LITTLE_DATA)).all()
    purity = [c.ancestry.fractions[array == 1].max(axis=1).mean() for c in (calls, exact_calls)]
    assert purity[0] == pytest.approx(purity[1], abs=0.03)


@pytest.mark.parametrize("most_by_rows", [5000, 10])
def test_a_second_data_set_on_the_array_of_some_fitted_samples_lies_among_them(
    monkeypatch, most_by_rows
):
    monkeypatch.setattr(screening, "_MOST_BY_ROWS", most_by_rows)
    counts, truth = simulate((150, 150, 150), 12_000, fst=0.03)
    own, new, lacking = counts[::2].copy(), counts[1::2].copy(), np.arange(12_000) % 4 > 0
    own[np.ix_(np.arange(225) % 5 < 2, lacking)] = new[:, lacking] = NO_CALL
    analysis, labels = (
        analysis_with_query(own, new),
        labels_of([*first_of_each(truth[::2], 5), *[""] * 225]),
    )
    reach = np.linalg.norm(
        analysis.project(labels, Recipe().with_method("pca")).axes[:, :2], axis=1
    )
    assert reach[225:].mean() / reach[:225].mean() == pytest.approx(1, abs=0.05)
    assert (called(analysis.assign(labels, Recipe()))[225:] == truth[1::2]).all()
