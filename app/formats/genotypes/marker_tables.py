"""The files that list a set's markers: bim, map, pvar and snp."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.errors import InputError
from algorithms.work import Progress
from app.formats.genotypes.builder import Loci, placed_loci
from app.formats.genotypes.limits import check_size
from app.formats.genotypes.lines import BLOCK, bad_line, is_filled
from app.formats.text import text_blocks

CHROMOSOME, ID, MAP, POSITION = "chromosome", "id", "map position", "base-pair position"
FIRST, SECOND = "first allele", "second allele"

# The columns of a file, for each width that it may have.
Layouts = Sequence[Sequence[str]]

_Block = tuple[Loci, Sequence[str], Sequence[str]]  # With the first and the second alleles.

BIM = ((CHROMOSOME, ID, MAP, POSITION, FIRST, SECOND), (CHROMOSOME, ID, POSITION, FIRST, SECOND))

_VCF_HEADINGS = {"#CHROM": CHROMOSOME, "POS": POSITION, "ID": ID, "ALT": FIRST, "REF": SECOND}
_TYPES = {CHROMOSOME: "O", ID: "O", POSITION: "f8", FIRST: "O", SECOND: "O"}


@dataclass(frozen=True, eq=False)
class Markers:
    """A block of rows, and its place among all. Alleles are empty where the file has none."""

    span: slice
    loci: Loci
    first: Sequence[str]
    second: Sequence[str]


def read_markers(path: Path, layouts: Layouts, progress: Progress) -> list[Markers]:
    """A VCF's header line, as a pvar has, takes the place of `layouts`."""
    blocks: list[Markers] = []
    total = 0
    for loci, first, second in _blocks(path, layouts, progress):
        blocks.append(Markers(slice(total, total := total + len(first)), loci, first, second))
        check_size(path.name, 0, total)
    if not blocks:
        raise InputError(f"{path.name} is empty: it lists no markers.")
    return blocks


def _blocks(path: Path, layouts: Layouts, progress: Progress) -> Iterator[_Block]:
    names: Sequence[str] = ()
    places, number = None, 1
    for text in text_blocks(path, progress, BLOCK):
        # The first rows tell the layout, so a short file needs no compiled code.
        if names and places is None and (plain := _plain_block(text, names)):
            number += len(plain[1])
            yield plain
            continue
        lines = text.removesuffix("\n").split("\n")
        first, number = number, number + len(lines)
        if not names and (header := next((x for x in lines if x.startswith("#CHROM")), None)):
            headings = header.split()
            if not set(headings) >= set(_VCF_HEADINGS):
                raise bad_line(path, first + lines.index(header), "it lacks POS, ID, REF or ALT.")
            names, places = [*_VCF_HEADINGS.values()], [*map(headings.index, _VCF_HEADINGS)]
        if not (rows := [line for line in lines if _is_row(line)]):
            continue
        width = len(rows[0].split())
        names = names or next((names for names in layouts if len(names) == width), layouts[0])
        try:
            table = _parse(rows, names, places)
        except ValueError:
            bad = first + _first_bad(lines, names, places)
            raise bad_line(path, bad, f"expected these columns: {', '.join(names)}.") from None
        loci = placed_loci(table[ID].tolist(), table[CHROMOSOME].tolist(), table[POSITION])
        alleles = (table[x].tolist() if x in names else [""] * len(rows) for x in (FIRST, SECOND))
        yield loci, next(alleles), next(alleles)


def _plain_block(text: str, names: Sequence[str]) -> _Block | None:
    from app.formats.genotypes.marker_scan import coded, plain_columns  # It loads numba.

    if not (found := plain_columns(text, len(names), names.index(POSITION))):
        return None
    cells, positions = dict(zip(names, found[0], strict=True)), found[1]
    loci = placed_loci(cells[ID].decode().split(), coded(cells[CHROMOSOME]), positions)
    if FIRST not in cells:
        return loci, [""] * len(positions), [""] * len(positions)
    alleles = coded(cells[FIRST] + cells[SECOND])
    return loci, alleles[: len(positions)], alleles[len(positions) :]


def _is_row(line: str) -> bool:
    return line[:1].isalnum() or (is_filled(line) and not line.lstrip().startswith("#"))


def _parse(rows: list[str], names: Sequence[str], places: list[int] | None) -> NDArray[Any]:
    fields = [(name, _TYPES.get(name, "U1")) for name in names]
    table = np.loadtxt(rows, fields, comments=None, quotechar='"', ndmin=1, usecols=places)
    if len(table) != len(rows):
        raise ValueError("An open quote has swallowed rows.")
    return table


def _first_bad(lines: list[str], names: Sequence[str], places: list[int] | None) -> int:
    for index, line in enumerate(lines):
        try:
            if _is_row(line):
                _parse([line, line], names, places)
        except ValueError:
            return index
    return 0
