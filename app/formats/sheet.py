"""Sample sheets: text tables that join the data by id.

The data's ids are known, so they settle what a sheet leaves open: its separator and id column are
those under which the most samples match.
"""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from algorithms.errors import InputError
from app.formats.dataset import Column, Dataset, some_of
from app.formats.sheet_ids import IdIndex, IdMatch, best_match, is_id_heading
from app.formats.text import read_text, unguard

MAX_BYTES = 50_000_000

UNKNOWN_MARKS = {"", "NA", "N/A", "n/a", "#N/A", "-", "?"}
# In order of preference, by exact name and then by a word of the name.
_LABEL_HEADINGS = ("label", "population", "pop", "class", "group", "cluster", "breed")
_SHORTEST_CASELESS = 3  # "Aa" and "aa" may be two classes; "Han" and "HAN" are not.


@dataclass(frozen=True)
class Sheet:
    """A sheet's columns in the data's sample order, and what did not join."""

    path: Path
    columns: Mapping[str, Column]
    not_in_data: list[str]
    not_in_sheet: list[str]

    @property
    def label_column(self) -> str:
        """The column named like a label, else the first after the id."""
        words = {name: re.findall(r"[a-z]+", name.lower()) for name in self.columns}
        for alone in (True, False):
            for heading in _LABEL_HEADINGS:
                for name in self.columns:
                    named = {heading, f"{heading}s"}.intersection(words[name])
                    if named and (len(words[name]) == 1 or not alone):
                        return name
        return next(iter(self.columns))

    @property
    def notes(self) -> list[str]:
        unmatched = {
            f"Ids in {self.path.name} but not in the data": self.not_in_data,
            f"Samples not in {self.path.name}": self.not_in_sheet,
        }
        return [f"{what} ({len(ids):,}): {some_of(ids)}." for what, ids in unmatched.items() if ids]


def read_sheet(path: Path, dataset: Dataset) -> Sheet:
    if path.suffix.lower() in {".xlsx", ".xls", ".ods"}:
        raise InputError(f"{path.name} is a workbook. Save the sheet as CSV.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is too large for a sample sheet: the limit is 50 MB.")
    tables = list(_tables(unicodedata.normalize("NFC", read_text(path)).replace("\0", "")))
    if not tables:
        raise InputError(f"{path.name} is empty, or is not a table.")
    index = IdIndex(dataset)
    # Of equally good readings, the first wins.
    rows, match = max(
        ((rows, best_match(rows, index)) for rows in tables), key=lambda t: t[1].count
    )
    if not match.count:
        rows = max(tables, key=lambda table: len(table[-1]) > 1)
        raise InputError(
            f"No id in {path.name} matches a sample. The data has "
            f"{some_of(dataset.sample_ids, 3)}; the sheet's rows start with "
            f"{some_of([row[0][:40] for row in rows], 3)}. Use the data's ids in one column."
        )
    return _join(path, rows, match, dataset)


def _tables(text: str) -> Iterator[list[list[str]]]:
    """The text's filled rows under each separator that it holds."""
    for separator in [mark for mark in "\t,;|" if mark in text] + [" "]:
        source = (
            re.sub(r"(?m)^[ \t]+|[ \t]+$", "", text.replace("\t", " "))
            if separator == " "
            else text
        )
        reader = csv.reader(io.StringIO(source), delimiter=separator, skipinitialspace=True)
        try:
            rows = [[unguard(" ".join(cell.split())) for cell in row] for row in reader]
        except csv.Error:
            continue
        if filled := [row for row in rows if any(row)]:
            yield filled


def _join(path: Path, rows: list[list[str]], match: IdMatch, dataset: Dataset) -> Sheet:
    first = next(number for number, sample in enumerate(match.samples) if sample is not None)
    widths = Counter(len(row) for row, s in zip(rows, match.samples, strict=True) if s is not None)
    header_row = _find_header(rows, first, widths.most_common(1)[0][0])
    start = 0 if header_row is None else header_row + 1
    names = _column_names([] if header_row is None else rows[header_row], min(widths), max(widths))

    by_sample: dict[int, list[str]] = {}
    not_in_data = []
    for row, sample in zip(rows[start:], match.samples[start:], strict=True):
        cells = ["" if cell in UNKNOWN_MARKS else cell for cell in row]
        cells += [""] * (len(names) - len(cells))
        if sample is None:
            if len(row) > match.columns[-1] and row[match.columns[-1]]:
                not_in_data.append(" ".join(row[column] for column in match.columns))
            continue
        if any(cells[len(names) :]):
            raise InputError(
                f"{path.name}: the row of {dataset.sample_ids[sample]} has {len(row)} cells, more "
                "than the others. Put quotes around values that hold the separator."
            )
        if by_sample.setdefault(sample, cells) != cells:
            raise InputError(
                f"{path.name} has duplicate rows for {dataset.sample_ids[sample]} that disagree. "
                "Keep one of them."
            )

    everyone = range(dataset.n_samples)
    columns = {}
    for place in [*range(match.columns[-1] + 1, len(names)), *range(match.columns[0])]:
        repeats_id = all(row[place] == row[match.columns[-1]] for row in by_sample.values())
        values = [by_sample[sample][place] if sample in by_sample else "" for sample in everyone]
        if not repeats_id and (any(values) or header_row is not None):
            columns[names[place]] = _one_spelling(values)
    if not columns:
        raise InputError(f"{path.name} has ids but no labels. Add a column of populations.")
    absent = [dataset.sample_ids[sample] for sample in everyone if sample not in by_sample]
    return Sheet(path, columns, not_in_data, absent)


def _find_header(rows: list[list[str]], first: int, width: int) -> int | None:
    """Above the first matching row may be titles, a header, and samples that the data lacks."""
    above = [number for number in range(first) if sum(map(bool, rows[number])) >= max(1, width - 1)]
    for number in reversed(above):
        row = rows[number]
        if any(is_id_heading(cell) or cell.lower() in _LABEL_HEADINGS for cell in row):
            return number
    values = {cell for row in rows[first:] for cell in row if cell}
    fresh = [n for n in above if len(rows[n]) >= width and not values.intersection(rows[n])]
    return fresh[0] if fresh else None


def _column_names(header: list[str], narrowest: int, widest: int) -> list[str]:
    if header and len(header) == narrowest - 1:
        header = ["", *header]  # R leaves out the heading of its row names.
    names: list[str] = []
    for place, heading in enumerate(header or [""] * widest, 1):
        heading = heading.lstrip("#").strip()
        names.append(
            heading if heading and heading not in names else f"{heading or 'column'} {place}"
        )
    return names


def spelling_key(value: str) -> str:
    """Equal for two spellings of one value."""
    return value.casefold() if len(value) >= _SHORTEST_CASELESS else value


def _one_spelling(values: list[str]) -> Column:
    """Values that differ only in letter case take their commonest spelling."""
    commonest: dict[str, str] = {}
    for value, _ in Counter(values).most_common():
        commonest.setdefault(spelling_key(value), value)
    return tuple(commonest[spelling_key(value)] for value in values)
