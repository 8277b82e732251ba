"""The slow work that no label affects: the transformed tables."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats
from algorithms.errors import InputError
from algorithms.expression.scale import Scale, Values, scale_of
from algorithms.expression.split import Split, Table
from algorithms.expression.transforms import choose_transform, steadying_transform
from algorithms.work import Progress, spans, usual_queue
from app.formats.dataset import ExpressionDataset
from app.formats.memory import check_memory, free_memory
from app.study.choices import AUTO
from app.study.recipe import Recipe
from app.study.results import Filtering
from app.study.slot import Slot

_FEWEST_SAMPLES = 3
_FEWEST_GENES_TO_FAIL = 20
# At the peak: two transformed tables, and the working copies of two fits.
_BYTES_PER_VALUE, _BYTES_PER_PAIR = 40, 120
_SHARE_OF_A_FIT = 0.4
_ADVICE = "Keep fewer samples, or turn the table around if its samples were read as genes."


class Prepared:
    """A data set under one transform. The tables have a row for every sample."""

    def __init__(self, dataset: ExpressionDataset, name: str, progress: Progress) -> None:
        self.name = name
        n, m = dataset.values.shape
        check_memory(f"A table of {n:,} samples by {m:,} genes", _bytes_needed(n, m), _ADVICE)
        blocks = [dataset.values[rows] for rows in spans(n, 64)]
        present = np.concatenate([m - np.isnan(block).sum(axis=1) for block in blocks])
        usable = np.concatenate([(np.abs(block) > 0).any(axis=1) for block in blocks])
        # A few measurements can all be zero; a library with no reads has failed.
        usable |= (present > 0) & (m < _FEWEST_GENES_TO_FAIL)
        own = dataset.n_reference
        self.basis = np.flatnonzero(usable[:own])
        if len(self.basis) < _FEWEST_SAMPLES:
            raise InputError(
                f"An analysis needs {_FEWEST_SAMPLES} samples with values, and {dataset.name} "
                f"has {len(self.basis)}."
            )
        self._values: Floats = dataset.values
        if not usable.all():
            self._values = np.where(usable[:, None], dataset.values, dataset.values[self.basis[0]])
        self._scale = Scale(Values.CENTRED, -np.inf)
        if not dataset.coordinates:
            self._scale = scale_of(self._values[:own])
        self.transform = choose_transform(name, self._scale, m)
        self.usual = Table(self.transform.apply(self._values, progress))
        # Fitted on the first cohort, with every sample placed.
        self.everyone = Split(self.usual, self.basis, np.flatnonzero(usable))
        self._steady: Slot[Table] = Slot()

        seen = "Ready-made coordinates" if dataset.coordinates else f"Read as {self._scale.values}"
        summary = f"{seen}: {self.transform.title}."
        if name == "log2" and not self._scale.is_linear:
            summary += " They do not look as if they need a logarithm."
        if missing := (m - present[usable]).sum():
            summary += f" {missing:,} missing values take their gene's training mean."
        left_out = tuple("" if has_values else "no values" for has_values in usable.tolist())
        self.filtering = Filtering(summary, usable, present / m, left_out)

    @property
    def fits_at_once(self) -> int:
        """As many as keep the cores busy, if the memory holds their working copies."""
        each = _SHARE_OF_A_FIT * _bytes_needed(*self._values.shape)
        return int(np.clip(free_memory() // each, 1, usual_queue()))

    def make_ready(self, routes: Sequence[Recipe], progress: Progress) -> None:
        """Do what the routes share on all cores, so that their fits do not wait for each other."""
        if any(route.classifier_name == AUTO for route in routes):
            self.steady(progress)
        if any(route.classifier_name != AUTO for route in routes):
            self.usual.gram(progress)

    def steady(self, progress: Progress) -> Table:
        """The automatic route's input."""
        transform = steadying_transform(self.name, self._scale, self._values.shape[1])
        return self._steady.get(lambda: Table(transform.apply(self._values, progress)), progress)


def _bytes_needed(n_samples: int, n_genes: int) -> int:
    return _BYTES_PER_VALUE * n_samples * n_genes + _BYTES_PER_PAIR * n_samples**2
