"""The columns of the sample table, and the order of its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from algorithms.arrays import UNKNOWN, Bools, Floats, Ints
from algorithms.work import Progress
from app.formats.sorting import natural_order
from app.study.label_cells import look_up
from app.study.labels import Labels

_MOST_MEASURED = 2000


@dataclass(frozen=True, eq=False)
class Cells(Sequence[str]):
    """`codes`, by sample, index `texts`. So a new result costs no string for each sample."""

    texts: Sequence[str]
    codes: Ints

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        return cls(texts, np.arange(len(texts)))

    @classmethod
    def named(cls, names: Sequence[str], codes: Ints) -> Self:
        return cls((*names, ""), codes)  # UNKNOWN is -1.

    @classmethod
    def known(cls, labels: Labels) -> Self:
        return cls(labels.texts, labels.codes.astype(np.int64))

    @classmethod
    def percent(cls, shares: Floats, decimals: int) -> Self:
        steps = 100 * 10**decimals
        codes = np.where(np.isnan(shares), UNKNOWN, np.rint(shares.clip(0, 1) * steps))
        texts = [f"{step / steps:.{decimals}%}" for step in range(steps + 1)]
        return cls.named(texts, codes.astype(np.int64))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, sample: int) -> str:  # type: ignore[override]
        return self.texts[int(self.codes[sample])]

    @cached_property
    def longest(self) -> str:
        """Of the texts in use. Thousands of them are only sampled."""
        in_use = np.zeros(len(self.texts), bool)
        in_use[self.codes] = True
        used = np.flatnonzero(in_use)
        some = used[:: -1 - len(used) // _MOST_MEASURED]
        return max(map(self.texts.__getitem__, some.tolist()), key=len)

    @cached_property
    def ranks(self) -> Ints:
        """By sample. Numbers sort as numbers, and empty cells come last."""
        values = [text for text in dict.fromkeys(self.texts) if text]
        try:
            keys = np.array([float(value.removesuffix("%")) for value in values])
        except ValueError:
            keys = np.array([_flat(natural_order(value)) for value in values], "T")
        ordered = [*(values[place] for place in keys.argsort(kind="stable").tolist()), ""]
        return look_up({value: rank for rank, value in enumerate(ordered)}, self.texts)[self.codes]

    def holding(self, folded: str) -> Bools:
        return np.array([folded in text.casefold() for text in self.texts])[self.codes]


def arrange(
    columns: Sequence[Cells],
    listed: Bools,
    folded: str,
    sort: tuple[Cells, bool] | None,
    progress: Progress,
) -> Ints:
    """The `listed` samples that hold the text anywhere, sorted by a column, downwards or not."""
    if folded:
        found = np.zeros_like(listed)
        for column in columns:
            progress("", None)
            found |= column.holding(folded)
        listed = listed & found
    rows = np.flatnonzero(listed)
    if sort is None:
        return rows
    column, descending = sort
    return rows[np.argsort(column.ranks[rows] * (-1 if descending else 1), kind="stable")]


def _flat(key: list[tuple[int, str]]) -> str:
    """A text that sorts as the key does. Python would hold the GIL while it sorted the keys."""
    return "".join([f"{chr(1 + size)}{part}\x01" for size, part in key])
