"""Known labels. Every change returns a new value, so undo is a matter of keeping the old one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import UNKNOWN, Bools, Floats, Ints
from algorithms.errors import InputError
from app.formats.dataset import Column
from app.formats.missing import UNKNOWN_MARKS
from app.formats.mixture import format_label
from app.formats.spelling import spelling_key
from app.formats.wording import some_of
from app.study.label_cells import Given, given_in, look_up

MOST_CLASSES = 500
_FIRST_MIXTURE = UNKNOWN - 1


class Origin(IntEnum):
    """Where a label came from. Drawn ones flatter an error table, so it must know of them."""

    IMPORTED = 0
    DRAWN = 1
    PICKED = 2  # From the sample table or a search.


@lru_cache(8)  # Each redraw and each score asks again.
def encode(column: Column) -> tuple[tuple[str, ...], Ints]:
    """A column's sorted classes, and each sample's index. A mixture counts as its main class."""
    names, codes = given_in(column).main_classes()
    codes.flags.writeable = False
    return names, codes


def decode(names: Iterable[str], codes: Ints) -> Column:
    return tuple(np.array([*names, ""], object)[codes].tolist())  # UNKNOWN is -1.


@dataclass(frozen=True, eq=False)
class Mixtures:
    """Rows of `weights` over `names`, which are the first classes of the labels that use them."""

    names: tuple[str, ...]
    weights: Floats
    _texts: dict[int, str] = field(default_factory=dict, init=False)

    @cached_property
    def main(self) -> Ints:
        return _main_classes(self.weights)

    def text(self, row: int) -> str:
        if row not in self._texts:
            parts = zip(self.names, self.weights[row].tolist(), strict=True)
            ordered = sorted((part for part in parts if part[1]), key=lambda part: -part[1])
            self._texts[row] = format_label(dict(ordered))
        return self._texts[row]


@dataclass(frozen=True, eq=False)
class _Texts(Sequence[str]):
    """The label that each code stands for. That of a mixture is written when it is asked for."""

    names: tuple[str, ...]
    mixtures: Mixtures

    def __len__(self) -> int:
        return len(self.names) + len(self.mixtures.weights) + 1

    def __getitem__(self, code: int) -> str:  # type: ignore[override]
        place = range(len(self))[code]
        if place < len(self.names):
            return self.names[place]
        code = place - len(self)
        return "" if code == UNKNOWN else self.mixtures.text(_FIRST_MIXTURE - code)


@dataclass(frozen=True, eq=False)
class Labels:
    """Classes, which may be empty; and each sample's code and Origin.

    A code is a class, or UNKNOWN, or counts down from there through the `mixtures`. The undo
    history keeps hundreds of these values, so each holds about two bytes a sample, shares its
    mixtures with the last one, and keeps nothing that is derived.
    """

    names: tuple[str, ...]
    codes: NDArray[np.signedinteger[Any]]
    origin: NDArray[np.integer[Any]]
    mixtures: Mixtures

    def __post_init__(self) -> None:
        smallest = np.min_scalar_type(-1 - max(len(self.names), len(self.mixtures.weights)))
        object.__setattr__(self, "codes", self.codes.astype(smallest, copy=False))
        object.__setattr__(self, "origin", self.origin.astype(np.uint8, copy=False))

    @classmethod
    def none(cls, n_samples: int) -> Self:
        return cls.from_weights((), np.zeros((n_samples, 0)), np.zeros(n_samples, np.int64))

    @classmethod
    def of(cls, column: Column) -> Self:
        return cls.none(len(column)).with_column(column)

    @classmethod
    def from_weights(cls, names: tuple[str, ...], weights: Floats, origin: Ints) -> Self:
        codes, mixed = _as_codes(weights, 0)
        return cls(names, codes, origin, Mixtures(names, mixed))

    @property
    def weights(self) -> Floats:
        """(n, classes), made anew each time."""
        return self.weights_of(slice(None))

    def weights_of(self, samples: Bools | Ints | slice) -> Floats:
        return self._rows(self.codes[samples])

    @property
    def y(self) -> Ints:
        """Each sample's main class, or UNKNOWN."""
        by_code = np.r_[: len(self.names), self.mixtures.main[::-1], UNKNOWN]
        return np.asarray(by_code[self.codes])

    @property
    def texts(self) -> Sequence[str]:
        return _Texts(self.names, self.mixtures)

    @property
    def column(self) -> Column:
        return tuple(np.array(list(self.texts), object)[self.codes].tolist())

    @property
    def known(self) -> Bools:
        return np.asarray(self.codes != UNKNOWN)

    @property
    def sizes(self) -> Ints:
        """The samples that have any weight in each class."""
        sizes = np.bincount(self.codes[self.codes > UNKNOWN], minlength=len(self.names))
        in_use = (self.mixtures.weights > 0)[_FIRST_MIXTURE - self.codes[self.codes < UNKNOWN]]
        sizes[: in_use.shape[1]] += in_use.sum(axis=0)
        return sizes

    @property
    def any_drawn(self) -> bool:
        return bool((self.known & (self.origin == Origin.DRAWN)).any())

    def members(self, name: str) -> Bools:
        by_code = self._rows(self._every_code)[:, self.names.index(name)] > 0
        return np.asarray(by_code[self.codes])

    def labelled(self, samples: Bools, weights: Mapping[str, float], origin: Origin) -> Self:
        return self._with(Given.of([weights], np.where(samples, 0, UNKNOWN)), origin)

    def with_column(self, column: Column, samples: Bools | bool = True) -> Self:
        """Take the labels that `column` has for `samples`. Other labels stay."""
        return self._with(given_in(column).only(samples), Origin.IMPORTED)

    def unlabelled(self, samples: Bools) -> Self:
        return replace(self, codes=np.where(samples, UNKNOWN, self.codes))

    def with_more_samples(self, count: int) -> Self:
        codes = np.pad(self.codes, (0, count), constant_values=UNKNOWN)
        return replace(self, codes=codes, origin=np.pad(self.origin, (0, count)))

    def without_class(self, name: str) -> Self:
        """A mixed sample keeps its other classes."""
        return self._dropping(name, self._rows(self._every_code))

    def renamed(self, old: str, new: str) -> Self:
        """Renaming to another class's name merges the two."""
        if new == old or new not in self.names:
            names = tuple(new if name == old else name for name in self.names)
            mixtures = replace(self.mixtures, names=names[: len(self.mixtures.names)])
            return replace(self, names=names, mixtures=mixtures)
        rows = self._rows(self._every_code)
        rows[:, self.names.index(new)] += rows[:, self.names.index(old)]
        return self._dropping(old, rows)

    @property
    def _every_code(self) -> Ints:
        """In the order in which codes index an array."""
        return np.asarray(np.r_[: len(self.names), UNKNOWN - len(self.mixtures.weights) : 0])

    def _rows(self, codes: NDArray[np.signedinteger[Any]]) -> Floats:
        rows, pure, mixed = np.zeros((len(codes), len(self.names))), codes >= 0, codes < UNKNOWN
        rows[pure, codes[pure]] = 1
        weights = self.mixtures.weights
        rows[mixed, : weights.shape[1]] = weights[_FIRST_MIXTURE - codes[mixed]]
        return rows

    def _dropping(self, name: str, rows: Floats) -> Self:
        """`rows` are the weights that each code is to have."""
        rows = np.delete(rows, self.names.index(name), axis=1)
        totals = rows.sum(axis=1, keepdims=True)
        codes, mixed = _as_codes(rows / np.where(totals > 0, totals, 1), 0)
        names = tuple(other for other in self.names if other != name)
        return type(self)(names, codes[self.codes], self.origin, Mixtures(names, mixed))

    def _with(self, given: Given, origin: Origin) -> Self:
        keys = list(map(spelling_key, given.names))
        spelt = {spelling_key(name): name for name in self.names}
        for key, name in zip(keys, given.names, strict=True):
            spelt.setdefault(key, name)
        names = tuple(spelt.values())
        _check_names(list(names[len(self.names) :]))
        if len(names) > MOST_CLASSES:
            raise InputError(
                f"That would make {len(names):,} classes, and the limit is {MOST_CLASSES}. "
                "Is it the right column?"
            )
        place = {key: index for index, key in enumerate(spelt)}
        rows = np.zeros((given.count, len(names)))
        np.add.at(rows, (given.labels, look_up(place, keys)[given.classes]), given.weights)
        mixtures, changed = self.mixtures, given.codes != UNKNOWN
        codes, mixed = _as_codes(rows, len(mixtures.weights))
        if len(mixed):
            old = np.pad(mixtures.weights, ((0, 0), (0, len(names) - len(mixtures.names))))
            mixtures = Mixtures(names, np.vstack([old, mixed]))
        codes = np.where(changed, np.append(codes, UNKNOWN)[given.codes], self.codes)
        return type(self)(names, codes, np.where(changed, origin, self.origin), mixtures)


def _main_classes(weights: Floats) -> Ints:
    return np.asarray(np.pad(weights, ((0, 0), (1, 0))).argmax(axis=1) + UNKNOWN)


def _as_codes(weights: Floats, earlier: int) -> tuple[Ints, Floats]:
    """A code for each row, and the rows that are mixtures, which follow `earlier` ones."""
    codes, mixed = _main_classes(weights), np.count_nonzero(weights, axis=1) > 1
    codes[mixed] = _FIRST_MIXTURE - earlier - np.arange(mixed.sum())
    return codes, weights[mixed]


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
