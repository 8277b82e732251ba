"""EIGENSOFT sets: a geno of reference-allele counts, a snp of markers and an ind of samples."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from algorithms.arrays import Bytes
from algorithms.errors import InputError
from algorithms.genotypes.packed import NO_CALL, pack_codes, unpack_codes
from algorithms.work import spans
from app.formats.gauge import Gauge
from app.formats.genotypes.builder import GenotypeBuilder
from app.formats.genotypes.by_sample import turned
from app.formats.genotypes.encoding import encode_counts, is_later, loci_at_once
from app.formats.genotypes.file_sets import Part, beside, check_not_compressed
from app.formats.genotypes.limits import check_size
from app.formats.genotypes.lines import Lines, bad_line, numbered_lines, word_rows
from app.formats.genotypes.marker_tables import (
    CHROMOSOME,
    FIRST,
    ID,
    MAP,
    POSITION,
    SECOND,
    Markers,
    read_markers,
)
from app.formats.genotypes.samples import Samples, named_samples, sex_of
from app.formats.reading import ReadOptions
from app.formats.streams import open_stream
from app.formats.wording import some_of

# Gives the counts, (loci, n), at each span of markers in turn.
Source = Callable[[slice], Bytes]

_SNP = ((ID, CHROMOSOME, MAP, POSITION, FIRST, SECOND), (ID, CHROMOSOME, MAP, POSITION))
_HEADER = re.compile(rb"(T?GENO) +(\d+) +(\d+)(?: +([0-9a-f]+))?")
_LEAST_ROW = 48
_NO_LABEL = {"???", "Ignore"}
_CODED_CHROMOSOMES = {"90": "MT", "91": "XY"}

_BAD_DIGIT = 255
_COUNT_OF_DIGIT = np.full(256, _BAD_DIGIT, np.uint8)
_COUNT_OF_DIGIT[list(b"0129")] = 0, 1, 2, NO_CALL
# A packed file has the first call of a byte in its high bits.
_REVERSED = pack_codes(unpack_codes(np.arange(256, dtype=np.uint8)[:, None], 4)[:, ::-1]).ravel()


def read(geno: Path, _: ReadOptions, progress: Gauge) -> Part:
    snp, ind = beside(geno, ".snp"), beside(geno, ".ind")
    samples, notes = _read_ind(ind)
    markers = _with_named_chromosomes(read_markers(snp, _SNP, progress))
    n, m = len(samples.ids), markers[-1].span.stop
    check_size(geno.name, n, m)
    with open_stream(geno) as stream:
        header = _HEADER.match(stream.read(_LEAST_ROW))
    lines = iter(()) if header else numbered_lines(geno)
    source = _packed_source(geno, header, n, m) if header else _text_source(geno, lines, n, m)
    if header and header[4] and int(header[4], 16) != _checksum(samples.ids):
        notes.append(
            f"The ids in {ind.name} are not those that {geno.name} was written with. Renaming "
            "samples is harmless, but if its rows were reordered, the calls are under wrong ids."
        )

    builder = GenotypeBuilder(geno.name, samples, progress)
    for block in markers:
        mirrored, start = is_later(block.second, block.first), block.span.start
        for span in spans(len(mirrored), loci_at_once(n)):
            progress(f"Reading {geno.name}", (start + span.start) / m)
            counts = source(slice(start + span.start, start + span.stop))
            alleles = block.first[span], block.second[span], mirrored[span]
            builder.add(block.loci[span], encode_counts(counts, mirrored[span]).naming(*alleles))
    if extra := next(lines, None):
        raise bad_line(geno, extra[0], f"there are more rows than the {m:,} markers of {snp.name}.")
    form = f"packed {header[1].decode()}" if header else "text"
    return Part(f"EIGENSTRAT ({form})", builder, (geno, snp, ind), notes)


def _read_ind(ind: Path) -> tuple[Samples, list[str]]:
    ids, sexes, labels = [], [], []
    for number, cells in word_rows(ind, 3):
        if cells[0].startswith("#"):
            continue
        if len(cells) < 3 or (len(cells) > 3 and len(cells[1]) > 1):
            raise bad_line(ind, number, "expected an id, a sex and a label.")
        ids.append(cells[0])
        sexes.append(sex_of(cells[1]))
        labels.append(" ".join(cells[2:]))
    columns = {"population": ["" if x in _NO_LABEL else x for x in labels], "sex": sexes}
    ignored = [name for name, label in zip(ids, labels, strict=True) if label == "Ignore"]
    note = f'Marked "Ignore" in {ind.name}, and kept without a label: {some_of(ignored)}.'
    return named_samples(ind.name, ids, columns=columns), [note] if ignored else []


def _with_named_chromosomes(blocks: list[Markers]) -> list[Markers]:
    """90 and 91 are codes, unless the numbers of scaffolds run up to them."""
    names = {name for block in blocks for name in set(block.loci.chromosomes or ())}
    if names.isdisjoint(_CODED_CHROMOSOMES) or not names.isdisjoint(map(str, range(70, 90))):
        return blocks
    renamed = []
    for block in blocks:
        chromosomes = [_CODED_CHROMOSOMES.get(x, x) for x in block.loci.chromosomes or ()]
        renamed.append(replace(block, loci=replace(block.loci, chromosomes=chromosomes)))
    return renamed


def _checksum(ids: tuple[str, ...]) -> int:
    """What a packed header holds of the ids, in their order."""
    total = 0
    for name in ids:
        own = 0
        for character in np.frombuffer(name.encode(), np.int8).tolist():
            own = 23 * own + character
        total = (17 * total ^ own) % 2**32
    return total


def _packed_source(geno: Path, header: re.Match[bytes], n: int, m: int) -> Source:
    check_not_compressed(geno)
    if (stated := (int(header[2]), int(header[3]))) != (n, m):
        raise InputError(
            f"{geno.name} does not match its ind and snp: it holds {stated[0]:,} samples at "
            f"{stated[1]:,} markers, and they list {n:,} and {m:,}."
        )
    transposed, size = header[1] == b"TGENO", geno.stat().st_size
    n_rows, used = (n, -(-m // 4)) if transposed else (m, -(-n // 4))
    width = max(used, _LEAST_ROW)
    start = _LEAST_ROW if transposed else width
    if transposed and size == start + n_rows * used:
        width = used  # plink2 pads short rows, and EIGENSOFT does not.
    if size != (expected := start + n_rows * width):
        raise InputError(
            f"{geno.name} is {'truncated' if size < expected else 'too long'}: {n:,} samples at "
            f"{m:,} markers take {expected:,} bytes, but its size is {size:,}."
        )
    rows = np.asarray(np.memmap(geno, np.uint8, "r", start, (n_rows, width)))

    def counts_at(span: slice) -> Bytes:
        if not transposed:
            return unpack_codes(_REVERSED.take(rows[span]), n)
        before = span.start // 4
        own = _REVERSED.take(rows[:, before : span.stop // 4 + 1])
        return turned(own, slice(span.start - 4 * before, span.stop - 4 * before))

    return counts_at


def _text_source(geno: Path, lines: Lines, n: int, m: int) -> Source:
    def counts_at(span: slice) -> Bytes:
        block = list(islice(lines, span.stop - span.start))
        rows = [line.encode().translate(None, b" \t") for _, line in block]
        for (number, _), row in zip(block, rows, strict=True):
            if len(row) != n:
                problem = f"{len(row):,} calls, which does not match the {n:,} samples of its ind."
                raise bad_line(geno, number, problem)
        if len(rows) < span.stop - span.start:
            raise InputError(
                f"{geno.name} is truncated, or does not match its snp: it has "
                f"{span.start + len(rows):,} rows for {m:,} markers."
            )
        counts = _COUNT_OF_DIGIT.take(np.frombuffer(b"".join(rows), np.uint8)).reshape(-1, n)
        if len(bad := np.flatnonzero(counts.max(axis=1) == _BAD_DIGIT)):
            raise bad_line(geno, block[bad[0]][0], "a call is not 0, 1, 2 or 9.")
        return counts

    return counts_at
