"""Read the rows of values, a block at a time, within the limits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats
from algorithms.errors import InputError
from algorithms.work import spans
from app.formats.formulas import unguard
from app.formats.memory import check_memory
from app.formats.reading import ReadOptions
from app.formats.tables.cells import Holds, Row, holds, trimmed
from app.formats.tables.limits import check_cells
from app.formats.tables.numbers import BadCell, Numbers
from app.formats.tables.runs import Run
from app.formats.tables.table import Table
from app.formats.wording import some_of

Block = NDArray[Any]
Convert = Callable[[list[str]], Block]

# In a block of small whole numbers: a missing value, and the -999 that some write for one.
_GAP, _MINUS_999 = -128, -127

_BLOCK_CELLS = 50_000  # More would hold the GIL for too long.
_SHORTEST_RUN = 16
_CHECK_EVERY = 100  # Blocks.


class NoValues(InputError):
    def __init__(self, file: str) -> None:
        super().__init__(
            f"{file} has no values: no column of it holds measurements or genotypes. If it is a "
            "sample sheet, open the data first and give this file as its labels."
        )


@dataclass
class Body:
    """Blocks of rows of values, and the cells of the text columns."""

    texts: dict[int, list[str]]
    blocks: list[Block] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def n_rows(self) -> int:
        return sum(map(len, self.blocks))


def read_body(
    table: Table,
    rows: Iterable[Row],
    names: Sequence[str],
    values: Sequence[int],
    texts: Iterable[int],
    convert: Convert,
) -> Body:
    """`names` has a heading for every column; `values` and `texts` are places among them."""
    if not values:
        raise NoValues(table.path.name)
    body, cells = Body({place: [] for place in texts}), 0
    end_the_row = values[0] + len(values) == len(names) and len(values) >= _SHORTEST_RUN
    if end_the_row and isinstance(convert, Numbers) and table.separator not in ("", " "):
        table.runs.start, table.runs.length = values[0], len(values)
    for batch in _batches(_even_rows(table, rows, len(names), body.notes), len(names)):
        block = None
        if isinstance(convert, Numbers) and all(isinstance(row[-1], Run) for _, row in batch):
            block = convert.of_runs([row[-1] for _, row in batch], table.separator)
        if block is None:
            block = _cell_by_cell(table, batch, names, values, convert)
        body.blocks.append(_compact(block))
        for place, column_cells in body.texts.items():
            column_cells += [tidy(row[place]) for _, row in batch]
        cells += len(batch) * len(names)
        check_cells(table.path, cells, table.progress)
        if len(body.blocks) % _CHECK_EVERY == 0:
            to_come = table.progress.forecast(cells) - cells
            check_memory(table.path.name, body.blocks[-1].itemsize * to_come)
    if not body.blocks:
        raise InputError(f"{table.path.name} has headings but no values.")
    return body


def numbers(table: Table, values: Sequence[int], options: ReadOptions, first: int = 0) -> Convert:
    """A converter for the notation in the table's first rows, from the line `first` on."""
    rows = (row for line, row in table.head if line >= first and row[0][:1] not in ("!", "#"))
    cells = (row[place] for row in rows for place in values[:500] if place < len(row))
    return Numbers.of_table(table, list(cells), options.decimal)


def tidy(cell: str) -> str:
    return unguard(" ".join(cell.split()))


def as_floats(block: Block) -> Floats:
    if block.dtype != np.int8:
        return block
    return np.where(block == _GAP, np.nan, np.where(block == _MINUS_999, -999.0, block))


def is_remark(cells: list[str]) -> bool:
    """A comment, or a sentence that stands alone in its row."""
    first = cells[0].strip()
    if first.startswith("#"):
        return first[1:2] in "# " or len(trimmed(cells)) == 1
    return " " in first and not any(map(str.strip, cells[1:]))


def _is_prose(cells: list[str]) -> bool:
    """A footnote that its own commas have split."""
    return len(cells[0].split()) > 2 and all(holds(cell) is Holds.TEXT for cell in cells)


def _even_rows(table: Table, rows: Iterable[Row], width: int, notes: list[str]) -> Iterator[Row]:
    remarks = []
    for line, cells in rows:
        # With neither an id nor a value, a row is only a rule across the table.
        if not cells[0] and all(cell.strip() in ("", "-", "--", "---") for cell in cells):
            continue
        is_odd = len(cells) != width or not cells[-1] or cells[0].startswith("#")
        if is_odd and not isinstance(cells[-1], Run):
            if is_remark(cells) or (len(cells) < width and _is_prose(cells)):
                remarks.append(str(line))
                continue
            if len(cells) < width or any(map(str.strip, cells[width:])):
                how = "fewer" if len(cells) < width else "more"
                raise table.fault(
                    line,
                    f"the row of {tidy(cells[0])[:40]} has {len(cells):,} cells, {how} than the "
                    f"{width:,} expected. Its values cannot be matched to the headings.",
                )
        yield line, cells
    if remarks:
        notes.append(f"Skipped as remarks, by line: {some_of(remarks)}.")


def _cell_by_cell(
    table: Table, batch: list[Row], names: Sequence[str], values: Sequence[int], convert: Convert
) -> Block:
    side_by_side = values[-1] - values[0] == len(values) - 1
    pick = itemgetter(slice(values[0], values[-1] + 1)) if side_by_side else itemgetter(*values)
    flat: list[str] = []
    for _, row in batch:
        flat += pick(table.runs.opened(row))
    parts = []
    for span in spans(len(flat), 2 * _BLOCK_CELLS):
        try:
            parts.append(convert(flat[span]))
        except BadCell as bad:
            row_place, place = divmod(span.start + bad.place, len(values))
            name = names[values[place]] or f"column {values[place] + 1}"
            raise table.fault(
                batch[row_place][0],
                f'"{tidy(flat[span][bad.place])[:40]}" under {name} is not {bad.expected}. '
                "Correct it, or leave the cell empty.",
            ) from None
    return np.concatenate(parts).reshape(len(batch), -1)


def _batches(rows: Iterable[Row], width: int) -> Iterator[list[Row]]:
    batch: list[Row] = []
    for row in rows:
        batch.append(row)
        if len(batch) * width >= _BLOCK_CELLS:
            yield batch
            batch = []
    if batch:
        yield batch


def _compact(block: Block) -> Block:
    """A table of genotypes is known as such only at its end, and must not wait as floats."""
    if block.dtype != np.float64 or (block[np.abs(block) > 99] != -999).any():
        return block
    small = np.where(np.isnan(block), _GAP, np.where(block == -999, _MINUS_999, block))
    return small.astype(np.int8) if (small == np.rint(small)).all() else block
