"""Numbered lines and their cells, and errors that name the line."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from string import whitespace

from algorithms.errors import InputError
from algorithms.work import Progress, silent
from app.formats.text import text_blocks

BLOCK = 1 << 18  # Characters. Python works through this many in a few milliseconds.
_FILLING = re.compile(r"[^\s,;\x1a]")
_PADDING = whitespace + "\0\xa0"

Lines = Iterator[tuple[int, str]]


def bad_line(path: Path, number: int, problem: object) -> InputError:
    return InputError(f"{path.name}, line {number}: {problem}")


def line_blocks(path: Path, progress: Progress = silent) -> Iterator[tuple[int, list[str]]]:
    """Blocks of lines, each with the number of its first."""
    number = 1
    for block in text_blocks(path, progress, BLOCK):
        lines = block.removesuffix("\n").split("\n")
        yield number, lines
        number += len(lines)


def is_filled(line: str) -> bool:
    """A spreadsheet saves an empty row as its separators, and DOS ends a file with Ctrl-Z."""
    return bool(_FILLING.search(line))


def numbered_lines(path: Path, progress: Progress = silent) -> Lines:
    """The lines that hold anything."""
    for first, lines in line_blocks(path, progress):
        yield from ((number, line) for number, line in enumerate(lines, first) if is_filled(line))


def word_rows(path: Path, width: int) -> Iterator[tuple[int, list[str]]]:
    """The cells of a small table. Between the tabs of `width` columns, a cell may hold spaces."""
    for number, line in numbered_lines(path):
        by_tab = line.strip().count("\t") == width - 1
        yield number, cells_of(line.strip(), "\t" if by_tab else " ")


def cells_of(line: str, separator: str) -> list[str]:
    """A space stands for any run of white space. R and spreadsheets put quotes around cells."""
    if separator == " ":
        line = line.replace("\t", " ").strip()
    if '"' in line:
        with suppress(csv.Error):  # An open quote: the row's count of cells will tell.
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            return [cell.strip(_PADDING) for cell in cells]
    return [cell.strip(_PADDING) for cell in line.split(None if separator == " " else separator)]


def unquoted(text: str) -> str:
    return "\t".join(cells_of(text, "\t")).strip()
