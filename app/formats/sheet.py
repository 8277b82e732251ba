"""Sample sheets: text tables that join the data by id."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from algorithms.errors import InputError
from app.formats.ancestry import ANCESTRY, ancestry_column, read_q_file
from app.formats.dataset import Column, Dataset, some_of
from app.formats.sheet_layout import LABEL_HEADINGS, Layout, find_layout
from app.formats.text import read_text

MAX_BYTES = 50_000_000

UNKNOWN_MARKS = {"", "NA", "N/A", "n/a", "#N/A", "na", "NaN", "nan", "NULL", "-", "?", ".", "-9"}
UNKNOWN_MARKS |= {"unknown", "Unknown", "UNKNOWN"}
_LABEL_WORD = re.compile(r"(?<![a-z])(label|population|pop|class|breed)s?(?![a-z])")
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
        return self.evident_column or next(iter(self.columns))

    @property
    def evident_column(self) -> str | None:
        """The column that is named like a label, or is the only one."""
        for heading in LABEL_HEADINGS:
            for name in self.columns:
                if name.lower() in (heading, f"{heading}s"):
                    return name
        named = (name for name in self.columns if _LABEL_WORD.search(name.lower()))
        return next(iter(self.columns) if len(self.columns) == 1 else named, None)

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
    if path.suffix.lower() == ".q":
        return Sheet(path, {ANCESTRY: read_q_file(path, dataset.n_samples)}, [], [])
    return _join(path, find_layout(read_text(path), path.name, dataset), dataset)


def spelling_key(value: str) -> str:
    """Equal for two spellings of one value."""
    return value.casefold() if len(value) >= _SHORTEST_CASELESS else value


def _join(path: Path, layout: Layout, dataset: Dataset) -> Sheet:
    first_id, last_id = layout.id_columns[0], layout.id_columns[-1]
    by_sample: dict[int, list[str]] = {}
    not_in_data = []
    for row, sample in zip(layout.rows, layout.samples, strict=True):
        cells = ["" if cell in UNKNOWN_MARKS else cell for cell in row]
        if sample is None:
            not_in_data += [" ".join(row[first_id : last_id + 1])] * bool(row[last_id])
        elif by_sample.setdefault(sample, cells) != cells:
            raise InputError(
                f"{path.name} has duplicate rows for {dataset.sample_ids[sample]} that disagree. "
                "Keep one of them."
            )

    everyone = range(dataset.n_samples)
    columns = {}
    for place in [*range(last_id + 1, len(layout.names)), *range(first_id)]:
        if any(row[place] != row[last_id] for row in by_sample.values()):
            values = [
                by_sample[sample][place] if sample in by_sample else "" for sample in everyone
            ]
            columns[layout.names[place]] = _one_spelling(values)
    if not columns:
        raise InputError(f"{path.name} has ids but no labels. Add a column of populations.")
    if ANCESTRY not in columns and (mixtures := ancestry_column(columns, dataset.sample_ids)):
        columns[ANCESTRY] = mixtures
    absent = [dataset.sample_ids[sample] for sample in everyone if sample not in by_sample]
    return Sheet(path, columns, not_in_data, absent)


def _one_spelling(values: list[str]) -> Column:
    """Values that differ only in letter case take their commonest spelling."""
    commonest: dict[str, str] = {}
    for value, _ in Counter(values).most_common():
        commonest.setdefault(spelling_key(value), value)
    return tuple(commonest[spelling_key(value)] for value in values)
