"""Tell a table's titles, its header and its rows of values apart."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from app.formats.reading import Ambiguous
from app.formats.tables.body import NoValues, is_remark, tidy
from app.formats.tables.cells import (
    IDS,
    PARTNERS,
    Heading,
    Holds,
    Row,
    heading_of,
    holds,
    shape_of,
    trimmed,
)
from app.formats.tables.table import Table

_COLUMNS_LOOKED_AT = 300
_NUMBERED = re.compile(r"#? ?\[\d+\]")  # bcftools query heads a column "[5]NA0017:GT".


@dataclass(frozen=True)
class Header:
    """
    Attributes
    ----------
    names : a heading for each column, all empty if the table has none
    further : other rows of headings, such as each sample's class
    first : the values start at this line
    value : whether they are numbers or calls
    """

    names: list[str]
    further: list[list[str]]
    first: int
    value: Holds


def find_header(table: Table, choice: str | None) -> Header:
    rows = [row for row in table.head if not is_remark(row[1])] or table.head
    later = [cells for _, cells in rows[len(rows) // 2 :]]
    width = Counter(map(len, later)).most_common(1)[0][0]
    value, places = _value_columns([cells for cells in later if len(cells) == width])
    if not places:
        raise NoValues(table.path.name)

    def kinds(cells: list[str]) -> Counter[Holds]:
        return Counter(holds(cells[place]) for place in places if place < len(cells))

    def n_names(cells: list[str]) -> int:
        count = kinds(cells)
        return count.total() - count[value] - count[Holds.NOTHING]

    def has_values(cells: list[str]) -> bool:
        return kinds(cells)[value] > max(n_names(cells), len(places) / 4)

    def is_full(cells: list[str]) -> bool:
        count = kinds(cells)
        filled = count.total() - count[Holds.NOTHING]
        return 2 * filled > len(places) or (len(cells) == width - 1 and all(cells))

    start = next((n for n, (_, cells) in enumerate(rows) if has_values(cells)), 0)
    earlier = [row for row in table.head if row[0] < rows[start][0]]
    # A title may hold separators, but seldom as many as a row.
    above = [r for r in earlier if is_full(r[1]) and len(r[1]) + 1 >= width >= len(trimmed(r[1]))]
    # Failing that, a header of the wrong width is a fault, and not one more title.
    above = (
        above
        or [
            row
            for row in earlier
            if not row[1][0].startswith("#") and n_names(row[1]) + _has_corner(row) > 1
        ][-1:]
    )
    if choice == "no":
        above = []
    elif _has_corner(rows[start]) and not any(map(_has_corner, above)):
        above.append(rows[start])
    elif not above:
        below = [cells for _, cells in rows[start + 1 :]]
        if choice == "yes" or _names_by_number(table, rows[start], below, places, width):
            above.append(rows[start])
    if not above:
        # Rows of gaps may come before the first value.
        gaps = (n for n, cells in rows[:start] if len(cells) == width and any(cells[1:]))
        line = rows[start][0] if choice == "no" else next(gaps, rows[start][0])
        return Header([""] * width, [], line, value)

    # Of several rows of headings, the one that names the columns has no name twice.
    def merit(row: Row) -> tuple[bool, bool, bool, int]:
        return _is_distinct(row[1], places), _has_corner(row), not is_remark(row[1]), row[0]

    chosen = max(above, key=merit)
    further = [row for row in above if row is not chosen and not is_remark(row[1])]
    last = max(row[0] for row in [chosen, *further])
    # Under the header, a row of numbers may be each sample's class or batch.
    for row in (row for row in rows if row[0] > last):
        if heading_of(row[1][0]) not in (Heading.CLASS, Heading.ABOUT_SAMPLE):
            break
        name = row[1][0]
        if (name.isupper() and name != "EWEIGHT") or (name.istitle() and name.lower() in PARTNERS):
            break  # It may be a gene, or a person.
        further.append(row)
        last = row[0]
    names = _aligned(table, chosen, later, width)
    others = [_aligned(table, row, later, width) for row in further]
    return Header(names, others, last + 1, value)


def are_serial(cells: Sequence[str], others: Iterable[str]) -> bool:
    """Whether numbers look like ids: whole and distinct, and rising or beside fractions."""
    if not all(cell.strip().isdecimal() and len(cell) < 20 for cell in cells):
        return False
    if len(set(cells)) < len(cells):
        return False
    rising = len(cells) > 4 and all(int(a) < int(b) for a, b in pairwise(cells))
    filled = [cell for cell in others if holds(cell) is not Holds.NOTHING]
    unlike = sum(not cell.strip().lstrip("-").isdecimal() for cell in filled) > 0.8 * len(filled)
    return rising or (unlike and len(cells) > 1)


def _value_columns(rows: list[list[str]]) -> tuple[Holds, list[int]]:
    """What the values are, and some of the columns that hold them."""
    columns = zip(*(row[:_COLUMNS_LOOKED_AT] for row in rows), strict=True)
    counts = [Counter(map(holds, column)) for column in columns]
    total = sum(counts[1:], Counter[Holds]())
    value = Holds.CALL if total[Holds.CALL] > total[Holds.NUMBER] else Holds.NUMBER
    places = [p for p, c in enumerate(counts) if 2 * c[value] > c.total() - c[Holds.NOTHING]]
    return value, [place for place in places if place]


def _has_corner(row: Row) -> bool:
    return any(cell and heading_of(cell) in IDS for cell in row[1][:2])


def _is_distinct(cells: list[str], places: list[int]) -> bool:
    names = [cells[place] for place in places if place < len(cells)]
    return len(set(names)) == len(names) and all(names)


def _names_by_number(
    table: Table, row: Row, below: list[list[str]], places: list[int], width: int
) -> bool:
    """Whether a first row of numbers is a header all the same."""
    line, cells = row
    if len(cells) == width - 1 or (not cells[0].strip() and any(c[0].strip() for c in below)):
        return True
    names = [cells[place] for place in places if place < len(cells)]
    if len(names) < 2 or len(set(names)) < len(names):
        return False
    if are_serial(names, (c[place] for c in below[:20] for place in places if place < len(c))):
        return True
    # Times or doses rise from column to column.
    doses = [float(name) for name in names if re.fullmatch(r"\d+(\.\d+)?", name)]
    rise = len(doses) == len(names) > 3 and doses == sorted(doses)
    could_name = rise or all(map(str.isdecimal, names))
    if not could_name or shape_of(cells[0]) in {shape_of(other[0]) for other in below}:
        return False
    raise Ambiguous(f"{table.where(line)} may hold names or values.", "header")


def _aligned(table: Table, row: Row, body: list[list[str]], width: int) -> list[str]:
    """R leaves out the heading of its row names, and some programs end each row with a tab."""
    line, names = row[0], [tidy(cell) for cell in trimmed(row[1])]
    if all(map(_NUMBERED.match, names)):
        names = [_NUMBERED.sub("", name) for name in names]
    names = [name.removesuffix(":GT").removesuffix(".GT") for name in names]
    used = max(len(trimmed(cells)) for cells in body if len(cells) == width)
    is_numbered = all(c[0].isdecimal() and holds(c[1]) is Holds.TEXT for c in body if c[1:])
    # A blank heading at the end may stand over the ids.
    ids_last = len(row[1]) == used and all(
        holds(c[0]) is not Holds.TEXT and holds(c[-1]) is Holds.TEXT for c in body
    )
    is_short = len(names) == used - 1 and not ids_last
    if is_short and names[0] and (is_numbered or heading_of(names[0]) not in IDS):
        names = ["", *names]
    if not used <= len(names) <= width and len(row[1]) != width:
        raise table.fault(
            line, f"the header has {len(names):,} cells, but the rows under it have {width:,}."
        )
    return (names + [""] * width)[: max(used, len(names))]
