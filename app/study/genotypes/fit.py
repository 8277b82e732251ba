"""All that follows from one choice of the fitted samples."""

from collections.abc import Hashable
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.ancestry.assignment import Assignment, assign
from algorithms.ancestry.newcomers import Newcomers
from algorithms.arrays import Bools, Floats
from algorithms.genotypes.quality import ENOUGH_CALLS
from algorithms.membership import is_known, known_classes
from algorithms.projection.placement import Placer
from algorithms.work import Progress
from app.formats.memory import check_memory
from app.study.genotypes.calling import axes_for_calls
from app.study.genotypes.embedding import Embedding, embed
from app.study.genotypes.panel import Panel
from app.study.genotypes.placing import ByRows, ByStream
from app.study.genotypes.spaces import Spaces
from app.study.recipe import Recipe
from app.study.slot import Slot, turn

_EMBEDDINGS_KEPT = 8
_LITTLE_DATA = 0.5  # Of the fitted samples' median calls.
# For each sample and class, at the peak of the automatic calls. Their four fits share the cores.
_CALL_BYTES, _FITTED_CALL_BYTES = 200, 600


class Fit:
    """Its arrays have rows for the `fitted` samples, and then for the `placed` ones."""

    def __init__(self, panel: Panel, fitted: Bools, *, passing: bool = False) -> None:
        screened = panel.screened
        self.panel, self.screened, self.fitted = panel, screened, fitted
        self.placed: Bools = (screened.fitted | screened.projected) & ~fitted
        self.spaces = Spaces(panel, fitted, passing=passing)
        placing = ByStream if screened.streams else ByRows
        self._placing = placing(panel, self.spaces, self.placed) if self.placed.any() else None
        self._embeddings: dict[Hashable, Embedding] = {}
        self._embedding_lock = Lock()
        self._axes: Slot[Floats] = Slot()
        self._assignment: Slot[Assignment] = Slot()

    def for_everyone(self, rows: NDArray[Any], fill: float) -> NDArray[Any]:
        """In the data's order, with `fill` for the samples that were left out."""
        ordered = np.full((len(self.fitted), *rows.shape[1:]), fill, rows.dtype)
        ordered[self.fitted], ordered[self.placed] = np.split(rows, [self.fitted.sum()])
        return ordered

    def placer(self, recipe: Recipe, progress: Progress) -> Placer | None:
        return self._placing.placer(recipe, progress) if self._placing else None

    def newcomers(self, progress: Progress) -> Newcomers | None:
        return self._placing.newcomers(progress) if self._placing else None

    def little_data(self, progress: Progress) -> Bools:
        """Which samples have too few calls to be trusted."""
        calls, projected = self.screened.kept.calls, self.screened.projected
        least = _LITTLE_DATA * float(np.median(calls[self.screened.fitted]))
        few = calls < least
        if projected.any():  # A smaller array is no reason to doubt all of its samples.
            few[projected] = self.panel.worth(progress)[projected] < min(least, ENOUGH_CALLS)
        return np.append(few[self.fitted], few[self.placed])

    def embedding(self, weights: Floats, recipe: Recipe, progress: Progress) -> Embedding:
        method, space = recipe.method, self.spaces.space(recipe, progress)
        count = max(recipe.dims, axes_for_calls(space, weights, recipe))
        settings = recipe.values_of(method.parameters)
        key = (method.title, settings, count, weights.tobytes() if method.uses_labels else None)
        with turn(self._embedding_lock, progress):
            embedding = self._embeddings.pop(key, None) or embed(
                space, weights, count, recipe, progress
            )
            self._embeddings[key] = embedding
            if len(self._embeddings) > _EMBEDDINGS_KEPT:
                del self._embeddings[next(iter(self._embeddings))]
        return embedding

    def axes(self, weights: Floats, recipe: Recipe, progress: Progress) -> Floats:
        embedding = self.embedding(weights, recipe, progress)
        if not (placer := self.placer(recipe, progress)):
            return embedding.axes

        def make() -> Floats:
            # Placed samples lie among the unlabelled ones, unless those are too few to go by.
            unlabelled = ~is_known(weights) | (not recipe.method.uses_labels)
            peers = unlabelled | (2 * unlabelled.sum() < len(unlabelled))
            added = placer.place(embedding.axes, embedding.coefficients(), peers, progress)
            return np.vstack([embedding.axes, added])

        return self._axes.get(make, progress, embedding)

    def calling_axes(self, weights: Floats, recipe: Recipe, progress: Progress) -> Floats:
        if not recipe.method.memorises:
            return self.axes(weights, recipe, progress)
        # The known samples are then placed as plainly as new ones are.
        embedding, placer = self.embedding(weights, recipe, progress), self.placer(recipe, progress)
        added = [placer.times(embedding.coefficients(), progress)] if placer else []
        return np.vstack([embedding.for_calls(), *added])

    def assignment(self, weights: Floats, progress: Progress) -> Assignment:
        def make() -> Assignment:
            atlas, newcomers = self.spaces.atlas(progress), self.newcomers(progress)
            n, k = len(self.fitted), len(known_classes(weights))
            advice = "Close other programs, or merge some classes."
            needed = k * max(_CALL_BYTES * n, _FITTED_CALL_BYTES * len(weights))
            check_memory(f"Calling {n:,} samples in {k} classes", needed, advice)
            return assign(atlas, weights, progress, newcomers)

        return self._assignment.get(make, progress, weights.tobytes())
