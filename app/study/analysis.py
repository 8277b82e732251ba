"""From data, labels and a recipe to results. Each step is cached by what it depends on."""

from collections.abc import Hashable
from threading import RLock

import numpy as np

from algorithms.arrays import UNKNOWN, Floats, Ints
from algorithms.classify.needed_axes import distances_on_needed_axes
from algorithms.classify.outside import far_from_every_class
from algorithms.projection.best_view import CANDIDATES, best_axes
from algorithms.work import Progress, silent
from app.formats.dataset import Dataset
from app.study.calling import check_callable, distances_to_calls
from app.study.labels import Labels
from app.study.methods import AUTO, Embedding
from app.study.recipe import Recipe
from app.study.results import Calls, Filtering, Projection
from app.study.spaces import Spaces

_EMBEDDINGS_KEPT = 8

_LABELS_SET_ASIDE = (
    "Most samples are known, and LLDA would then separate even shuffled labels, so these axes "
    "were fitted without them. Choose the method by name to use them anyway."
)
_LABELS_CAN_FAKE = (
    "Most samples are known, and LLDA then separates even shuffled labels. "
    "Gaps between classes on these axes are no evidence of structure."
)


class Analysis:
    """The results for one data set. Threads that share it take turns."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._lock = RLock()
        self._spaces: Spaces | None = None
        self._embeddings: dict[Hashable, Embedding] = {}

    def filtering(self, recipe: Recipe, progress: Progress = silent) -> Filtering:
        with self._lock:
            return self._spaces_for(recipe, progress).filtering

    def project(self, labels: Labels, recipe: Recipe, progress: Progress = silent) -> Projection:
        with self._lock:
            spaces = self._spaces_for(recipe, progress)
            method, y = recipe.method, labels.y[spaces.filtering.fitted]
            most_known = 2 * (y != UNKNOWN).sum() > len(y)
            title, notes = method.title, []
            if most_known and recipe.method_name == AUTO:
                y = np.full_like(y, UNKNOWN)
                title += ", without labels"
                notes.append(_LABELS_SET_ASIDE)
            elif most_known and method.uses_labels:
                notes.append(_LABELS_CAN_FAKE)

            embedding = self._embed(spaces, y, recipe, progress)
            axes = embedding.axes[:, : recipe.dims]
            if axes.shape[1] < recipe.dims:
                notes.append(
                    f"The data has only {axes.shape[1]} of the {recipe.dims} axes asked for."
                )
            # Where most are known, even picking the axes by their labels could flatter them.
            useful = 2
            if _count_classes(y) > 1 and not most_known:
                kernel = spaces.space(recipe, progress).kernel
                _, needed = distances_on_needed_axes(kernel, _leading(embedding, y, recipe), y)
                useful = max(2, needed or CANDIDATES)
            placed = np.full((self.dataset.n_samples, axes.shape[1]), np.nan)
            placed[spaces.filtering.fitted] = axes
            view = best_axes(axes[:, :useful], y)
            steered = method.uses_labels and _count_classes(y) > 0
            return Projection(
                title, method.axis_name, placed, embedding.shares, view, steered, tuple(notes)
            )

    def assign(self, labels: Labels, recipe: Recipe, progress: Progress = silent) -> Calls:
        check_callable(labels.y, recipe)
        with self._lock:
            spaces = self._spaces_for(recipe, progress)
            fitted = spaces.filtering.fitted
            y = labels.y[fitted]
            check_callable(y, recipe)
            axes = _leading(self._embed(spaces, y, recipe, progress), y, recipe)
            space = spaces.space(recipe, progress)
            outside = np.zeros_like(fitted)
            if recipe.classifier_name != "k-means":
                outside[fitted] = far_from_every_class(space, y)
        names, distances, used = distances_to_calls(
            space.kernel, axes, y, labels.names, recipe, progress
        )
        ranked = np.full((2, len(fitted)), UNKNOWN)
        ranked[: len(names), fitted] = np.argsort(distances, axis=1, kind="stable").T[:2]
        route = f"{recipe.method.title} + {recipe.classifier.title.lower()}"
        return Calls(route, names, ranked[0], ranked[1], outside, used)

    def _spaces_for(self, recipe: Recipe, progress: Progress) -> Spaces:
        if self._spaces is None or self._spaces.filter_key != recipe.filter_key:
            self._spaces = None  # Frees the old matrices before the new ones are made.
            self._spaces = Spaces(self.dataset, recipe, progress)
        return self._spaces

    def _embed(self, spaces: Spaces, y: Ints, recipe: Recipe, progress: Progress) -> Embedding:
        method = recipe.method
        count = max(recipe.dims, _axes_for_calls(y, recipe))
        settings = tuple(recipe.settings[parameter.name] for parameter in method.parameters)
        labelling = y.tobytes() if method.uses_labels else None
        key = (recipe.filter_key, method.title, settings, count, labelling)
        embedding = self._embeddings.pop(key, None) or method.embed(
            spaces.space(recipe, progress), y, count, recipe.settings, progress
        )
        self._embeddings[key] = embedding
        if len(self._embeddings) > _EMBEDDINGS_KEPT:
            del self._embeddings[next(iter(self._embeddings))]
        return embedding


def _count_classes(y: Ints) -> int:
    return len(np.unique(y[y != UNKNOWN]))


def _axes_for_calls(y: Ints, recipe: Recipe) -> int:
    """The axes that a classifier may draw on. They do not depend on how many are exported."""
    clusters = recipe.settings["clusters"] if recipe.classifier_name == "k-means" else 0
    return max(CANDIDATES, _count_classes(y), int(clusters))


def _leading(embedding: Embedding, y: Ints, recipe: Recipe) -> Floats:
    return embedding.axes[:, : _axes_for_calls(y, recipe)]
