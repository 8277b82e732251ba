"""A file as numbered rows of text cells, whether it is text or a workbook."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from algorithms.errors import InputError
from algorithms.work import Progress
from app.formats.gauge import Gauge
from app.formats.tables.cells import Holds, holds
from app.formats.tables.runs import Runs
from app.formats.tables.worksheets import data_worksheet
from app.formats.text import open_lines
from app.formats.workbook import is_workbook, rows_of

# A line's number in the file, and its cells.
Row = tuple[int, list[str]]

MOST_LINES = 5_000_000
MOST_COLUMNS = 1_000_000
MOST_CELLS = 500_000_000
MOST_TEXT = 8_000_000_000

_FORMS = {
    "\t": "tab-separated text",
    ";": "CSV with semicolons",
    ",": "CSV",
    "|": "text with bars",
    " ": "space-separated text",
}
_HEAD_ROWS = 200
_LEAST_HEAD_ROWS = 8
_HEAD_CELLS = 200_000
_HEAD_LETTERS = 1_000_000
_MOST_COMMENTS = 20_000
# Excel's hint, and GEO's first line, where the table is too far down to look at.
_DECLARED = re.compile(r'"?(?:sep=|!(?:Series|Sample)_\w+"?)([\t,;|])')


@dataclass(frozen=True)
class Table:
    """`rows` gives each row that holds anything, once. `head` previews the first of them."""

    path: Path
    form: str
    head: list[Row]
    rows: Iterator[Row]
    progress: Gauge
    runs: Runs = field(default_factory=Runs)

    @property
    def separator(self) -> str:
        """Empty unless the file is delimited text."""
        return self.runs.separator

    @property
    def corner(self) -> str:
        return self.head[0][1][0].strip()

    def take(self, what: str) -> Row:
        """The next row, which a format requires."""
        if (row := next(self.rows, None)) is None:
            raise InputError(f"{self.path.name} is truncated: it ends before {what}.")
        return row

    def where(self, line: int) -> str:
        return f"{self.path.name}, {'row' if is_workbook(self.path) else 'line'} {line}"

    def fault(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.where(line)}: {cause}")


@contextmanager
def open_table(path: Path, worksheet: str | None, progress: Progress) -> Iterator[Table]:
    gauge = Gauge(progress)
    if is_workbook(path):
        name, sheet = data_worksheet(path, worksheet, gauge)
        yield table_of(path, f'the worksheet "{name}"', enumerate(rows_of(sheet, gauge), 1), gauge)
        return
    with table_lines(path, gauge) as lines:
        start = _first_lines(path, lines)
        runs = Runs(_choose_separator(start))
        rows = split_lines(path, chain(start, lines), runs)
        yield replace(table_of(path, _FORMS[runs.separator], rows, gauge), runs=runs)


@contextmanager
def table_lines(path: Path, progress: Gauge) -> Iterator[Iterator[str]]:
    def within_limit(lines: Iterator[str]) -> Iterator[str]:
        size = 0
        for line in lines:
            size += len(line)
            if progress.forecast(size, MOST_TEXT) > MOST_TEXT:
                raise InputError(f"{path.name} is too large: the limit is 8 GB, once unpacked.")
            yield line

    with open_lines(path, progress) as lines:
        yield within_limit(lines)


def table_of(path: Path, form: str, rows: Iterable[Row], progress: Gauge) -> Table:
    filled = _filled(path, rows, progress)
    head: list[Row] = []
    counted = cells = 0
    for row in filled:
        head.append(row)
        cells += len(row[1])
        is_comment = row[1][0].startswith("#") and len(head) < _MOST_COMMENTS
        counted += not is_comment or cells > _HEAD_CELLS
        if counted >= _HEAD_ROWS or (cells > _HEAD_CELLS and counted >= _LEAST_HEAD_ROWS):
            break
    if not head:
        raise InputError(f"{path.name} is empty.")
    return Table(path, form, head, chain(head, filled), progress)


def split_lines(path: Path, lines: Iterable[str], runs: Runs) -> Iterator[Row]:
    separator, line, width = runs.separator, 1, 0
    if separator == " ":
        lines = (text.replace("\t", " ").strip() + "\n" for text in lines)
    remaining = iter(lines)
    try:
        for text in remaining:
            if cells := runs.split(text):
                yield line, cells
                line += 1
                continue
            reader = csv.reader(
                chain([text], remaining), delimiter=separator, skipinitialspace=True
            )
            # Between tabs, programs quote nothing, so a description may start with a lone quote.
            is_whole = separator == "\t" and text.count("\t") == width - 1
            if is_whole and text.count('"') % 2 and '"' not in text.rpartition("\t")[2]:
                yield line, text.rstrip("\n").split("\t")
                line += 1
                continue
            cells = next(reader)
            width = len(cells)
            # A cell may hold line breaks, but not whole rows.
            if reader.line_num > 1 and any(
                "\n" in cell and cell.count(separator) >= max(len(cells) - 1, 1) for cell in cells
            ):
                raise csv.Error
            yield line, cells
            line += reader.line_num
    except csv.Error:
        raise InputError(
            f"{path.name}, line {line}: a quote is not closed, or this is not a table."
        ) from None


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells with which spreadsheets pad a row."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def check_cells(path: Path, cells: int, progress: Gauge) -> None:
    if progress.forecast(cells, MOST_CELLS) > MOST_CELLS:
        raise InputError(
            f"{path.name} is too large: the limit for a table is {MOST_CELLS:,} cells. "
            "Keep fewer genes, or give genotypes as PLINK or VCF files."
        )


def _filled(path: Path, rows: Iterable[Row], progress: Gauge) -> Iterator[Row]:
    cells = 0
    for count, row in enumerate(rows):
        cells += len(row[1])
        if count % 64 == 0:
            check_cells(path, cells, progress)
            if progress.forecast(count, MOST_LINES) > MOST_LINES:
                raise InputError(f"{path.name} is too long: the limit is {MOST_LINES:,} lines.")
        if any(map(str.strip, row[1])):
            yield row


def _first_lines(path: Path, lines: Iterator[str]) -> list[str]:
    start: list[str] = []
    counted = size = 0
    for line in lines:
        if len(line) > MOST_COLUMNS and max(map(line.count, _FORMS)) >= MOST_COLUMNS:
            raise InputError(f"{path.name} is too wide: the limit is {MOST_COLUMNS:,} columns.")
        start.append(line)
        counted += bool(line.strip(",;\t \n")) and not line.startswith("#")
        size += len(line)
        is_enough = counted >= 60 or (size > _HEAD_LETTERS and counted >= 3)
        if is_enough or len(start) > _MOST_COMMENTS or size > 20 * _HEAD_LETTERS:
            break
    return start


def _choose_separator(lines: list[str]) -> str:
    """The one that gives rows of even width, and then the most values."""
    first = next((line for line in lines if line.strip()), "")
    if declared := _DECLARED.match(first):
        return declared[1]
    if first.startswith("^"):
        return "\t"
    if first.lstrip().startswith("#eigvals") and not set(first) & set(",;"):
        return " "
    body = [line for line in lines if line.strip(",;\t \n") and not line.startswith("#")]
    if not body:
        return ","
    body = body[len(body) // 3 :]

    def merit(separator: str) -> tuple[bool, float, bool]:
        try:
            rows = [cells for _, cells in split_lines(Path(), body, Runs(separator))]
        except InputError:
            rows = [line.split(separator) for line in body]
        width, even = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
        sampled = [cell for row in rows[-10:] for cell in row[-100:]]
        values = sum(holds(cell) in (Holds.NUMBER, Holds.CALL) for cell in sampled)
        values_in_all = values * max(1, width / 100)
        # Spaces also part whatever tabs do, and the words of descriptions. Tabs part only cells.
        worth = values_in_all / (2.5 if separator == " " else 1)
        is_even = width > 1 and values > 0 and 2 * even > len(rows)
        if separator == "\t" and is_even and not re.search(r"[,;]\t", body[-1]):
            worth = math.inf
        return is_even, worth * (width > 1), width > 1

    return max(_FORMS, key=merit)
