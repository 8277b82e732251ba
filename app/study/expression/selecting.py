"""Run a declared selector on training samples."""

import numpy as np

from algorithms.arrays import Ints
from algorithms.errors import InputError
from algorithms.expression.split import Split
from algorithms.selection.ga_knn import GaKnn, Ranking
from algorithms.selection.welch import Welch, welch
from algorithms.work import Progress
from app.study.expression.methods import T_TEST
from app.study.recipe import Recipe


def top_genes(split: Split, y: Ints, recipe: Recipe, progress: Progress) -> Ints:
    if recipe.selector_name.startswith(T_TEST):
        ranked = t_test(split, y, progress).ranked()
    else:
        search = ga_knn(recipe, recipe.settings["fold_sets"], repeats=1)
        ranking = search.fit(split.all_points(progress)[0], y, progress).ranking_
        ranked = by_frequency(ranking, welch(split.table.values, y, progress, split.training))
    return ranked[: recipe.settings["genes"]]


def t_test(split: Split, y: Ints, progress: Progress) -> Welch:
    if (np.bincount(y) > 1).sum() < 2:
        raise InputError("The t-test needs two classes with at least two training samples each.")
    return welch(split.table.values, y, progress, split.training)


def ga_knn(recipe: Recipe, kept_sets: int, repeats: int) -> GaKnn:
    settings = recipe.settings
    return GaKnn(
        set_size=settings["set_size"],
        kept_sets=kept_sets,
        repeats=repeats,
        neighbours=settings["set_neighbours"],
        threshold=settings["threshold"] or None,
        seed=recipe.seed,
    )


def by_frequency(ranking: Ranking, test: Welch) -> Ints:
    """A short search leaves many ties, which Welch's test settles better than the file's order."""
    return np.lexsort((-np.abs(test.statistic), -ranking.frequency.round(12)))
