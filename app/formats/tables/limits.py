"""How large a table may be. One that is far past a limit is refused from its start."""

from collections.abc import Generator, Iterable, Iterator
from pathlib import Path

from algorithms.errors import InputError
from app.formats.gauge import Gauge
from app.formats.tables.cells import Row
from app.formats.text import text_blocks

MOST_LINES = 5_000_000
MOST_COLUMNS = 1_000_000
MOST_CELLS = 500_000_000
MOST_TEXT = 8_000_000_000


def table_lines(path: Path, progress: Gauge) -> Generator[str, None, None]:
    size = 0
    for line in text_blocks(path, progress, 0):
        size += len(line)
        if progress.forecast(size, MOST_TEXT) > MOST_TEXT:
            raise InputError(f"{path.name} is too large: the limit is 8 GB, once unpacked.")
        yield line


def check_cells(path: Path, cells: int, progress: Gauge) -> None:
    if progress.forecast(cells, MOST_CELLS) > MOST_CELLS:
        raise InputError(
            f"{path.name} is too large: the limit for a table is {MOST_CELLS:,} cells. "
            "Keep fewer genes, or give genotypes as PLINK or VCF files."
        )


def filled_rows(path: Path, rows: Iterable[Row], progress: Gauge) -> Iterator[Row]:
    cells = 0
    for count, row in enumerate(rows):
        cells += len(row[1])
        if count % 64 == 0:
            check_cells(path, cells, progress)
            if progress.forecast(count, MOST_LINES) > MOST_LINES:
                raise InputError(f"{path.name} is too long: the limit is {MOST_LINES:,} lines.")
        if any(map(str.strip, row[1])):
            yield row
