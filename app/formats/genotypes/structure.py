"""STRUCTURE: one or two rows a sample, of an id, optional columns, and alleles as labels."""

from collections.abc import Iterator
from pathlib import Path

from algorithms.work import Progress, part_of
from app.formats.gauge import Gauge
from app.formats.genotypes.builder import GenotypeBuilder, Loci
from app.formats.genotypes.by_sample import AlleleRows
from app.formats.genotypes.encoding import UNCALLED
from app.formats.genotypes.file_sets import Part
from app.formats.genotypes.lexicon import Lexicon, Numbers
from app.formats.genotypes.lines import bad_line
from app.formats.genotypes.samples import named_samples
from app.formats.genotypes.structure_cells import ALLELE, is_missing, leading_cells, structure_lines
from app.formats.genotypes.structure_layout import Layout, find_layout
from app.formats.reading import ReadOptions

_SURVEY_SHARE = 0.2


def read(path: Path, options: ReadOptions, progress: Progress) -> Part:
    layout = find_layout(path, options, part_of(progress, 0, _SURVEY_SHARE))
    gauge = Gauge(part_of(progress, _SURVEY_SHARE, 1 - _SURVEY_SHARE))
    alleles, people, zeros = AlleleRows(path.name, len(layout.loci), gauge), [], []

    def meaning(word: str) -> int:
        if not (is_missing(word) or ALLELE.fullmatch(word)):
            raise ValueError("an allele: a whole number or a letter")
        name = str(int(word)) if word.isdecimal() else word.upper()
        if name == "0":
            zeros.append(word)
        return UNCALLED if layout.is_missing(name) else alleles.number(name)

    rows = _rows(path, layout, Lexicon(meaning), gauge)
    for person, first in rows:
        people.append(person)
        if layout.columns == 2:
            alleles.add(first[::2].copy(), first[1::2].copy())
        else:
            alleles.add(first, next(rows)[1] if layout.rows == 2 else first)

    ids, *extras = zip(*people, strict=True)
    columns = {
        f"column {place}" if place > 2 else "population": [
            "" if is_missing(x) else x for x in cells
        ]
        for place, cells in enumerate(extras, 2)
    }
    builder = GenotypeBuilder(path.name, named_samples(path.name, ids, columns=columns))
    alleles.pour(builder, Loci(layout.loci), progress)
    shape = {(2, 1): "two rows a sample", (1, 2): "two columns a locus", (1, 1): "haploid"}
    notes = [
        f"Layout: {shape[layout.rows, layout.columns]}; columns between the id and the "
        f"{len(layout.loci):,} loci: {layout.extra}."
    ]
    if zeros:
        notes.append(f"0 was read as {'missing' if layout.zero_is_missing else 'an allele'}.")
    return Part("STRUCTURE", builder, (path,), notes)


def _rows(
    path: Path, layout: Layout, lexicon: Lexicon, progress: Progress
) -> Iterator[tuple[list[str], Numbers]]:
    for number, line in structure_lines(path, progress):
        if number < layout.start:
            continue
        person, rest = leading_cells(line, 1 + layout.extra)
        try:
            alleles = lexicon.read(rest)
        except ValueError as error:
            raise bad_line(path, number, error) from None
        if (count := len(person) + len(alleles)) != layout.width:
            raise bad_line(path, number, f"{count:,} cells, but other rows have {layout.width:,}.")
        yield person, alleles
