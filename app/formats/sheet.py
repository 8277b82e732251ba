"""Sample sheets: tables that join the data by id."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from algorithms.errors import InputError
from algorithms.work import Progress, silent
from app.formats.ancestry import ANCESTRY, ancestry_column, is_numeric, read_q_file
from app.formats.dataset import Column, Dataset, Kind
from app.formats.missing import UNKNOWN_MARKS
from app.formats.reading import AS_FOUND, Ambiguous, ReadOptions
from app.formats.sheet_cls import cls_size, read_cls
from app.formats.sheet_layout import LABEL_HEADINGS, Layout, find_layout
from app.formats.spelling import one_spelling
from app.formats.streams import suffix_of
from app.formats.text import read_text
from app.formats.wording import some_of
from app.formats.workbook import is_workbook, rows_of, worksheets

_MOST_CELLS = 2_000_000

_LABEL_WORD = re.compile(r"(?<![a-z])(label|population|pop|class|breed)s?(?![a-z])")
_LIKELY_LABEL = re.compile(
    r"diagnosis|disease([ _.]?stat(e|us))?|condition|treatment|phenotype|status|outcome|tissue"
    r"|species|((cell|cancer|tumou?r)[ _.]?)?(sub)?type"
)
_FEWEST_NAMES = 10  # So many values, with none twice, are names or measurements.


@dataclass(frozen=True)
class Sheet:
    """A sheet's columns in the data's sample order, and what did not join.

    Attributes
    ----------
    remarks : what was assumed in reading it
    guessed_ancestry : its column of that name was made from others, and yields to any label
    """

    path: Path
    columns: Mapping[str, Column]
    not_in_data: list[str]
    not_in_sheet: list[str]
    remarks: Sequence[str] = ()
    guessed_ancestry: bool = False

    @property
    def label_column(self) -> str:
        of_classes = (name for name, cells in self.columns.items() if not _are_names(cells))
        return self.evident_column or next(of_classes, next(iter(self.columns)))

    @property
    def evident_column(self) -> str | None:
        """The column that is named like a label, or is the only one that could be."""
        own = [name for name in self.columns if name != ANCESTRY or not self.guessed_ancestry]
        named = chain(
            (name for h in LABEL_HEADINGS for name in own if name.lower() in (h, f"{h}s")),
            (name for name in own if len(own) == 1 or _LABEL_WORD.search(name.lower())),
            (
                name
                for name in own
                if _LIKELY_LABEL.fullmatch(name.lower()) and len(set(self.columns[name]) - {""}) > 1
            ),
        )
        if name := next(named, None):
            return name
        is_alone = self.guessed_ancestry and all(is_numeric(self.columns[name]) for name in own)
        return ANCESTRY if is_alone else None

    @property
    def notes(self) -> list[str]:
        unmatched = {
            f"Ids in {self.path.name} but not in the data": self.not_in_data,
            f"Samples not in {self.path.name}": self.not_in_sheet,
        }
        lists = [
            f"{what} ({len(ids):,}): {some_of(ids)}." for what, ids in unmatched.items() if ids
        ]
        return [*lists, *self.remarks]


def read_sheet(
    path: Path, dataset: Dataset, options: ReadOptions = AS_FOUND, progress: Progress = silent
) -> Sheet:
    if suffix_of(path) == ".q":
        return Sheet(path, {ANCESTRY: read_q_file(path, dataset.n_samples)}, [], [])
    if suffix_of(path) == ".cls":
        return Sheet(path, _cls_columns(path, dataset, options.cls_order), [], [])
    if is_workbook(path):
        return _read_workbook(path, dataset, options.label_worksheet, progress)
    layout = find_layout(read_text(path), path.name, dataset, progress)
    return _join(path, layout, dataset, progress)


def _cls_columns(path: Path, dataset: Dataset, order: str | None) -> dict[str, Column]:
    """With two cohorts, the file's size tells which of them it is for."""
    size, first, second = cls_size(path), dataset.n_reference, dataset.n_query
    if size not in (first, second) or first == second or not second:
        return read_cls(path, dataset.n_samples, order)
    before, after = (("",) * first, ()) if size == second else ((), ("",) * second)
    return {name: before + cells + after for name, cells in read_cls(path, size, order).items()}


def has_no_ids(path: Path) -> bool:
    return suffix_of(path) in (".q", ".cls")


def sheet_clues(path: Path) -> tuple[set[str], int | None]:
    """What a sheet shows before there is data to join it to.

    That is whatever might be an id, in lower case, or else the number of its samples.
    """
    if suffix_of(path) == ".cls":
        return set(), cls_size(path)
    texts = _worksheets(path, silent).values() if is_workbook(path) else [read_text(path)]
    text = "\n".join(texts).casefold()
    if suffix_of(path) == ".q":
        return set(), len(text.strip().split("\n"))
    return {cell.strip(' "') for cell in re.split(r"[\t,;|\n]", text)} | set(text.split()), None


def _are_names(cells: Column) -> bool:
    filled = list(filter(None, cells))
    return len(set(filled)) == len(filled) >= _FEWEST_NAMES


def _worksheets(path: Path, progress: Progress) -> dict[str, str]:
    """As text. One that is as large as a table of data is passed over."""
    texts = {}
    for name, sheet in worksheets(path, progress).items():
        if sheet.height * sheet.width <= _MOST_CELLS:
            text = io.StringIO()
            csv.writer(text, "excel-tab", lineterminator="\n").writerows(rows_of(sheet, progress))
            texts[name] = text.getvalue()
    if not texts:
        raise InputError(f"{path.name} is too large: the limit is {_MOST_CELLS:,} cells.")
    return texts


def _read_workbook(path: Path, dataset: Dataset, chosen: str | None, progress: Progress) -> Sheet:
    """The sheet is the worksheet that names samples and is not the data itself."""
    sheets, failures = {}, []
    for name, text in _worksheets(path, progress).items():
        try:
            layout = find_layout(text, path.name, dataset, progress)
            is_data = 2 * len(set(layout.names).intersection(dataset.feature_ids)) > len(
                layout.names
            )
            if not is_data or name == chosen:
                sheets[name] = _join(path, layout, dataset, progress)
        except InputError as error:
            failures.append(error)
    if not sheets:
        raise failures[0] if failures else InputError(f"{path.name} holds data but no labels.")
    if chosen is None and len(sheets) == 1:
        return next(iter(sheets.values()))
    if chosen not in sheets:
        cause = (
            f'no samples on a worksheet "{chosen}"' if chosen else "labels on several worksheets"
        )
        columns = {name: some_of(list(sheet.columns), 3) for name, sheet in sheets.items()}
        raise Ambiguous(f"{path.name} has {cause}.", "label_worksheet", columns)
    return sheets[chosen]


def _join(path: Path, layout: Layout, dataset: Dataset, progress: Progress) -> Sheet:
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
        progress("Joining the sheet", place / len(layout.names))
        if any(row[place] != row[last_id] for row in by_sample.values()):
            values = [
                by_sample[sample][place] if sample in by_sample else "" for sample in everyone
            ]
            columns[layout.names[place]] = tuple(values)
    if not columns:
        raise InputError(f"{path.name} has ids but no labels. Add a column of populations.")
    columns, notes = one_spelling(columns)
    if near := layout.near_misses:
        notes.append(
            f"Ids joined despite their punctuation, an X before them or .0 after ({len(near):,}): "
            f"{some_of(near)}."
        )
    may_guess = dataset.kind is Kind.GENOTYPES and ANCESTRY not in columns
    if guess := ancestry_column(columns, dataset.sample_ids) if may_guess else None:
        columns[ANCESTRY] = guess[0]
        notes += guess[1]
    absent = [dataset.sample_ids[sample] for sample in everyone if sample not in by_sample]
    return Sheet(path, columns, not_in_data, absent, notes, guess is not None)
