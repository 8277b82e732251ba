"""VCF, plain or gzipped."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats
from algorithms.errors import InputError
from algorithms.genotypes.dosages import NO_DOSAGE, ONE_ALLELE
from algorithms.work import executor
from app.formats.gauge import Gauge
from app.formats.genotypes.builder import GenotypeBuilder, placed_loci
from app.formats.genotypes.encoding import ABSENT, UNCALLED, encode_packed
from app.formats.genotypes.file_sets import Part
from app.formats.genotypes.lexicon import Lexicon, Numbers, dosage_steps
from app.formats.genotypes.lines import bad_line, cells_of, is_filled
from app.formats.genotypes.signatures import VCF_HEADER
from app.formats.genotypes.vcf_records import (
    MAX_PLOIDY,
    Record,
    Tally,
    closing_notes,
    encode_records,
    vcf_samples,
)
from app.formats.genotypes.vcf_scan import Scan, field_of_each, scan
from app.formats.reading import ReadOptions
from app.formats.text import text_blocks

_BLOCK = 1 << 20
_AHEAD = 4
_FIXED_COLUMNS = 9
_DIPLOID = re.compile(r"\t[0-9.]+[/|][0-9.]+[\t\n:]")
_GENOTYPE = re.compile(r"[/|]?([0-9]{1,4}|\.)([/|]([0-9]{1,4}|\.))*")


def read(path: Path, _: ReadOptions, progress: Gauge) -> Part:
    notes: list[str] = []
    blocks = _ended(path, text_blocks(path, progress, _BLOCK), notes)
    number, source, names, rest = _read_header(path, blocks)
    builder = GenotypeBuilder(path.name, vcf_samples(path, names, source), progress)
    parser, tally = _Parser(names), Tally()
    for block in _scans(chain([rest] if rest else [], blocks), len(names)):
        records: list[Record] = []
        places = []
        for index, (usual, start, stop) in enumerate(block.others):
            try:
                record = parser.parse(block.text[start:stop])
            except ValueError as error:
                raise bad_line(path, number + 1 + usual + index, error) from None
            if record:
                places.append(usual + len(records))
                records.append(record)
        _add(builder, block, records, places)
        number += block.n_lines
        tally.add(records, len(block.rows))
    return Part("VCF", builder, (path,), closing_notes(path, tally) + notes)


def warm_up() -> None:
    """Compile the kernels, which the first VCF would wait for."""
    line = "1\t1\t.\tA\tC\t.\t.\t.\tGT\t0/1"
    scan(f"{line}\n", 1)
    _Parser(["sample"]).parse(line.encode())


def _ended(path: Path, blocks: Iterable[str], notes: list[str]) -> Iterator[str]:
    """End the last line too. Programs do, so a file that does not may have been cut."""
    before = ""
    for block in blocks:
        if block.endswith("\n"):
            yield (before := block)
            continue
        last = block.rpartition("\t")[2]
        if last.isdecimal() and _DIPLOID.search(before + block):
            raise InputError(
                f'{path.name} seems truncated: it ends in the call "{last[:40]}", without a line '
                "break. Copy or download it again. If that call is haploid, add the line break."
            )
        notes.append(f"{path.name} does not end in a line break: it may be truncated.")
        yield block + "\n"


def _read_header(path: Path, blocks: Iterator[str]) -> tuple[int, str, list[str], str]:
    """The number of the #CHROM line, the ##source lines, the samples, and the block's rest."""
    number, source = 0, ""
    for block in blocks:
        start = 0
        while start < len(block):
            stop = block.index("\n", start) + 1
            line, number, start = block[start:stop], number + 1, stop
            if VCF_HEADER.match(line):
                if line.count("\t") < _FIXED_COLUMNS - 2:
                    raise bad_line(path, number, "the columns of a VCF must be parted by tabs.")
                return number, source, _sample_names(line), block[stop:]
            if line.startswith("##source"):
                source += line
            elif line.strip().count("\t") > 6 and not line.lstrip('"').startswith("##"):
                raise bad_line(path, number, "expected the #CHROM line, which names the samples.")
    raise InputError(f"{path.name} has no #CHROM line: it is not a VCF, or it is truncated.")


def _sample_names(header: str) -> list[str]:
    return cells_of(header.rstrip(), "\t")[_FIXED_COLUMNS:]


def _scans(blocks: Iterable[str], n_samples: int) -> Iterator[Scan]:
    """Other threads scan while this one inflates."""
    queued: deque[Future[Scan]] = deque()
    for block in blocks:
        queued.append(executor().submit(scan, block, n_samples))
        if len(queued) > _AHEAD:
            yield queued.popleft().result()
    yield from (future.result() for future in queued)


def _add(builder: GenotypeBuilder, block: Scan, records: list[Record], places: list[int]) -> None:
    """`places` are those of `records` among all of the block's."""
    n, total = len(builder.samples.ids), len(block.rows) + len(records)
    chromosomes, ids, refs, alts = (block.heads[column::4] for column in range(4))
    usual, positions = encode_packed(block.rows, n, refs, alts), block.positions
    parts = [usual]
    if records:
        own = np.delete(np.arange(total), places)
        parts = [usual.at(own), *(x.at(np.array(places)) for x in encode_records(records, n))]
        order = np.argsort(np.concatenate([own, places]))
        ids += [record.name for record in records]
        chromosomes += [record.chromosome for record in records]
        ids, chromosomes = ([cells[at] for at in order.tolist()] for cells in (ids, chromosomes))
        positions = np.concatenate([positions, [record.position for record in records]])[order]
    if total:
        builder.add(placed_loci(ids, chromosomes, positions), *parts)


class _Parser:
    """Reads any line. Its ValueError says what is wrong with one."""

    def __init__(self, names: list[str]) -> None:
        self._names = names
        self._genotypes, self._dosages = Lexicon(self._genotype), Lexicon(dosage_steps)
        # A row for each spelling of a call that was met.
        self._calls = np.empty((16, MAX_PLOIDY), np.int16)
        self._n_calls, self._ploidy = 0, 1

    def parse(self, line: bytes) -> Record | None:
        text = line.decode()
        if '"' in text:
            line = "\t".join(cells_of(text, "\t")).encode()
        *head, cells = line.split(b"\t", _FIXED_COLUMNS)
        if (header := VCF_HEADER.match(text)) and _sample_names(text) != self._names:
            raise ValueError("a second header names other samples, or them in another order.")
        if header or text.lstrip('" ').startswith("##") or not is_filled(text):
            return None
        if len(head) < _FIXED_COLUMNS:
            raise ValueError(
                f"{len(head) + 1} columns instead of {_FIXED_COLUMNS + len(self._names):,}. "
                "Is the file truncated?"
            )
        chromosome, position, name, ref, alts, *_, keys = (x.decode().strip() for x in head)
        alleles, fields = [ref, *alts.split(",")], keys.upper().split(":")
        place = (chromosome, _position(position), name or ".", alleles)
        cells = self._one_for_each(cells)

        def dosages() -> Floats:
            return self._dosage_table(field_of_each(cells, fields.index("DS")), len(alleles) - 1)

        if "GT" in fields:
            spellings = self._read(self._genotypes, field_of_each(cells, fields.index("GT")))
            record = Record(*place, calls=self._calls[:, : self._ploidy].take(spellings, axis=0))
            return record.filled(dosages) if "DS" in fields else record
        return Record(*place, dosages=dosages() if "DS" in fields else None)

    def _one_for_each(self, cells: bytes) -> bytes:
        n, found = len(self._names), cells.count(b"\t") + 1
        if found > n and (cells := cells.rstrip()).count(b"\t") < n:
            return cells + b"\t" * (n - 1 - cells.count(b"\t"))
        if found != n:
            hint = " Is the file truncated?" if found < n else ""
            raise ValueError(f"{found:,} calls, but the header names {n:,} samples.{hint}")
        return cells

    def _read(self, lexicon: Lexicon, text: bytes, each: int = 1) -> Numbers:
        numbers = lexicon.read(text)
        if len(numbers) != each * len(self._names):
            raise ValueError("a call is damaged, or does not fit the record's ALT alleles.")
        return numbers

    def _dosage_table(self, text: bytes, n_alts: int) -> Floats:
        if n_alts > 1:
            text = re.sub(rb"(?<![^\t])\.\t", b". " * n_alts, text).replace(b",", b" ")
        steps = self._read(self._dosages, text, n_alts).reshape(-1, n_alts).T
        return np.where(steps == NO_DOSAGE, np.nan, steps / ONE_ALLELE)

    def _genotype(self, word: str) -> int:
        alleles = re.findall(r"[^/|]+", word)
        if not _GENOTYPE.fullmatch(word) or len(alleles) > MAX_PLOIDY:
            raise ValueError(f"a genotype such as 0/1, with at most {MAX_PLOIDY} alleles")
        if self._n_calls == len(self._calls):
            self._calls = np.vstack([self._calls, self._calls])
        row: NDArray[np.int16] = self._calls[self._n_calls]
        row[:] = ABSENT
        row[: len(alleles)] = [UNCALLED if allele == "." else int(allele) for allele in alleles]
        self._n_calls, self._ploidy = self._n_calls + 1, max(self._ploidy, len(alleles))
        return self._n_calls - 1


def _position(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        raise ValueError(f'"{cell[:40]}" is not a position.') from None
