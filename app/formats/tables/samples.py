"""The ids of a table's samples, and what it says about them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from app.formats.dataset import Column
from app.formats.genotypes.samples import Samples, named_samples
from app.formats.missing import UNKNOWN_MARKS
from app.formats.sheet_layout import column_names
from app.formats.tables.table import Table
from app.formats.wording import counted

_FILE = re.compile(
    r"(?:.*[/\\])?(.+?)(?:[._]?Aligned.*|[._]sorted)?\.(?:bam|sam|cram|cel)(?:\.gz)?", re.I
)


def samples_of(
    file: str,
    ids: Sequence[str],
    about: Iterable[tuple[str, Sequence[str]]] = (),
    aliases: Sequence[Sequence[str]] = (),
) -> Samples:
    """`about` has a heading and a value for each sample. Empty columns are dropped."""
    about = list(about)
    families = next((cells for name, cells in about if name.lstrip("#").upper() == "FID"), None)
    names = column_names([name for name, _ in about])
    columns = {name: _labels(cells) for name, (_, cells) in zip(names, about, strict=True)}
    samples = named_samples(file, ids, families, columns)
    # Counting programs head each column with a file's path, and sheets seldom do.
    bare = [match[1] if (match := _FILE.fullmatch(name)) else name for name in ids]
    if bare != list(ids):
        aliases = [*aliases, bare, [re.split(r"[/\\]", name)[-1] for name in ids]]
    return replace(samples, aliases=(*samples.aliases, *map(tuple, aliases)))


def summary(table: Table, form: str, samples: Samples, features: str, in_rows: bool) -> str:
    sides = ("rows", "columns") if in_rows else ("columns", "rows")
    count = counted(len(samples.ids), "sample")
    return f"Read {table.path.name} as {form}: {count} in {sides[0]}, {features} in {sides[1]}."


def _labels(cells: Iterable[str]) -> Column:
    """They follow the rules of a sheet, and GCT 1.3 writes -666 for none."""
    return tuple("" if cell in UNKNOWN_MARKS or cell == "-666" else cell for cell in cells)


def numbered(word: str, count: int) -> list[str]:
    return [f"{word}{number}" for number in range(1, count + 1)]
