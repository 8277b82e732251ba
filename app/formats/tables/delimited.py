"""Find the separator of delimited text, and split its lines into cells."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from algorithms.errors import InputError
from app.formats.tables.cells import Holds, Row, holds
from app.formats.tables.limits import MOST_COLUMNS
from app.formats.tables.runs import Runs
from app.formats.text import LONGEST_LINE

FORMS = {
    "\t": "tab-separated text",
    ";": "CSV with semicolons",
    ",": "CSV",
    "|": "text with bars",
    " ": "space-separated text",
}
_HEAD_LETTERS = 1_000_000
MOST_COMMENTS = 20_000
# Excel's hint, and GEO's first line, where the table is too far down to look at.
_DECLARED = re.compile(r'"?(?:sep=|!(?:Series|Sample)_\w+"?)([\t,;|])')

csv.field_size_limit(LONGEST_LINE)  # featureCounts lists all of a gene's exons in one cell.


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


def first_lines(path: Path, lines: Iterator[str]) -> list[str]:
    start: list[str] = []
    counted = size = 0
    for line in lines:
        if len(line) > MOST_COLUMNS and max(map(line.count, FORMS)) >= MOST_COLUMNS:
            raise InputError(f"{path.name} is too wide: the limit is {MOST_COLUMNS:,} columns.")
        start.append(line)
        counted += bool(line.strip(",;\t \n")) and not line.startswith("#")
        size += len(line)
        is_enough = counted >= 60 or (size > _HEAD_LETTERS and counted >= 3)
        if is_enough or len(start) > MOST_COMMENTS or size > 20 * _HEAD_LETTERS:
            break
    return start


def choose_separator(lines: list[str]) -> str:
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

    return max(FORMS, key=merit)
