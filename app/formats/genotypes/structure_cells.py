"""The lines and cells of a STRUCTURE file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from algorithms.work import Progress
from app.formats.genotypes.lines import numbered_lines, unquoted
from app.formats.missing import NO_GENOTYPE

Cells = NDArray[Any]  # Text, (rows, columns).

ALLELE = re.compile(r"-?[0-9]{1,9}|[A-Za-z?.-]|NA")


def is_missing(word: str) -> bool:
    return word.upper() in NO_GENOTYPE or word in {"N", "-", "-99", "-999"}


def structure_lines(path: Path, progress: Progress) -> Iterator[tuple[int, str]]:
    return ((n, line) for n, line in numbered_lines(path, progress) if not line.startswith("# "))


def leading_cells(line: str, count: int) -> tuple[list[str], str]:
    """The first cells, and the rest. Where tabs part the cells, they may hold spaces."""
    by_tab = "\t" in line[-20:].strip() and " " not in line[-20:].strip()
    cells = re.split(r"\t[\t ]*" if by_tab else r"\s+", line.strip(), maxsplit=count)
    return [unquoted(cell) for cell in cells[:count]], "".join(cells[count:])


def is_size(word: str) -> bool:
    return word.isdecimal() and len(word) < 10
