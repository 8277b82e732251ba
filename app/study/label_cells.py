"""The labels in a column of text. A column is parsed once, as 100,000 mixtures take seconds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from typing import Self

import numpy as np

from algorithms.arrays import UNKNOWN, Bools, Floats, Ints
from app.formats.dataset import Column
from app.formats.mixture import parse_label, without_whole_weights
from app.formats.sorting import natural_order


@dataclass(frozen=True, eq=False)
class Given:
    """Some distinct labels. `codes`, by sample, number them, or are UNKNOWN.

    Label `labels[i]` gives `weights[i]` to the class `names[classes[i]]`. The names are sorted.
    """

    codes: Ints
    names: tuple[str, ...]
    labels: Ints
    classes: Ints
    weights: Floats

    @classmethod
    def of(cls, labels: Sequence[Mapping[str, float]], codes: Ints) -> Self:
        named = [name for label in labels for name in label]
        names = tuple(sorted(set(named), key=natural_order))
        numbers = np.repeat(np.arange(len(labels)), np.fromiter(map(len, labels), np.int64))
        classes = look_up({name: index for index, name in enumerate(names)}, named)
        weights = np.array([weight for label in labels for weight in label.values()], float)
        return cls(codes, names, numbers, classes, weights)

    @property
    def count(self) -> int:
        return int(self.labels.max(initial=-1)) + 1

    def main_classes(self) -> tuple[tuple[str, ...], Ints]:
        """Those that some sample has most weight in, and each sample's index."""
        order = np.lexsort((self.classes, -self.weights, self.labels))
        main = self.classes[order[np.searchsorted(self.labels, np.arange(self.count))]]
        named, codes = _renumbered(np.append(main, UNKNOWN)[self.codes], len(self.names))
        return tuple(compress(self.names, named)), codes

    def only(self, samples: Bools | bool) -> Self:
        """Without the other samples, nor the labels and classes that only they have."""
        in_use, codes = _renumbered(np.where(samples, self.codes, UNKNOWN), self.count)
        parts = in_use[self.labels]
        named, classes = _renumbered(self.classes[parts], len(self.names))
        names = tuple(compress(self.names, named))
        labels = _renumbered(self.labels[parts], self.count)[1]
        return type(self)(codes, names, labels, classes, self.weights[parts])


@lru_cache(4)
def given_in(column: Column) -> Given:
    column = without_whole_weights(column)
    place = {text: index for index, text in enumerate(filter(None, dict.fromkeys(column)))}
    return Given.of(list(map(parse_label, place)), look_up(place | {"": UNKNOWN}, column))


def look_up(codes: Mapping[str, int], column: Sequence[str]) -> Ints:
    return np.fromiter(map(codes.__getitem__, column), np.int64, len(column))


def _renumbered(codes: Ints, count: int) -> tuple[Bools, Ints]:
    """Which of `count` codes are in use, and the codes with the gaps closed. UNKNOWN stays."""
    in_use = np.bincount(codes - UNKNOWN, minlength=count + 1)[1:] > 0
    return in_use, np.append(in_use.cumsum() - 1, UNKNOWN)[codes]
