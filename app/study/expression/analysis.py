"""From expression, labels and a recipe to results."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.arrays import UNKNOWN, Ints
from algorithms.classify.knn import nearest
from algorithms.errors import InputError
from algorithms.expression.reductions import pca
from algorithms.expression.split import Split
from algorithms.projection.group_count import EIGENVALUES_USED, estimate_groups
from algorithms.work import Progress, silent
from app.formats.dataset import ExpressionDataset
from app.study.choices import AUTO, NONE
from app.study.expression import projecting
from app.study.expression.calling import Scored, score_everyone, to_calls
from app.study.expression.fitting import Fit, selection_key
from app.study.expression.known import Known
from app.study.expression.methods import PCA
from app.study.expression.prepared import Prepared
from app.study.labels import Labels
from app.study.recipe import Recipe
from app.study.results import Calls, Filtering, Projection, Reference, Scree
from app.study.slot import Slot

NEIGHBOURS_SHOWN = 5


class ExpressionAnalysis:
    """An `Analysis` of an expression table."""

    def __init__(self, dataset: ExpressionDataset) -> None:
        self.dataset = dataset
        self._prepared: Slot[Prepared] = Slot()
        self._selected: Slot[Ints | None] = Slot()
        self._scored: Slot[Scored] = Slot()

    def prepared(self, recipe: Recipe, progress: Progress = silent) -> Prepared:
        name = recipe.settings["transform"]
        return self._prepared.get(lambda: Prepared(self.dataset, name, progress), progress, name)

    def known(self, labels: Labels, recipe: Recipe, progress: Progress = silent) -> Known:
        return Known.of(labels, self.filtering(recipe, progress).fitted, recipe)

    def filtering(self, recipe: Recipe, progress: Progress = silent) -> Filtering:
        return self.prepared(recipe, progress).filtering

    def prepare(self, recipe: Recipe, progress: Progress) -> Iterator[Reference]:
        prepared = self.prepared(recipe, progress)
        projection = self._unsteered(recipe, progress)
        usable = np.flatnonzero(prepared.filtering.fitted)
        is_one_cohort = len(usable) == len(prepared.basis)
        split = prepared.everyone if is_one_cohort else Split(prepared.usual, usable, usable[:0])
        distances, _ = split.products(progress).squared_distances()
        count = min(NEIGHBOURS_SHOWN, len(usable) - 1)
        neighbours = np.full((self.dataset.n_samples, count), UNKNOWN)
        neighbours[usable] = usable[nearest(distances, count, leave_self_out=True)]
        yield Reference(prepared.filtering, projection, neighbours)

    def scree(self, recipe: Recipe, progress: Progress = silent) -> Scree:
        prepared = self.prepared(recipe, progress)
        shares = pca(prepared.everyone, EIGENVALUES_USED, progress).shares
        assert shares is not None
        return Scree("PC", shares, estimate_groups(shares, len(prepared.basis)))

    def project(self, labels: Labels, recipe: Recipe, progress: Progress = silent) -> Projection:
        prepared = self.prepared(recipe, progress)
        if recipe.method_name == AUTO:
            unsteered = self._unsteered(recipe, progress)
            try:
                self.known(labels, recipe)
            except InputError:
                return unsteered
            scored = self._score(labels, recipe, progress)
            return projecting.score_axes(prepared, scored, unsteered, recipe)
        genes = self.selected_genes(labels, recipe, progress)
        if recipe.method_name != NONE:
            return projecting.reduction_axes(prepared, genes, recipe, progress)
        if genes is None and self.dataset.coordinates:
            genes = np.arange(len(self.dataset.feature_ids))
        elif genes is None:
            genes = np.argsort(-prepared.everyone.variances(progress), kind="stable")
        axes = projecting.gene_axes(prepared, genes, self.dataset.feature_ids, recipe)
        return replace(axes, title="Coordinates") if self.dataset.coordinates else axes

    def assign(self, labels: Labels, recipe: Recipe, progress: Progress = silent) -> Calls:
        scored = self._score(labels, recipe, progress)
        return to_calls(self.prepared(recipe, progress), scored, recipe, progress)

    def baseline(self, recipe: Recipe) -> Recipe | None:
        return None

    def selected_genes(self, labels: Labels, recipe: Recipe, progress: Progress) -> Ints | None:
        """Those that the route takes from all the known samples."""
        if recipe.selector is None:
            return None

        def select() -> Ints | None:
            known = self.known(labels, recipe, progress)
            return Fit(self.prepared(recipe), known, known.samples[:0], progress).genes(recipe)

        key = (labels, recipe.filter_key, recipe.seed, selection_key(recipe))
        return self._selected.get(select, progress, key)

    def _unsteered(self, recipe: Recipe, progress: Progress) -> Projection:
        plain = recipe.with_selector(NONE).with_method(NONE if self.dataset.coordinates else PCA)
        return self.project(Labels.none(self.dataset.n_samples), plain, progress)

    def _score(self, labels: Labels, recipe: Recipe, progress: Progress) -> Scored:
        def score() -> Scored:
            known = self.known(labels, recipe, progress)
            return score_everyone(self.prepared(recipe), known, recipe, progress)

        return self._scored.get(score, progress, (labels, recipe))
