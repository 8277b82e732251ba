"""Find a sheet's separator, header and id column.

The data's ids are known, so they settle what a sheet leaves open: the right reading is the one
under which the most samples match.
"""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from algorithms.errors import InputError
from algorithms.work import Progress
from app.formats.dataset import Dataset
from app.formats.formulas import unguard
from app.formats.sheet_ids import IdIndex, IdMatch, best_match, is_id_heading
from app.formats.tables.cells import shape_of
from app.formats.wording import some_of

# In order of preference.
LABEL_HEADINGS = ("label", "population", "pop", "class", "ancestry", "group", "cluster", "breed")

_MOST_TURNED = 30  # With more rows than this, it is a table of genes.

Rows = list[list[str]]


@dataclass(frozen=True)
class Layout:
    """The rows below the header, each as wide as `names`, and the sample that each one names."""

    names: list[str]
    id_columns: tuple[int, ...]
    rows: Rows
    samples: list[int | None]
    near_misses: Sequence[str] = ()


class NamesFeatures(InputError):
    """A sheet's ids are those of the data's genes or markers, so the table may be turned."""


def find_layout(text: str, file: str, dataset: Dataset, progress: Progress) -> Layout:
    text, index = unicodedata.normalize("NFC", text).replace("\0", ""), IdIndex(dataset)
    tables, matches = {}, {}
    for mark in "\t,;| ":
        if (mark in text or mark == " ") and (rows := _split(text, mark, progress)):
            tables[mark], matches[mark] = rows, best_match(rows, index, progress)
            if matches[mark].count == dataset.n_samples:
                break
    if not matches:
        raise InputError(f"{file} is empty, or is not a table.")
    separator = max(matches, key=lambda mark: matches[mark].count)  # The first, of equals.
    rows, match = tables[separator], matches[separator]
    if match.count < min(2, dataset.n_samples) and (turned := _turned(tables.values(), index)):
        separator, rows, match = ",", turned, best_match(turned, index, progress)
    if not match.count:
        starts = [row[0][:40] for row in max(tables.values(), key=lambda t: bool(t and t[-1][1:]))]
        cells = {cell for table in tables.values() for row in table for cell in row[:3]}
        if 2 * len(cells.intersection(dataset.feature_ids)) > len(starts):
            raise NamesFeatures(
                f"No id in {file} matches a sample: they match the data's genes or markers. "
                "If the table runs the other way, give --orientation."
            )
        raise InputError(
            f"No id in {file} matches a sample. The data has {some_of(dataset.sample_ids, 3)}; "
            f"the sheet's rows start with {some_of(starts, 3)}. Use the data's ids in one column."
        )
    if match.ambiguous:
        raise InputError(f'Two columns of {file} fit the sample ids. Head the right one "sample".')
    if '"' in text:
        _check_quotes(rows, separator, index, file)
    for row in rows:
        row[:] = [" ".join(cell.split()) for cell in row]
    match, near_misses = _settle_near_misses(rows, match, index)
    return replace(_arrange(rows, match, separator, file), near_misses=near_misses)


def _settle_near_misses(rows: Rows, match: IdMatch, index: IdIndex) -> tuple[IdMatch, list[str]]:
    """A near miss joins only a sample that no other id names."""
    ids = ["_".join(row[match.columns[0] : match.columns[-1] + 1]) for row in rows]
    pairs = list(zip(ids, match.samples, strict=True))
    spellings = Counter(sample for _, sample in set(pairs))
    near = {text: s for text, s in pairs if s is not None and index.is_near_miss(text)}
    samples = [None if text in near and spellings[s] > 1 else s for text, s in pairs]
    joined = [text for text, sample in near.items() if spellings[sample] == 1]
    return replace(match, samples=samples) if set(samples) != {None} else match, joined


def _turned(tables: Iterable[Rows], index: IdIndex) -> Rows | None:
    """A sheet that has a column for each sample, with a row for each instead."""
    for rows in tables:
        for start, row in enumerate(rows[:_MOST_TURNED]):
            named = sum(index.find(cell) is not None for cell in row)
            if named > 1 and len(rows) - start <= _MOST_TURNED:
                return [list(cells) for cells in zip_longest(*rows[start:], fillvalue="")]
    return None


def _split(text: str, separator: str, progress: Progress) -> Rows:
    """The filled rows, without the empty cells at their ends."""
    if separator == " ":
        text = text.replace("\t", " ")
    rows: Rows = []
    lines, has_guards = (line + "\n" for line in text.split("\n")), "'" in text
    shared: dict[str, str] = {}  # Most cells repeat, and need be held only once.
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if len(rows) % 1000 == 0:
                progress("Reading the sheet", None)
            cells = list(map(str.strip, row))
            cells = list(
                map(unguard, cells) if has_guards else map(shared.setdefault, cells, cells)
            )
            while cells and not cells[-1]:
                cells.pop()
            rows.append(cells)
    except csv.Error:
        return []
    return [row for row in rows if row]


def _check_quotes(rows: Rows, separator: str, index: IdIndex, file: str) -> None:
    """A quote that is never closed swallows the rows after it."""
    for row in rows:
        for line in (line for cell in row for line in cell.split("\n")[1:]):
            if any(index.find(part.strip(' "')) is not None for part in line.split(separator)[:-1]):
                raise InputError(
                    f"{file}: the row of {row[0][:40]} has a quote that is not closed."
                )


def _arrange(rows: Rows, match: IdMatch, separator: str, file: str) -> Layout:
    matched = [row for row, sample in zip(rows, match.samples, strict=True) if sample is not None]
    after_id = match.columns[-1] + 1
    widths = Counter(len(row) for row in matched if len(row) > after_id) or Counter([after_id])
    header_row = _find_header(
        rows, rows.index(matched[0]), widths.most_common(1)[0][0], after_id - 1
    )
    start = 0 if header_row is None else header_row + 1
    header = [""] * min(widths) if header_row is None else rows[header_row]
    if header_row is not None and match.header_is_short(header, matched[0]):
        header = ["", *header]
    # Between spaces, what looks like a column without a heading is the rest of a label.
    header = header + [""] * (max(0 if separator == " " else min(widths), after_id) - len(header))

    width, body = len(header), []
    for row, sample in zip(rows[start:], match.samples[start:], strict=True):
        if len(row) > width and separator == "\t" and sum(map(bool, row)) == width:
            row = [cell for cell in row if cell]  # Lined up with extra tabs.
        elif len(row) > width and separator == " " and width == after_id + 1:
            row = [*row[:after_id], " ".join(row[after_id:])]  # A label of several words.
        elif len(row) > width and sample is not None:
            raise InputError(
                f"{file}: the row of {row[after_id - 1]} has {len(row)} cells, not {width}. Give "
                "each column a heading, and put quotes around values that hold the separator."
            )
        body.append((row + [""] * width)[:width])
    return Layout(column_names(header), match.columns, body, match.samples[start:])


def _find_header(rows: Rows, first: int, width: int, id_place: int) -> int | None:
    """Above the first matching row may be titles, a header, and samples that the data lacks."""
    above = [number for number in range(first) if sum(map(bool, rows[number])) >= width - 1]
    for number in reversed(above):
        if any(is_id_heading(cell) or cell.lower() in LABEL_HEADINGS for cell in rows[number]):
            return number
    values = {cell for row in rows[first:] for cell in row if cell}
    fresh = [n for n in above if len(rows[n]) >= width and not values.intersection(rows[n])]
    shapes = {shape_of(cell) for row in rows[first:] for cell in row[id_place : id_place + 1]}

    def is_sample(row: list[str]) -> bool:
        """Its id is numbered like the others, and it is not a series such as V1, V2."""
        own = shape_of("".join(row[id_place : id_place + 1]))
        return "0" in own and own in shapes and len(set(map(shape_of, row))) > 1

    return next((n for n in fresh if not is_sample(rows[n])), None)


def column_names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for place, heading in enumerate(header, 1):
        name = re.sub(r"^#\s*", "", heading)
        while not name or name in names:
            name = f"{name or 'column'} {place}"
        names[name] = None
    return list(names)
