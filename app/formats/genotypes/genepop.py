"""Genepop: a title, the loci, and then each population's samples after a line that says Pop."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from algorithms.errors import InputError
from app.formats.gauge import Gauge
from app.formats.genotypes.builder import GenotypeBuilder, Loci
from app.formats.genotypes.by_sample import AlleleRows
from app.formats.genotypes.encoding import UNCALLED
from app.formats.genotypes.file_sets import Part
from app.formats.genotypes.lexicon import Lexicon, Numbers
from app.formats.genotypes.lines import Lines, bad_line, cells_of, numbered_lines, unquoted
from app.formats.genotypes.samples import named_samples
from app.formats.genotypes.signatures import POP_LINE
from app.formats.reading import ReadOptions

_LOST_ZEROS = "A spreadsheet may have dropped leading zeros: format the cells as text."
_MOST_NUMBERED = 50  # Alleles that are numbered, not sized, seldom pass this.
_WIDTH_UNIT = 1_000_000  # A call's number holds its count of digits, then two alleles of three.


@dataclass
class _Record:
    line: int
    population: int
    name: str
    text: list[str]


def read(path: Path, _: ReadOptions, progress: Gauge) -> Part:
    lines = numbered_lines(path, progress)
    heading, first_pop = _read_heading(path, lines)
    pop_names, ids, populations = [first_pop], [], []
    parser = None
    for record in _records(path, lines, pop_names):
        try:
            parser = parser or _Parser(path, heading, record, progress)
            parser.add(record)
        except ValueError as error:
            raise bad_line(path, record.line, error) from None
        ids.append(record.name)
        populations.append(record.population)
    if parser is None:
        raise InputError(f"{path.name} lists no samples, so it holds no genotypes to analyse.")
    if stripped := parser.stripped_call():
        word, meant = stripped
        raise InputError(
            f"{path.name} has calls such as {word}, where {meant} is meant. {_LOST_ZEROS}"
        )

    unique = _numbered(ids)
    columns = {"population": _population_names(ids, populations, pop_names)}
    builder = GenotypeBuilder(path.name, named_samples(path.name, unique, columns=columns))
    parser.rows.pour(builder, Loci(parser.loci), progress)
    changed = [new for old, new in zip(ids, unique, strict=True) if old != new]
    notes = [
        f"{len(changed):,} ids are blank or repeat, so they were numbered, as in {example}."
        for example in changed[:1]
    ]
    if haploid := np.count_nonzero(np.isin(parser.widths, (2, 3))):
        notes.append(f"Loci whose calls have 2 or 3 digits, read as haploid: {haploid:,}.")
    return Part("Genepop", builder, (path,), notes)


def _read_heading(path: Path, lines: Lines) -> tuple[list[str], str]:
    """The lines between the title and the first Pop, and the name on that line."""
    heading: list[str] = []
    for number, line in lines:
        if number > 1 and (pop := POP_LINE.fullmatch(line)):
            return heading, pop[1].strip()
        if number > 1:
            heading.append(line)
    raise InputError(
        f'{path.name} has no line that says "Pop", so it is not a Genepop file. '
        "If it is an Oxford gen file, convert it with plink2 --make-pgen."
    )


def _records(path: Path, lines: Lines, pop_names: list[str]) -> Iterator[_Record]:
    """A line with a comma starts a sample, whose calls may go on over further lines."""
    record = None
    for number, line in lines:
        name, comma, calls = (unquoted(line) if '"' in line else line).partition(",")
        pop = POP_LINE.fullmatch(line)
        if record and (pop or comma):
            yield record
            record = None
        if pop:
            pop_names.append(pop[1].strip())
        elif comma:
            record = _Record(number, len(pop_names) - 1, unquoted(name), [calls])
        elif record:
            record.text.append(line)
        else:
            raise bad_line(path, number, "expected a sample's id, a comma, and then its calls.")
    if record:
        yield record


class _Parser:
    def __init__(self, path: Path, heading: list[str], first: _Record, gauge: Gauge) -> None:
        self._words: set[str] = set()
        self._lexicon = Lexicon(self._call)
        self.loci = _locus_names(heading, len(self._calls(first)))
        self.rows = AlleleRows(path.name, len(self.loci), gauge)
        self._alleles = np.array([UNCALLED, *(self.rows.number(str(a)) for a in range(1, 1000))])
        self.widths = np.zeros(len(self.loci), np.int32)
        self._hundreds = np.zeros(len(self.loci), np.int32)  # A bit for each that starts a call.

    def add(self, record: _Record) -> None:
        calls = self._calls(record)
        if len(calls) != len(self.loci) or not self.loci:
            raise ValueError(
                f"{len(calls):,} calls, but {len(self.loci):,} loci are named between the first "
                "line, which is a title, and Pop."
            )
        widths, pairs = np.divmod(calls, np.int32(_WIDTH_UNIT))
        self.widths = np.where(self.widths, self.widths, widths)
        if len(odd := np.flatnonzero((widths != self.widths) & (widths > 0))):
            raise ValueError(
                f"the call at {self.loci[odd[0]]} has {widths[odd[0]]} digits, and earlier ones "
                f"have {self.widths[odd[0]]}. {_LOST_ZEROS}"
            )
        short = np.flatnonzero(widths == 3)
        self._hundreds[short] |= 1 << pairs[short] // 100_000
        self.rows.add(*self._alleles.astype(np.int32).take(np.divmod(pairs, np.int32(1000))))

    def stripped_call(self) -> tuple[str, str] | None:
        """A call that seems to have lost its leading zeros, and how it was written before."""
        three, four = (sorted(x for x in self._words if len(x) == width) for width in (3, 4))
        # 0112 would pass for the haploid allele 112. But fragment sizes at a locus lie close
        # together, so they cannot start with different digits unless some end in high numbers.
        if three and all(x[0] != "0" and 0 < int(x[1:]) <= _MOST_NUMBERED for x in three):
            leaps = (self._hundreds & self._hundreds - 1).any()
            if leaps or (len(three) > 2 and all(x[1] == "0" for x in three)):
                return three[0], f"0{three[0]}"
        # 001002 would pass for the alleles 10 and 02.
        are_round = all(re.fullmatch(r"[1-9]0[0-9]{2}", x) for x in four)
        if are_round and sum(x[2] == "0" for x in four) > 1:
            return four[0], f"00{four[0]}"
        return None

    def _calls(self, record: _Record) -> Numbers:
        return self._lexicon.read(" ".join(record.text).replace(",", " "))

    def _call(self, word: str) -> int:
        if not word.strip("0") or word == "NA":
            return 0
        if not re.fullmatch(r"[0-9]{2,4}|[0-9]{6}", word):
            hint = f". {_LOST_ZEROS[:-1]}" if word.isdecimal() else ""
            raise ValueError(f"a call of one or two alleles with 2 or 3 digits each{hint}")
        self._words.add(word)
        digits = len(word) if len(word) < 4 else len(word) // 2
        return len(word) * _WIDTH_UNIT + 1000 * int(word[:digits]) + int(word[-digits:])


def _locus_names(heading: list[str], n_calls: int) -> list[str]:
    """Names may hold spaces, unless only spaces part them."""
    names = [name for line in heading for name in cells_of(unquoted(line), ",") if name]
    if len(names) == n_calls:
        return names
    words = [word for name in names for word in name.split()]
    return words if len(words) == n_calls else names


def _numbered(ids: list[str]) -> list[str]:
    totals, seen = Counter(ids), Counter[str]()
    unique = []
    for name in ids:
        seen[name] += 1
        unique.append(name if name and totals[name] == 1 else f"{name or 'sample'}#{seen[name]}")
    return unique


def _population_names(ids: list[str], populations: list[int], given: list[str]) -> list[str]:
    """The name after Pop, or else the id that all members share, or else a number."""
    members: dict[int, list[str]] = {}
    for name, population in zip(ids, populations, strict=True):
        members.setdefault(population, []).append(name)
    names = {
        population: given[population] or (own[0] if len(own) > 1 == len(set(own)) else "")
        for population, own in members.items()
    }
    unique = _numbered([name or f"pop{place}" for place, name in enumerate(names.values(), 1)])
    return [*map(dict(zip(names, unique, strict=True)).__getitem__, populations)]
