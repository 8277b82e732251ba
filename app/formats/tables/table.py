"""A file as numbered rows of text cells, whether it is text or a workbook."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from algorithms.errors import InputError
from algorithms.work import Progress
from app.formats.gauge import Gauge
from app.formats.tables.cells import Row
from app.formats.tables.delimited import (
    FORMS,
    MOST_COMMENTS,
    choose_separator,
    first_lines,
    split_lines,
)
from app.formats.tables.limits import filled_rows, table_lines
from app.formats.tables.runs import Runs
from app.formats.tables.worksheets import data_worksheet
from app.formats.workbook import is_workbook, rows_of

_HEAD_ROWS = 200
_LEAST_HEAD_ROWS = 8
_HEAD_CELLS = 200_000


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
    with closing(table_lines(path, gauge)) as lines:
        start = first_lines(path, lines)
        runs = Runs(choose_separator(start))
        rows = split_lines(path, chain(start, lines), runs)
        yield replace(table_of(path, FORMS[runs.separator], rows, gauge), runs=runs)


def table_of(path: Path, form: str, rows: Iterable[Row], progress: Gauge) -> Table:
    filled = filled_rows(path, rows, progress)
    head: list[Row] = []
    counted = cells = 0
    for row in filled:
        head.append(row)
        cells += len(row[1])
        is_comment = row[1][0].startswith("#") and len(head) < MOST_COMMENTS
        counted += not is_comment or cells > _HEAD_CELLS
        if counted >= _HEAD_ROWS or (cells > _HEAD_CELLS and counted >= _LEAST_HEAD_ROWS):
            break
    if not head:
        raise InputError(f"{path.name} is empty.")
    return Table(path, form, head, chain(head, filled), progress)
