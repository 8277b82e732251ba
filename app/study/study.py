"""All that a user has opened and chosen, as one immutable value."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fnmatch import translate
from itertools import chain, count
from pathlib import Path
from typing import Self

import numpy as np

from algorithms.arrays import UNKNOWN, Bools
from algorithms.errors import InputError
from algorithms.evaluation.protocols import reveal_all
from app.formats.dataset import Column, Dataset, Kind
from app.formats.missing import UNKNOWN_MARKS
from app.formats.mixture import parse_label
from app.formats.sheet import Sheet
from app.formats.spelling import spelling_key
from app.formats.wording import some_of
from app.study.label_cells import look_up
from app.study.labels import Labels, Origin, decode, encode
from app.study.look import Look
from app.study.recipe import Recipe

# A column that labels this share of the samples leaves next to nothing to assign.
NEARLY_EVERYONE = 0.9

# The columns of a labels file that the window saved.
SAVED_COLUMNS = ("label", "origin")


def is_saved_labels(sheet: Sheet) -> bool:
    origins = {"", *(origin.name.lower() for origin in Origin)}
    return tuple(sheet.columns) == SAVED_COLUMNS and origins.issuperset(sheet.columns["origin"])


@dataclass(frozen=True, eq=False)
class Study:
    """Known `labels` steer the methods. The column named by `truth_name` only scores them."""

    dataset: Dataset
    labels: Labels
    selection: Bools
    selection_origin: Origin = Origin.PICKED
    columns: Mapping[str, Column] = field(default_factory=dict)
    truth_name: str | None = None
    recipe: Recipe = field(default_factory=Recipe)
    look: Look = field(default_factory=Look)
    sheets: tuple[Path, ...] = ()

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        n = dataset.n_samples
        nobody, recipe = np.zeros(n, bool), Recipe(kind=dataset.kind)
        return cls(dataset, Labels.none(n), nobody, columns=dataset.columns, recipe=recipe)

    @property
    def truth(self) -> Column | None:
        return None if self.truth_name is None else self.columns[self.truth_name]

    @property
    def inputs(self) -> tuple[Path, ...]:
        return (*self.dataset.sources, *self.sheets)

    def with_sheet(self, sheet: Sheet, name: str | None = None) -> tuple[Self, str]:
        """Add the sheet's columns, and name the one with the labels: `name`, or its own choice.

        A column never replaces a different one, which may be the truth.
        """
        columns, renamed = dict(self.columns), {}
        for heading, values in sheet.columns.items():
            spellings = chain([heading], (f"{heading} ({number})" for number in count(2)))
            renamed[heading] = next(s for s in spellings if columns.setdefault(s, values) == values)
        study = replace(self, columns=columns, sheets=(*self.sheets, sheet.path))
        chosen = study.column_named(name or sheet.label_column)
        return study, renamed.get(chosen, chosen)

    def column_named(self, name: str) -> str:
        """The column that a user means, whatever the letter case."""
        caseless = {column.casefold(): column for column in self.columns}
        if name in self.columns or name.casefold() in caseless:
            return name if name in self.columns else caseless[name.casefold()]
        there = f"The columns are {some_of(list(self.columns), 20)}." if self.columns else ""
        raise InputError(f"There is no column named {name}. {there or 'Give a sample sheet.'}")

    def with_known_column(self, name: str) -> Self:
        return replace(self, labels=self.labels.with_column(self.columns[name]))

    def importing(self, sheet: Sheet | None, name: str | None = None) -> tuple[Self, str]:
        """Bring in a column as the window does, and say how it came in."""
        if sheet and is_saved_labels(sheet):
            study = replace(self, sheets=(*self.sheets, sheet.path))
            return study._restoring(*sheet.columns.values()), "The saved labels are back."
        study, name = (
            self.with_sheet(sheet, name) if sheet else (self, self.column_named(name or ""))
        )
        if any(study.columns[name][self.dataset.n_reference :]):
            return study._scoring_second_cohort(name)
        filled = sum(map(bool, study.columns[name]))
        # Expression routes test themselves on the known samples, so those need not be held back.
        if (
            filled >= NEARLY_EVERYONE * self.dataset.n_reference
            and self.dataset.kind == Kind.GENOTYPES
        ):
            note = (
                f'"{name}" labels nearly everyone, so it came in as truth. Reveal makes some known.'
            )
            return study.with_truth(name), note
        return study.with_known_column(name).coloured_by(
            None
        ), f'"{name}" gave {filled:,} known labels.'

    def _scoring_second_cohort(self, name: str) -> tuple[Self, str]:
        """Its labels only score its calls: as known ones, they would spoil that test."""
        first, cells = self.dataset.n_reference, self.columns[name]
        truth_name, truth = f"{name}, second cohort", ("",) * first + cells[first:]
        labels = self.labels.with_column(cells, np.arange(len(cells)) < first)
        study = replace(self, labels=labels, columns={**self.columns, truth_name: truth})
        note = f'"{name}" labels the second cohort, so that part came in as truth.'
        return study.with_truth(truth_name), note

    def _restoring(self, values: Column, origins: Column) -> Self:
        labels = self.labels.with_column(values)
        saved = look_up({"": UNKNOWN, **{kind.name.lower(): kind for kind in Origin}}, origins)
        origin = np.where(saved == UNKNOWN, labels.origin, saved)
        return replace(self, labels=replace(labels, origin=origin))

    def with_truth(self, name: str | None) -> Self:
        """Until there are labels to show, the plots show the truth."""
        study = replace(self, truth_name=name)
        return study if self.labels.known.any() else study.coloured_by(name)

    def grouped_by(self, name: str | None) -> Self:
        """Keep the samples that share a value in this column on one side of every split."""
        groups = () if name is None else self.columns[name]
        return replace(self, recipe=replace(self.recipe, group_name=name, groups=groups))

    def coloured_by(self, name: str | None) -> Self:
        return replace(self, look=replace(self.look, colour_by=name))

    def revealing(self, per_class: int | None, draw: int = 0) -> Self:
        """Make some true labels known, or with None all, in place of imported ones.

        Labels that were made by hand stay. The plots go over from the truth to the calls.
        """
        if self.truth is None:
            return self
        true_names, truth = encode(self.truth)
        labels = self.labels.unlabelled(self.labels.origin == Origin.IMPORTED)
        for name, before, after in zip(labels.names, self.labels.sizes, labels.sizes, strict=True):
            if before and not after and name not in true_names:
                labels = labels.without_class(name)
        revealed = ~labels.known
        if per_class is not None:
            counts, rng = (
                np.full(len(true_names), per_class),
                np.random.default_rng([self.recipe.seed, draw]),
            )
            revealed = reveal_all(np.where(labels.known, UNKNOWN, truth), counts, counts, rng)
        study = replace(self, labels=labels.with_column(self.truth, revealed))
        return study.coloured_by(None) if self.look.colour_by == self.truth_name else study

    def selecting(self, samples: Bools, origin: Origin = Origin.PICKED) -> Self:
        return replace(self, selection=samples, selection_origin=origin)

    def matching(self, pattern: str) -> Bools:
        """Samples whose id is `pattern`; else holds it; or fits it, if it has * or ?."""
        wanted = pattern.strip().casefold()
        ids = [sample.casefold() for sample in self.dataset.sample_ids]
        if wanted in ids:
            return np.array([sample == wanted for sample in ids])
        if {"*", "?"}.isdisjoint(wanted):
            return np.array([wanted in sample for sample in ids])
        fits = re.compile(translate(wanted.replace("[", "[[]"))).match
        return np.fromiter(map(bool, map(fits, ids)), bool)

    def labelling_selection(self, name: str | None) -> Self:
        """Give the selection a class, or none, and let go of it."""
        if name is None:
            labels = self.labels.unlabelled(self.selection)
        else:
            labels = self.labels.labelled(self.selection, {name: 1}, self.selection_origin)
        return replace(self, labels=labels, selection=np.zeros_like(self.selection))

    def mixing_selection(self, text: str) -> Self:
        """Give the selection weights over classes, typed as "Han=0.5; Japanese=0.5"."""
        weights = parse_label(" ".join(text.split()))
        if len(weights) < 2 or UNKNOWN_MARKS.intersection(weights):
            raise InputError("Give weights for two or more classes, such as Coast=0.5; Isle=0.5.")
        labels = self.labels.labelled(self.selection, weights, self.selection_origin)
        return replace(self, labels=labels, selection=np.zeros_like(self.selection))

    def renaming(self, old: str, typed: str) -> Self:
        """Rename a class, or merge it into another, such that a saved sheet reads back the same."""
        new = " ".join(typed.split())
        if new in UNKNOWN_MARKS:
            raise InputError(f'A class cannot be named "{new}": in a sheet, that means unknown.')
        if parse_label(new) != {new: 1}:
            raise InputError(f'A class cannot be named "{new}": in a sheet, that means a mixture.')
        others = {spelling_key(name): name for name in self.labels.names if name != old}
        new = others.get(spelling_key(new), new)
        return replace(self, labels=self.labels.renamed(old, new), look=self.look.renamed(old, new))

    def name_for_new_class(self) -> str:
        """The truth's name for most of the selection, if that is free; else a numbered one."""
        if self.truth is not None and self.selection.any():
            names, truth = encode(self.truth)
            chosen = decode(names, truth[self.selection])
            name, votes = Counter(chosen).most_common(1)[0]
            if name and 2 * votes > len(chosen) and name not in self.labels.names:
                return name
        numbered = (f"Class {number}" for number in count(len(self.labels.names) + 1))
        return next(name for name in numbered if name not in self.labels.names)
