"""Gene lists, from all the known samples. They describe the data, and estimate no error."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.evaluation.protocols import stratified_folds
from algorithms.expression.split import Split
from algorithms.selection.ga_knn import Ranking
from algorithms.selection.welch import welch
from algorithms.work import Progress, in_the_background, stream_tasks
from app.study.expression.analysis import ExpressionAnalysis
from app.study.expression.results import GeneList, Search
from app.study.expression.selecting import by_frequency, ga_knn, t_test
from app.study.labels import Labels
from app.study.recipe import Recipe

_ROUNDS, _FOLDS = 4, 5


def list_genes(
    analysis: ExpressionAnalysis, labels: Labels, recipe: Recipe, search: bool, progress: Progress
) -> Iterator[GeneList]:
    """Yields Welch's ranking at once, then with its frequencies, then each state of the search."""
    with in_the_background():
        yield from _list_genes(analysis, labels, recipe, search, progress)


def _list_genes(
    analysis: ExpressionAnalysis, labels: Labels, recipe: Recipe, search: bool, progress: Progress
) -> Iterator[GeneList]:
    prepared, known = analysis.prepared(recipe, progress), analysis.known(labels, recipe)
    split = Split(prepared.usual, known.samples, known.samples[:0])
    test = t_test(split, known.y, progress)
    means, two = test.means, len(known.names) == 2
    genes = GeneList(
        class_names=known.names,
        samples=known.samples,
        y=known.y,
        values=prepared.usual.values,
        ranked=test.ranked(),
        statistic=test.statistic,
        p_values=test.p_values,
        fdr=test.false_discovery_rates(),
        change=means[1] - means[0] if two else np.fmax.reduce(means) - np.fmin.reduce(means),
        change_title="log2 fold change" if prepared.transform.gives_logs else "difference",
        highest=np.where(test.statistic == 0, -1, np.nan_to_num(means, nan=-np.inf).argmax(axis=0)),
        frequency=np.full(split.n_features, np.nan),
    )
    yield genes
    # Without a search, the list follows each change of label, and must not wait for a cluster.
    frequency = _t_test_frequency(split, known.y, recipe, progress, local=not search)
    genes = replace(genes, frequency=frequency)
    yield genes
    if search:
        repeats = recipe.settings["repeats"]
        each = -(-recipe.settings["kept_sets"] // repeats)
        searcher = ga_knn(recipe, each, repeats)
        for ranking in searcher.search(split.all_points(progress)[0], known.y, progress):
            summary = _describe(ranking, each * repeats, len(known.y))
            ranked, finished = by_frequency(ranking, test), ranking.kept >= each * repeats
            found = Search(ranked, ranking.frequency, ranking.stable(), summary, finished)
            yield replace(genes, search=found)


def _t_test_frequency(
    split: Split, y: Ints, recipe: Recipe, progress: Progress, *, local: bool
) -> Floats:
    """How often each gene is kept when a fifth of the samples is left out."""
    rng = np.random.default_rng(recipe.seed)
    rounds = [stratified_folds(y, _FOLDS, rng) for _ in range(_ROUNDS)]
    resamples = [np.flatnonzero(folds != fold) for folds in rounds for fold in range(_FOLDS)]
    kept = partial(_kept_genes, split, y, recipe.settings["genes"])
    lists = list(
        stream_tasks(kept, resamples, lambda *_: progress("Resampling", None), local=local)
    )
    return np.bincount(np.concatenate(lists), minlength=split.n_features) / len(lists)


def _kept_genes(split: Split, y: Ints, count: int, samples: Ints, progress: Progress) -> Ints:
    test = welch(split.table.values, y[samples], progress, split.training[samples])
    top = test.ranked()[:count]
    return np.asarray(top[test.statistic[top] != 0])


def _describe(ranking: Ranking, wanted: int, n_samples: int) -> str:
    return (
        f"GA/kNN has kept {ranking.kept:,} of {wanted:,} sets of {ranking.set_size} genes. "
        f"{ranking.reached / ranking.kept:.0%} of them fit {ranking.threshold} or more of the "
        f"{n_samples} samples. Stable genes: {ranking.stable().sum()}."
    )
