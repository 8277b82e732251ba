"""BCF, read by cyvcf2."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.arrays import Floats
from algorithms.errors import InputError
from app.formats.gauge import Gauge
from app.formats.genotypes.bcf_types import FLOAT, INTEGERS, field_types
from app.formats.genotypes.builder import GenotypeBuilder, placed_loci
from app.formats.genotypes.encoding import ABSENT, is_dosage, loci_at_once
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
                builder.add(loci, *encode_records(records, len(names)))
                tally.add(records)
        finally:
            source.close()
    return Part("BCF", builder, (path,), closing_notes(path, tally))


def _records(path: Path, source: Any, n_samples: int) -> Iterator[Record]:
    number = 1
    try:
        with open_stream(path) as stream:
            types = field_types(stream, n_samples)
            for variant in source:
                yield _record(variant, next(types), n_samples)
                number += 1
    except Exception as error:  # cyvcf2 raises nothing narrower.
        problem = error if isinstance(error, ValueError) else "the file is truncated or damaged."
        raise InputError(f"{path.name}, record {number}: {problem}") from None


def _record(variant: Any, types: list[int], n_samples: int) -> Record:
    place = (variant.CHROM, variant.POS, variant.ID or ".", [variant.REF, *(variant.ALT or ".")])
    # Where a key repeats, htslib takes the first.
    fields = dict(reversed([*zip(variant.FORMAT, types, strict=True)]))

    def dosages() -> Floats:
        if fields["DS"] not in (*INTEGERS, FLOAT):
            raise ValueError("its dosages are damaged.")
        values: Floats = variant.format("DS").T.astype(float)
        if not is_dosage(values).all():
            raise ValueError("a dosage is not from 0 to 2.")
        return values

    if "GT" not in fields:
        return Record(*place, dosages=dosages() if "DS" in fields else None)
    if fields["GT"] not in INTEGERS:
        raise ValueError("its calls are damaged.")
    calls = variant.genotype.array()[:, :-1]  # The last column flags phased calls.
    if len(calls) != n_samples or calls.shape[1] > MAX_PLOIDY or calls.min() < ABSENT:
        raise ValueError("its calls are damaged.")
    record = Record(*place, calls=calls)
    return record.filled(dosages) if "DS" in fields else record
