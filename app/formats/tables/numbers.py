"""Cells to numbers, in the notation that a table uses."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np

from algorithms.arrays import Floats
from app.formats.missing import NO_VALUE
from app.formats.reading import Ambiguous
from app.formats.tables.cells import Holds, holds
from app.formats.tables.table import Table

_AS_NAN = dict.fromkeys(NO_VALUE, "nan")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(\{other}\d+)?")
    for mark, other in (",.", ".,")
}
# Where decimals drop their last zeros, one in ten has fewer than three.
_TOO_MANY_FOR_CHANCE = 30
_TIDY = str.maketrans("−", "-", " '\xa0\u202f")


class BadCell(Exception):
    def __init__(self, place: int, expected: str) -> None:
        self.place, self.expected = place, expected


def _uses_decimal_comma(table: Table, cells: Iterable[str]) -> bool:
    """Either mark may also group thousands, so look for a number in which it cannot."""
    numbers = {cell.strip().translate(_TIDY) for cell in set(cells) if holds(cell) is Holds.NUMBER}
    marked = {mark: [cell for cell in numbers if mark in cell] for mark in ",."}
    for mark, other in (".,", ",."):
        if any(c.count(mark) == 1 and not _GROUPED[mark].fullmatch(c) for c in marked[mark]):
            return mark == ","
        if any(cell.count(other) > 1 for cell in marked[other]):
            return mark == ","
    # What is left looks like 1,234 or 1.234. Whole numbers beside it suggest counts.
    whole = numbers.difference(*marked.values(), {"0"})
    if marked[","] and whole and table.separator == ",":
        return False
    are_telling = len(marked["."]) >= _TOO_MANY_FOR_CHANCE or len(whole) > len(marked["."]) > 0
    if whole and (marked[","] or (are_telling and table.separator in (";", "\t"))):
        example = min(marked[","] or marked["."])
        cause = f"In {table.path.name}, {example} may have decimals or thousands."
        raise Ambiguous(cause, "decimal")
    return bool(marked[","]) or (not marked["."] and table.separator == ";")


@dataclass
class Numbers:
    """Converts text in one notation. Missing cells become NaN.

    Attributes
    ----------
    decide : tells the notation from the first cells that have a mark, if none has had one yet
    """

    decimal_comma: bool = False
    decide: Callable[[list[str]], bool] | None = None

    @classmethod
    def of_table(cls, table: Table, first: list[str], choice: str | None) -> Self:
        if choice:
            return cls(choice == "comma")
        numbers = cls(decide=lambda cells: _uses_decimal_comma(table, [*first, *cells]))
        numbers._learn(first)
        return numbers

    def _learn(self, cells: list[str]) -> None:
        if self.decide and _has_mark("\n".join(cells), ""):
            self.decimal_comma, self.decide = self.decide(cells), None

    def __call__(self, cells: list[str]) -> Floats:
        self._learn(cells)
        with suppress(ValueError):
            if not self.decimal_comma:
                return _plain(cells)
            joined = "\n".join(cells)
            if "." not in joined and joined.count("\n") == len(cells) - 1:
                return _plain(joined.replace(",", ".").split("\n"))
        return np.array([_typed(cell, n, self.decimal_comma) for n, cell in enumerate(cells)])

    def of_runs(self, runs: list[str], separator: str) -> Floats | None:
        """A row for each run, or None unless every cell is a plain number or a common gap."""
        text = separator + f"{separator}\n{separator}".join(runs) + separator
        if self.decide and _has_mark(text, separator):
            return None
        if self.decimal_comma:
            if "." in text or separator == ",":
                return None
            text = text.replace(",", ".")
        if "N" in text or "n" in text:
            text = text.replace("NA", "nan").replace("null", "nan")
        while 2 * separator in text:
            text = text.replace(2 * separator, f"{separator}nan{separator}")
        with suppress(ValueError):
            lines = [line[1:-1] for line in text.split("\n")]
            return np.loadtxt(lines, delimiter=separator, comments=None, ndmin=2)
        return None


def _has_mark(text: str, separator: str) -> bool:
    return any(m != separator and m in text and re.search(rf"\{m}\d", text) for m in ".,")


def _plain(cells: list[str]) -> Floats:
    try:
        return np.fromiter(map(float, cells), float, len(cells))
    except ValueError:
        return np.fromiter(map(float, map(_AS_NAN.get, cells, cells)), float, len(cells))


def _typed(cell: str, place: int, decimal_comma: bool) -> float:
    """A number as people type it, or as a spreadsheet shows it."""
    if holds(cell) is Holds.NOTHING or cell.strip() in ("N", "NN", "NC"):  # No call.
        return np.nan
    text = cell.strip().translate(_TIDY)
    decimal, grouping = ",." if decimal_comma else ".,"
    if _GROUPED[grouping].fullmatch(text):
        text = text.replace(grouping, "")
    is_number = holds(cell) is Holds.NUMBER
    if is_number and grouping not in text:
        with suppress(ValueError):
            return float(text.replace(decimal, "."))
    mark = f" with a decimal {'comma' if decimal_comma else 'point'} (see --decimal)"
    raise BadCell(place, "a number" + mark * (is_number and grouping in text))
