"""BCF, read by cyvcf2."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from algorithms.arrays import Bytes, Floats
from algorithms.errors import InputError
from algorithms.genotypes.packed import MISSING, pack_codes
from app.formats.gauge import Gauge
from app.formats.genotypes.bcf_fields import FLOAT, INTEGERS, Field, format_fields, usual_codes
from app.formats.genotypes.builder import GenotypeBuilder, placed_loci
from app.formats.genotypes.encoding import ABSENT, Encoded, encode_packed, is_dosage, loci_at_once
from app.formats.genotypes.file_sets import Part
from app.formats.genotypes.libraries import library
from app.formats.genotypes.vcf_records import (
    MAX_PLOIDY,
    Record,
    Tally,
    closing_notes,
    encode_records,
    vcf_samples,
)
from app.formats.reading import ReadOptions
from app.formats.streams import open_stream

_MOST_RECORDS = 2_000  # Between points to cancel at.


class _Usual(NamedTuple):
    """A record of two alleles, with its calls as in a bed."""

    chromosome: str
    position: int
    name: str
    alleles: list[str]
    codes: Bytes


def read(path: Path, _: ReadOptions, progress: Gauge) -> Part:
    cyvcf2 = library("cyvcf2", path, "bcftools view -Oz, or plink2 --make-bed")
    cyvcf2.cyvcf2.set_htslib_log_level(0)
    # Given a descriptor, htslib takes no name for an address, and its place in the file shows.
    with path.open("rb", buffering=0) as file:
        try:
            source = cyvcf2.VCF(os.dup(file.fileno()))
            names, header = source.samples, source.raw_header
        except Exception:  # cyvcf2 raises nothing narrower.
            raise InputError(
                f"{path.name} is not a BCF file, or its header is damaged or has duplicate ids."
            ) from None
        try:
            builder = GenotypeBuilder(path.name, vcf_samples(path, names, header), progress)
            stream, tally = _records(path, source, len(names)), Tally()
            while records := list(islice(stream, min(loci_at_once(len(names)), _MOST_RECORDS))):
                progress(f"Reading {path.name}", file.tell() / path.stat().st_size)
                ids, chromosomes = [x.name for x in records], [x.chromosome for x in records]
                loci = placed_loci(ids, chromosomes, np.array([x.position for x in records]))
                builder.add(loci, *_encode(records, len(names), tally))
        finally:
            source.close()
    return Part("BCF", builder, (path,), closing_notes(path, tally))


def _encode(records: list[Record | _Usual], n: int, tally: Tally) -> Iterator[Encoded]:
    usual = {at: x for at, x in enumerate(records) if isinstance(x, _Usual)}
    others = {at: x for at, x in enumerate(records) if isinstance(x, Record)}
    tally.add([*others.values()], len(usual))
    if usual:
        rows = pack_codes(np.stack([x.codes for x in usual.values()]))
        refs, alts = ([x.alleles[side] for x in usual.values()] for side in (0, 1))
        yield encode_packed(rows, n, refs, alts).at(np.array([*usual]))
    for columns in encode_records([*others.values()], n):
        yield columns.at(np.array([*others]))


def _records(path: Path, source: Any, n_samples: int) -> Iterator[Record | _Usual]:
    number = 1
    try:
        with open_stream(path) as stream:
            stored = format_fields(stream, n_samples)
            for variant in source:
                yield _record(variant, next(stored), n_samples)
                number += 1
    except Exception as error:  # cyvcf2 raises nothing narrower.
        problem = error if isinstance(error, ValueError) else "the file is truncated or damaged."
        raise InputError(f"{path.name}, record {number}: {problem}") from None


def _record(variant: Any, stored: list[Field], n_samples: int) -> Record | _Usual:
    place = (variant.CHROM, variant.POS, variant.ID or ".", [variant.REF, *(variant.ALT or ".")])
    # Where a key repeats, htslib takes the first.
    fields = dict(reversed([*zip(variant.FORMAT, stored, strict=True)]))

    def dosages() -> Floats:
        if fields["DS"].kind not in (*INTEGERS, FLOAT):
            raise ValueError("its dosages are damaged.")
        values: Floats = variant.format("DS").T.astype(float)
        if not is_dosage(values).all():
            raise ValueError("a dosage is not from 0 to 2.")
        return values

    if "GT" not in fields:
        return Record(*place, dosages=dosages() if "DS" in fields else None)
    codes = usual_codes(fields["GT"]) if len(variant.ALT) == 1 else None
    if codes is not None and len(codes) == n_samples and not ("DS" in fields and MISSING in codes):
        return _Usual(*place, codes)
    if fields["GT"].kind not in INTEGERS:
        raise ValueError("its calls are damaged.")
    calls = variant.genotype.array()[:, :-1]  # The last column flags phased calls.
    if len(calls) != n_samples or calls.shape[1] > MAX_PLOIDY or calls.min() < ABSENT:
        raise ValueError("its calls are damaged.")
    record = Record(*place, calls=calls)
    return record.filled(dosages) if "DS" in fields else record
