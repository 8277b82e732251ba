"""PLINK text sets: a ped with a row for each sample, and a map of markers."""

from pathlib import Path

import numpy as np

from app.formats.gauge import Gauge
from app.formats.genotypes.builder import GenotypeBuilder, Loci
from app.formats.genotypes.by_sample import AlleleRows
from app.formats.genotypes.encoding import UNCALLED
from app.formats.genotypes.file_sets import Part, beside
from app.formats.genotypes.lexicon import Lexicon, Numbers, paired
from app.formats.genotypes.lines import bad_line, numbered_lines, unquoted
from app.formats.genotypes.marker_tables import BIM, Markers, read_markers
from app.formats.genotypes.pedigree import HEADINGS, pedigree_samples
from app.formats.missing import NO_GENOTYPE
from app.formats.reading import ReadOptions

_MAP = (BIM[0][:4], BIM[1][:3], BIM[0])
_SEXES = {"0", "1", "2", "-9", "NA", "M", "F", "U", ""}
_UNCALLED_MARKS = NO_GENOTYPE | {"0", "00", "000", "N"}


def read(ped: Path, _: ReadOptions, progress: Gauge) -> Part:
    marker_file = beside(ped, ".map", ".pedsnp")
    loci = _joined(read_markers(marker_file, _MAP, progress))
    rows = AlleleRows(ped.name, len(loci.ids), progress)
    parser = _Parser(rows, len(loci.ids), marker_file.name)
    people, comments = [], 0
    for number, line in numbered_lines(ped, progress):
        if line.startswith("#"):
            comments += 1
            continue
        try:
            person, (one, other) = parser.parse(line)
        except ValueError as error:
            raise bad_line(ped, number, error) from None
        people.append(person)
        rows.add(one, other)

    builder = GenotypeBuilder(ped.name, pedigree_samples(ped, people))
    rows.pour(builder, loci, progress)
    notes = ['"-" is in no heterozygote, so it was read as missing.'] * rows.dash_is_missing
    if comments:
        notes.append(f"Lines that start with #, skipped as comments: {comments:,}.")
    return Part("PLINK ped", builder, (ped, marker_file), notes)


def _joined(blocks: list[Markers]) -> Loci:
    ids: list[str] = []
    chromosomes: list[str] = []
    positions = [block.loci.positions for block in blocks if block.loci.positions is not None]
    for block in blocks:
        ids += block.loci.ids
        chromosomes += block.loci.chromosomes or ()
    return Loci(ids, chromosomes, np.concatenate(positions))


class _Parser:
    """A call is two words, or one word of two letters. The first row tells which."""

    def __init__(self, rows: AlleleRows, n_markers: int, marker_file: str) -> None:
        self._rows, self._n_markers, self._marker_file = rows, n_markers, marker_file
        self._lexicon: Lexicon | None = None
        self._compound = False

    def parse(self, line: str) -> tuple[list[str], Numbers]:
        """A row's first six cells, and its alleles, (2, markers)."""
        *person, rest = line.split(None, len(HEADINGS))
        *by_tab, after_tabs = line.split("\t", len(HEADINGS))
        if len(by_tab) == len(HEADINGS) and by_tab[4] in _SEXES and by_tab[0].count(" ") < 5:
            person, rest = by_tab, after_tabs  # Between tabs, an id may hold spaces.
        if self._lexicon is None:
            self._compound = len(Lexicon(len).read(rest)) == self._n_markers
            self._lexicon = Lexicon(self._pair if self._compound else self._allele)
        words = self._lexicon.read(rest if len(person) == len(HEADINGS) else "")
        if not len(words):
            raise ValueError("expected six columns and then alleles, between spaces or tabs.")
        alleles = words.view(np.int16) if self._compound else words
        if len(alleles) != 2 * self._n_markers:
            raise ValueError(
                f"{len(alleles):,} alleles follow the first six columns, but the "
                f"{self._n_markers:,} markers of {self._marker_file} need {2 * self._n_markers:,}."
            )
        return [unquoted(cell) for cell in person], alleles.reshape(-1, 2).T.astype(np.int32, "C")

    def _allele(self, word: str) -> int:
        return UNCALLED if word.upper() in _UNCALLED_MARKS else self._rows.number(word.upper())

    def _pair(self, word: str) -> int:
        if word.upper() in _UNCALLED_MARKS:
            return paired(UNCALLED, UNCALLED)
        letters = word.replace("/", "")
        if len(letters) != 2 or not letters.isascii():
            raise ValueError(f"two alleles, as each marker of {self._marker_file} needs")
        return paired(*map(self._allele, letters))
