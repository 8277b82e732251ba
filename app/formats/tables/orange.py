"""Orange's tab files: three rows of headings, or one in which a prefix gives each role."""

import re
from collections import Counter
from itertools import pairwise

from app.formats.dataset import Dataset
from app.formats.reading import ReadOptions
from app.formats.tables.attributes import read_attributes
from app.formats.tables.body import numbers, tidy
from app.formats.tables.cells import Holds, holds, trimmed
from app.formats.tables.table import Table

_NUMERIC, _STRING = {"c", "continuous", "numeric"}, {"s", "string", "text"}
_TYPES = _NUMERIC | _STRING | {"d", "discrete", "categorical", "t", "time", ""}
_NOT_A_GENE = {"class", "c", "meta", "m", "weight", "w"}
_IGNORED = {"ignore", "i"}
_MOST_TITLES = 8
_PREFIXED = re.compile(r"(?=[cmiwCDST]{1,2}#)([cmiw]?)([CDST]?)([cmiw]?)#(.*)")


def is_orange(table: Table) -> bool:
    return _header_place(table) is not None


def read_orange(table: Table, options: ReadOptions) -> Dataset:
    first = (_header_place(table) or 0) + 1
    names = [
        tidy(cell) for cell in trimmed([table.take("its header") for _ in range(first)][-1][1])
    ]
    after = [cells for _, cells in table.head[first : first + 2]]
    if after and _are_types(after[0]):
        types = [cell.strip().lower() for cell in table.take("its types")[1]]
        # A row of flags that is wholly empty has been skipped.
        has_flags = len(after) > 1 and _are_flags(after[1])
        flags = [cell.lower() for cell in table.take("its flags")[1]] if has_flags else []
        first += 1 + has_flags
    else:
        parts = [m.groups() if (m := _PREFIXED.match(n)) else ("", "", "", n) for n in names]
        names, types = [part[3] for part in parts], [part[1].lower() for part in parts]
        flags = [part[0] or part[2] for part in parts]
    types, flags = ([*cells, *[""] * (len(names) - len(cells))] for cells in (types, flags))

    values: list[int] = []
    texts: list[int] = []
    for place in range(len(names)):
        words = set(flags[place].split())
        seen = Counter(holds(row[place]) for _, row in table.head[first:] if place < len(row))
        has_numbers = 2 * seen[Holds.NUMBER] >= seen.total() - seen[Holds.NOTHING]
        is_numeric = types[place] in _NUMERIC or (not types[place] and has_numbers)
        if not words & _IGNORED:
            (values if is_numeric and not words & _NOT_A_GENE else texts).append(place)
    strings = [place for place in texts if types[place] in _STRING | {""}]
    convert = numbers(table, values, options)
    return read_attributes(table, "Orange tab", table.rows, names, values, texts, strings, convert)


def _header_place(table: Table) -> int | None:
    rows = [cells for _, cells in table.head[:_MOST_TITLES]]
    for place, (cells, below) in enumerate(pairwise([*rows, []])):
        if _are_types(below) or any(map(_has_prefix, cells)):
            return place
        if any(holds(cell) is Holds.NUMBER for cell in cells[2:50]):
            break
    return None


def _has_prefix(cell: str) -> bool:
    """C#1 and T#2 are numbered samples."""
    return bool((match := _PREFIXED.match(cell)) and not match[4][:1].isdecimal())


def _are_types(cells: list[str]) -> bool:
    """A discrete column may list its values in place of a type."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    declared = sum(cell in _NUMERIC for cell in filled)
    # One "c" for each marker could be a row of genotypes, which would have an id.
    return 2 * declared >= len(filled) > 1 and (filled[0] in _TYPES or " " in filled[0])


def _are_flags(cells: list[str]) -> bool:
    return not any(holds(cell) is Holds.NUMBER or cell.strip() == "?" for cell in cells)
