"""Bytes to text, and cells that spreadsheets would take for formulas."""

import re
from pathlib import Path

import charset_normalizer

from algorithms.errors import InputError

_FORMULA = re.compile(r"'*[=+\-@]")


def read_text(path: Path) -> str:
    """The file's text, with every line ending as a newline."""
    decoded = charset_normalizer.from_bytes(
        path.read_bytes(), cp_isolation=["ascii", "utf_8", "utf_16", "cp1252"], threshold=0.9
    ).best()
    if decoded is None:
        raise InputError(f"{path.name} is not a text file. Save it as CSV or plain text in UTF-8.")
    return str(decoded).replace("\r\n", "\n").replace("\r", "\n")


def guard(cell: str) -> str:
    """Keep a spreadsheet from running users' text."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def natural_order(text: str) -> list[tuple[int, str]]:
    """A sort key under which "pop2" comes before "pop10"."""
    parts = re.split(r"(\d+)", text.casefold())
    return [(len(part) if part.isdecimal() else 0, part) for part in parts] + [(0, text)]
