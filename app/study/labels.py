"""Known labels. Every change returns a new value, so undo is a matter of keeping the old one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np

from algorithms.arrays import UNKNOWN, Bools, Ints
from app.formats.dataset import Column


class Origin(IntEnum):
    """Where a label came from. Drawn ones flatter an error table, so it must know of them."""

    IMPORTED = 0
    DRAWN = 1
    PICKED = 2  # From the sample table or a search.


def natural_order(text: str) -> list[tuple[int, str]]:
    """A sort key under which "pop2" comes before "pop10"."""
    parts = re.split(r"(\d+)", text.casefold())
    return [(len(part) if part.isdecimal() else 0, part) for part in parts] + [(0, text)]


def encode(column: Iterable[str]) -> tuple[tuple[str, ...], Ints]:
    """A column's sorted values, and each sample's index into them."""
    values = list(column)
    names = tuple(sorted(set(values) - {""}, key=natural_order))
    code = {name: index for index, name in enumerate(names)} | {"": UNKNOWN}
    return names, np.array([code[value] for value in values], np.int64)


def decode(names: Iterable[str], codes: Ints) -> Column:
    by_code = [*names, ""]  # UNKNOWN is -1.
    return tuple(by_code[code] for code in codes.tolist())


@dataclass(frozen=True, eq=False)
class Labels:
    """Classes, which may be empty, and for each sample its class or UNKNOWN, and its Origin."""

    names: tuple[str, ...]
    y: Ints
    origin: Ints

    @classmethod
    def none(cls, n_samples: int) -> Self:
        return cls((), np.full(n_samples, UNKNOWN), np.zeros(n_samples, np.int64))

    @property
    def known(self) -> Bools:
        return np.asarray(self.y != UNKNOWN)

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.y[self.known], minlength=len(self.names))

    @property
    def column(self) -> Column:
        return decode(self.names, self.y)

    @property
    def any_drawn(self) -> bool:
        return bool((self.known & (self.origin == Origin.DRAWN)).any())

    def members(self, name: str) -> Bools:
        return np.asarray(self.y == self.names.index(name))

    def with_class(self, name: str) -> Self:
        return self if name in self.names else replace(self, names=(*self.names, name))

    def labelled(self, samples: Bools, name: str, origin: Origin) -> Self:
        names = self.with_class(name).names
        y = np.where(samples, names.index(name), self.y)
        return type(self)(names, y, np.where(samples, origin, self.origin))

    def with_column(self, column: Column, samples: Bools | bool = True) -> Self:
        """Take the labels that `column` has for `samples`. Other labels stay."""
        values, codes = encode(column)
        taken = samples & (codes != UNKNOWN)
        names = tuple(dict.fromkeys([*self.names, *decode(values, np.unique(codes[taken]))]))
        place = {name: index for index, name in enumerate(names)}
        recoded = np.array([*(place.get(value, UNKNOWN) for value in values), UNKNOWN])[codes]
        origin = np.where(taken, Origin.IMPORTED, self.origin)
        return type(self)(names, np.where(taken, recoded, self.y), origin)

    def unlabelled(self, samples: Bools) -> Self:
        return replace(self, y=np.where(samples, UNKNOWN, self.y))

    def without_class(self, name: str) -> Self:
        index = self.names.index(name)
        y = np.where(self.y == index, UNKNOWN, self.y - (self.y > index))
        return replace(self, names=self.names[:index] + self.names[index + 1 :], y=y)

    def renamed(self, old: str, new: str) -> Self:
        """Renaming to another class's name merges the two."""
        if new == old or new not in self.names:
            return replace(self, names=tuple(new if name == old else name for name in self.names))
        merged = np.where(self.members(old), self.names.index(new), self.y)
        return replace(self, y=merged).without_class(old)
