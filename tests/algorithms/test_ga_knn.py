from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.errors import InputError
from algorithms.selection import ga_knn
from algorithms.selection.evolution import GENERATION, LANES, Search, fitness, training_of
from algorithms.selection.ga_knn import GaKnn
from algorithms.work import map_blocks, silent
from tests.reference import ga_knn as naive

PLANTED = [3, 50, 51, 120, 199]


def planted(n=30, k=2, m=200):
    rng = np.random.default_rng(0)
    y, points = np.arange(n) % k, rng.normal(size=(n, m))
    points[:, PLANTED] += 2.0 * y[:, None]
    return points, y


def whole_numbers(seed, n, m, k):
    """Single precision holds these distances exactly, and many of them tie."""
    rng = np.random.default_rng(seed)
    y = 2 * rng.permutation(np.arange(n) % k)
    return (rng.integers(4, size=(n, m)) + rng.integers(2, size=(2 * k, m))[y]).astype(float), y


def training_on(points, y, neighbours):
    return training_of(points, np.arange(points.shape[1]), y, neighbours, silent)


@given(
    st.integers(0, 99),
    st.integers(2, 100),
    st.integers(1, 30),
    st.integers(2, 4),
    st.integers(1, 5),
)
def test_fitness_equals_the_naive_one(seed, n, size, k, neighbours):
    points, y = whole_numbers(seed, n, 40, k)
    genes = np.random.default_rng(seed).permutation(40)[:size]
    room = np.empty((n + LANES, LANES), np.float32)
    expected = naive.fitness(points, y, neighbours, genes)
    assert fitness(*training_on(points, y, neighbours), genes, room) == expected


@given(st.integers(0, 99), st.integers(1, 20), st.integers(7, 1500))
def test_a_search_reports_its_best_set_however_it_is_paused(seed, size, turn):
    points, y = whole_numbers(seed, 35, 40, 2)
    whole, paused = (
        Search(training_on(points, y, 3), size, 36, 3 * GENERATION, np.random.default_rng(seed))
        for _ in range(2)
    )
    whole.advance(10 * GENERATION)
    while not paused.is_over:
        paused.advance(turn)
    assert whole.evaluations == paused.evaluations == 3 * GENERATION
    np.testing.assert_array_equal(whole.best_genes, paused.best_genes)
    assert len(set(whole.best_genes)) == size
    assert whole.best_fitness == naive.fitness(points, y, 3, whole.best_genes)


def test_evolution_beats_as_many_random_sets():
    training = training_on(*planted(n=60, m=2000), 5)

    def best(seed, generations):
        search = Search(training, 20, 61, generations * GENERATION, np.random.default_rng(seed))
        search.advance(generations * GENERATION)
        return search.best_fitness

    assert min(best(seed, 20) for seed in range(3)) > max(best(seed, 1) for seed in range(20))


@pytest.mark.parametrize("k", [2, 3])
def test_planted_genes_are_found_in_every_repeat(k):
    ranking = GaKnn(set_size=8, kept_sets=200, repeats=2).fit(*planted(n=45, k=k)).ranking_
    assert sorted(np.argsort(-ranking.frequency)[:5]) == PLANTED
    assert list(np.flatnonzero(ranking.stable(5))) == PLANTED
    np.testing.assert_allclose(ranking.by_repeat.sum(axis=1), 8)
    assert not np.array_equal(*ranking.by_repeat)
    assert ranking.kept == 400
    assert ranking.reached >= 360


def test_stable_leaves_out_ties_and_genes_never_kept():
    ranking = GaKnn(kept_sets=1, threshold=0.1).fit(*planted()).ranking_
    ranking = replace(ranking, by_repeat=np.array([[9, 5, 5, 1, 0], [9, 8, 2, 0, 0]]) / 10)
    flags = [list(np.flatnonzero(ranking.stable(top))) for top in (2, 3, 100)]
    assert flags == [[0], [0, 1, 2], [0, 1, 2]]


def test_results_depend_on_the_seed_and_not_on_threads():
    def frequency(seed):
        return GaKnn(kept_sets=10, seed=seed).fit(*planted()).ranking_.frequency

    inline = map_blocks(frequency, [0, 1])
    np.testing.assert_array_equal(frequency(0), inline[0])
    assert not np.array_equal(*inline)


def test_rankings_grow_and_earlier_ones_stand():
    rankings = list(GaKnn(kept_sets=50, threshold=0.8).search(*planted()))
    assert [ranking.kept for ranking in rankings] == [20, 40, 50]
    shorter = GaKnn(kept_sets=20, threshold=0.8).fit(*planted()).ranking_
    np.testing.assert_array_equal(rankings[0].frequency, shorter.frequency)
    assert shorter.threshold == 24


def test_the_threshold_suits_shuffled_labels():
    points, y = planted(n=60)
    shuffled = np.random.default_rng(1).permutation(y)
    real, fake = (GaKnn(kept_sets=10).fit(points, labels).ranking_ for labels in (y, shuffled))
    assert fake.threshold < real.threshold
    assert fake.reached >= 5


def test_an_unreachable_threshold_ends_and_says_so():
    points, _ = planted(n=15)
    twice, y = np.vstack([points, points]), np.repeat([0, 1], 15)
    ranking = GaKnn(kept_sets=2, threshold=1).fit(twice, y).ranking_
    assert (ranking.kept, ranking.reached) == (2, 0)
    assert ranking.evaluations == 2 * 100 * GENERATION


def test_a_run_ends_when_its_work_is_spent(monkeypatch):
    monkeypatch.setattr(ga_knn, "_WORK_PER_REPEAT", 1e6)
    assert GaKnn().fit(*planted()).ranking_.kept == 20


@pytest.mark.parametrize(("varying", "set_size"), [(1, 1), (2, 1), (7, 3)])
def test_constant_genes_are_never_kept_and_sets_shrink(varying, set_size):
    points, y = planted()
    points[:, :-varying] = 3.0
    ranking = GaKnn(kept_sets=3).fit(points, y).ranking_
    assert ranking.set_size == set_size
    assert ranking.frequency[-varying:].sum() == pytest.approx(set_size)


@pytest.mark.parametrize(("smallest", "neighbours"), [(1, 1), (2, 1), (3, 2), (15, 5)])
def test_neighbours_stay_below_the_smallest_class(smallest, neighbours):
    y = np.where(np.arange(30) < smallest, 4, 0)
    ranking = GaKnn(kept_sets=2).fit(planted()[0], y).ranking_
    assert (ranking.neighbours, ranking.kept) == (neighbours, 2)


def test_a_long_search_can_be_cancelled():
    points = np.random.default_rng(0).normal(size=(1000, 100))
    calls = []

    def cancel(stage, done):
        calls.append(stage)
        if calls.count("Finding a threshold") > 2:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        GaKnn().fit(points, np.arange(1000) % 2, cancel)


def test_bad_input_is_refused():
    points, y = planted()
    for selector, values, labels, message in [
        (GaKnn(), 0 * points, y, "no gene varies"),
        (GaKnn(), points, 0 * y, "two classes"),
        (GaKnn(threshold=53), points, y, "share of the samples"),
        (GaKnn(kept_sets=0), points, y, "at least one"),
    ]:
        with pytest.raises(InputError, match=message):
            selector.fit(values, labels)
