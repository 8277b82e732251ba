"""Work out what a STRUCTURE file leaves to its parameter file: rows, columns and missing code."""

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from algorithms.errors import InputError
from algorithms.work import Progress
from app.formats.genotypes.lexicon import Lexicon
from app.formats.genotypes.lines import bad_line, unquoted
from app.formats.genotypes.structure_cells import (
    ALLELE,
    Cells,
    is_missing,
    is_size,
    leading_cells,
    structure_lines,
)
from app.formats.genotypes.structure_columns import MOST_EXTRA, extra_columns
from app.formats.reading import Ambiguous, ReadOptions
from app.formats.tables.paired import names_of_pairs

_MOST_HEADER_ROWS = 3  # Marker names, recessive alleles and map distances.
_COLUMNS_TO_JUDGE = 200
_NUMBER = re.compile(r"-?[0-9.]+")

_COLUMN_HEADING = re.compile(
    r"(i?id|label|name|ind(iv(idual)?)?|sample|pop(ulation)?|loc(ation)?data|flag|phenotype)s?"
    r"([_.-]?(id|name|data|flag|info))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    """How to read the rows from line `start` on, which have `width` cells.

    Attributes
    ----------
    rows, columns : how many of each a sample's call takes
    extra : the columns between the id and the loci
    """

    start: int
    width: int
    rows: int
    columns: int
    extra: int
    loci: list[str]
    zero_is_missing: bool
    negative_alleles: bool

    def is_missing(self, word: str) -> bool:
        if word == "0":
            return self.zero_is_missing
        return is_missing(word) or (word.startswith("-") and not self.negative_alleles)


def find_layout(path: Path, options: ReadOptions, progress: Progress) -> Layout:
    start, width, names = _read_top(path, progress)
    numbers, table = _survey(path, start, min(width, _COLUMNS_TO_JUDGE), progress)
    names, paired_names = _locus_names(names, width)
    rows = _rows_for_a_sample(path, options, numbers, table[:, 0])
    columns = 1 if rows == 2 else 2
    if rows == 1 and names and not paired_names and 2 * len(names) >= width > len(names):
        columns = 1
        if options.structure_rows is None and len(table) % 2 == 0:
            raise Ambiguous(
                f"{path.name} has one column for each marker, but no two rows share an id.",
                "structure_rows",
                {"1": "each row is a haploid sample", "2": "two rows make a diploid sample"},
            )

    cells = table[:, 1:]
    if options.structure_columns is not None:
        extra = _whole_number(options.structure_columns)
    elif names and 0 <= width - 1 - columns * len(names) <= MOST_EXTRA:
        extra = width - 1 - columns * len(names)
        if rows == 2 and extra and _has_mixed_alleles(cells[:, extra - 1]):
            raise InputError(
                f"{path.name} names {len(names):,} markers, but its column {extra + 1} also "
                "differs between a sample's two rows. Is a name missing? If that column is no "
                f"marker, give --structure-columns {extra}."
            )
    elif names and len(names) != width:
        raise InputError(
            f"{path.name} names {len(names):,} markers, which does not fit its rows of {width:,} "
            "cells. A sample takes one row with two columns a marker, or two rows with its id."
        )
    else:
        extra = extra_columns(path, cells, rows, (width - 1) % columns)
    n_loci, left = divmod(width - 1 - extra, columns)
    if n_loci < 1 or left or extra >= cells.shape[1]:
        raise InputError(
            f"{path.name}: after the id and {extra} more columns, rows of {width:,} cells do not "
            f"hold whole loci of {columns} columns each. Check --structure-columns."
        )
    if len(names) == width:
        names = names_of_pairs(names[1 + extra :]) or names[1 + extra :: columns]
    loci = names[-n_loci:] if len(names) >= n_loci else [f"locus{n + 1}" for n in range(n_loci)]
    words = set(cells[:, extra:].ravel())
    zero = _zero_is_missing(words, *_copies(cells[:, extra:], rows, columns))
    # One negative number is a code for missing; several are repeat counts from a reference.
    negative_alleles = sum(word.startswith("-") for word in words) > 1
    return Layout(start, width, rows, columns, extra, loci, zero, negative_alleles)


def _has_mixed_alleles(column: Cells) -> bool:
    return bool((column[::2] != column[1::2]).any()) and all(map(ALLELE.fullmatch, column))


def _whole_number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise InputError(f'--structure-columns takes a whole number, not "{text}".')
    return int(text)


def _read_top(path: Path, progress: Progress) -> tuple[int, int, list[str]]:
    """The first sample's line, its number of cells, and the names above it."""
    top = list(islice(structure_lines(path, progress), _MOST_HEADER_ROWS + 5))
    if not top:
        raise InputError(f"{path.name} is empty, so it holds no genotypes to analyse.")
    lexicon = Lexicon(len)
    split = [leading_cells(line, MOST_EXTRA) for _, line in top]
    widths = [len(cells) + len(lexicon.read(rest)) for cells, rest in split]
    width = max(reversed(widths[-5:]), key=widths[-5:].count)
    ends = [unquoted(line.rsplit(None, 1)[-1]) for _, line in top]
    rows = [n for n, end in enumerate(ends) if widths[n] == width and ALLELE.fullmatch(end)]
    if not rows or width < 2:
        raise bad_line(path, top[-1][0], "expected an id and then alleles, between spaces or tabs.")
    above = [line for _, line in top[: rows[0]]]
    widest = max(widths[: rows[0]], default=0)
    names = above[widths.index(widest)].split() if above else []
    for (number, _), (cells, _), count in zip(top[: rows[0]], split, widths, strict=False):
        # A header row is all names or all numbers; this is a sample whose row is damaged.
        if count > 4 and not _NUMBER.fullmatch(cells[0]) and all(map(_NUMBER.fullmatch, cells[2:])):
            raise bad_line(path, number, f"{count:,} cells, but later rows have {width:,}.")
    return top[rows[0]][0], width, [unquoted(name) for name in names]


def _survey(path: Path, start: int, count: int, progress: Progress) -> tuple[list[int], Cells]:
    """The line numbers and the first `count` cells of every sample's row."""
    numbers, rows, words = [], [], dict[str, str]()
    for number, line in structure_lines(path, progress):
        if number >= start:
            cells = leading_cells(line, count)[0]
            if len(cells) < count:
                raise bad_line(path, number, f"{len(cells):,} cells, fewer than in other rows.")
            numbers.append(number)
            rows.append(np.array([*map(words.setdefault, cells, cells)], object))
    return numbers, np.stack(rows)


def _locus_names(names: list[str], width: int) -> tuple[list[str], bool]:
    """Without the headings of leading columns; and whether each was given twice."""
    headings = next((n for n, x in enumerate(names) if not _COLUMN_HEADING.fullmatch(x)), 0)
    if stems := names_of_pairs(names[headings:]):
        return stems, True
    return (names if len(names) == width and headings < 2 else names[headings:]), False


def _rows_for_a_sample(path: Path, options: ReadOptions, numbers: list[int], ids: Cells) -> int:
    if options.structure_rows not in (None, "1", "2"):
        raise InputError(f'--structure-rows takes 1 or 2, not "{options.structure_rows}".')
    if options.structure_rows == "1":
        return 1
    repeats = np.count_nonzero(ids[1:] == ids[:-1])
    if options.structure_rows is None and 4 * repeats < len(ids):
        return 1
    if repeats and len(unpaired := np.flatnonzero(ids[:-1:2] != ids[1::2])):
        row = 2 * unpaired[0]
        raise bad_line(path, numbers[row], f"{ids[row]} has one row, but other samples have two.")
    if len(ids) % 2:
        raise bad_line(path, numbers[-1], f"{ids[-1]} has one row, but other samples have two.")
    return 2


def _copies(cells: Cells, rows: int, columns: int) -> tuple[Cells, Cells]:
    """The two alleles of each call."""
    if columns == 2:
        return cells[:, :-1:2], cells[:, 1::2]
    return cells[::rows], cells[rows - 1 :: rows]


def _zero_is_missing(words: set[str], one: Cells, other: Cells) -> bool:
    """PLINK and Stacks write 0 for a missing call; other programs number alleles from 0."""
    marks = {word for word in words if is_missing(word) or word.startswith("-")}
    alleles = words - marks - {"0"}
    if alleles and all(not is_size(word) or int(word) > 9 for word in alleles):
        return True  # Among fragment sizes or letters.
    if marks or ((one == "0") != (other == "0")).any():
        return False
    if (one != other).any():
        return True
    # Without heterozygotes, it is missing if it is mostly a third allele.
    third = [len(own) > 2 for own in map(set, one.T) if "0" in own]
    return 2 * sum(third) > len(third) or not third
