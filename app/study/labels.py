"""Known labels. Every change returns a new value, so undo is a matter of keeping the old one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np

from algorithms.arrays import UNKNOWN, Bools, Floats, Ints
from algorithms.errors import InputError
from app.formats.dataset import Column, some_of
from app.formats.missing import UNKNOWN_MARKS
from app.formats.mixture import format_label, main_class, parse_label, without_whole_weights
from app.formats.sorting import natural_order
from app.formats.spelling import spelling_key

MOST_CLASSES = 500


class Origin(IntEnum):
    """Where a label came from. Drawn ones flatter an error table, so it must know of them."""

    IMPORTED = 0
    DRAWN = 1
    PICKED = 2  # From the sample table or a search.


def encode(column: Column) -> tuple[tuple[str, ...], Ints]:
    """A column's sorted classes, and each sample's index. A mixture counts as its main class."""
    column = without_whole_weights(column)
    main = {value: main_class(value) for value in set(column)}
    names = tuple(sorted(set(main.values()) - {""}, key=natural_order))
    code = {name: index for index, name in enumerate(names)} | {"": UNKNOWN}
    return names, np.array([code[main[value]] for value in column], np.int64)


def decode(names: Iterable[str], codes: Ints) -> Column:
    by_code = [*names, ""]  # UNKNOWN is -1.
    return tuple(by_code[code] for code in codes.tolist())


@dataclass(frozen=True, eq=False)
class Labels:
    """Classes, which may be empty; each sample's weights over them, (n, classes); its Origin."""

    names: tuple[str, ...]
    weights: Floats
    origin: Ints

    @classmethod
    def none(cls, n_samples: int) -> Self:
        return cls((), np.zeros((n_samples, 0)), np.zeros(n_samples, np.int64))

    @classmethod
    def of(cls, column: Column) -> Self:
        return cls.none(len(column)).with_column(column)

    @cached_property
    def y(self) -> Ints:
        """Each sample's main class, or UNKNOWN."""
        return np.asarray(np.pad(self.weights, ((0, 0), (1, 0))).argmax(axis=1) + UNKNOWN)

    @cached_property
    def column(self) -> Column:
        texts = list(decode(self.names, self.y))
        for sample in np.flatnonzero(np.count_nonzero(self.weights, axis=1) > 1):
            row = self.weights[sample]
            parts = sorted(np.flatnonzero(row), key=lambda index: -row[index])
            texts[sample] = format_label({self.names[index]: row[index] for index in parts})
        return tuple(texts)

    @property
    def known(self) -> Bools:
        return np.asarray(self.y != UNKNOWN)

    @property
    def sizes(self) -> Ints:
        """The samples that have any weight in each class."""
        return np.asarray(np.count_nonzero(self.weights, axis=0))

    @property
    def any_drawn(self) -> bool:
        return bool((self.known & (self.origin == Origin.DRAWN)).any())

    def members(self, name: str) -> Bools:
        return self.weights[:, self.names.index(name)] > 0

    def labelled(self, samples: Bools, weights: Mapping[str, float], origin: Origin) -> Self:
        return self._with([(np.flatnonzero(samples).tolist(), weights)], origin)

    def with_column(self, column: Column, samples: Bools | bool = True) -> Self:
        """Take the labels that `column` has for `samples`. Other labels stay."""
        column = without_whole_weights(column)
        by_value: dict[str, list[int]] = {}
        for sample in np.flatnonzero(
            np.array([bool(value) for value in column]) & samples
        ).tolist():
            by_value.setdefault(column[sample], []).append(sample)
        groups = [
            (by_value[text], parse_label(text)) for text in sorted(by_value, key=natural_order)
        ]
        return self._with(groups, Origin.IMPORTED)

    def unlabelled(self, samples: Bools) -> Self:
        return replace(self, weights=self.weights * ~samples[:, None])

    def with_more_samples(self, count: int) -> Self:
        weights, origin = (
            np.pad(self.weights, ((0, count), (0, 0))),
            np.pad(self.origin, (0, count)),
        )
        return replace(self, weights=weights, origin=origin)

    def without_class(self, name: str) -> Self:
        """A mixed sample keeps its other classes."""
        weights = np.delete(self.weights, self.names.index(name), axis=1)
        totals = weights.sum(axis=1, keepdims=True)
        names = tuple(other for other in self.names if other != name)
        return replace(self, names=names, weights=weights / np.where(totals > 0, totals, 1))

    def renamed(self, old: str, new: str) -> Self:
        """Renaming to another class's name merges the two."""
        if new == old or new not in self.names:
            return replace(self, names=tuple(new if name == old else name for name in self.names))
        weights = self.weights.copy()
        weights[:, self.names.index(new)] += weights[:, self.names.index(old)]
        return replace(self, weights=weights).without_class(old)

    def _with(
        self, groups: Sequence[tuple[list[int], Mapping[str, float]]], origin: Origin
    ) -> Self:
        spelt = {spelling_key(name): name for name in self.names}
        for name in sorted({name for _, given in groups for name in given}, key=natural_order):
            spelt.setdefault(spelling_key(name), name)
        _check_names(list(spelt.values())[len(self.names) :])
        if len(spelt) > MOST_CLASSES:
            raise InputError(
                f"That would make {len(spelt):,} classes, and the limit is {MOST_CLASSES}. "
                "Is it the right column?"
            )
        place = {key: index for index, key in enumerate(spelt)}
        weights = np.pad(self.weights, ((0, 0), (0, len(spelt) - len(self.names))))
        origins = self.origin.copy()
        for samples, given in groups:
            weights[samples], origins[samples] = 0, origin
            for name, weight in given.items():
                weights[samples, place[spelling_key(name)]] += weight
        return type(self)(tuple(spelt.values()), weights, origins)


def _check_names(names: list[str]) -> None:
    if unknown := UNKNOWN_MARKS.intersection(names):
        raise InputError(f'A class cannot be named "{min(unknown)}": that means unknown.')
    for name in names:
        if len(re.findall(r"=\s*-?[\d.]", name)) > 1:
            raise InputError(f'"{name}" is not a mixture. Write it like Coast=0.25; Isle=0.75.')
    fractions = [name for name in names if re.fullmatch(r"0?[.,]\d+", name)]
    if len(fractions) > 1 and 2 * len(fractions) >= len(names):
        raise InputError(
            f"The labels are fractions ({some_of(fractions, 3)}), not classes. Columns of "
            "ancestry must stand side by side, and sum to 1 or 100."
        )
