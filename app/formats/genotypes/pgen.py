"""PLINK 2 sets: a pgen of calls, read by pgenlib, a pvar of markers and a psam of samples."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.arrays import Bools
from algorithms.errors import InputError
from algorithms.genotypes.packed import NO_CALL
from algorithms.work import spans
from app.formats.gauge import Gauge
from app.formats.genotypes.builder import GenotypeBuilder
from app.formats.genotypes.encoding import (
    UNCALLED,
    Encoded,
    encode_calls,
    encode_counts,
    encode_dosages,
    is_later,
    loci_at_once,
)
from app.formats.genotypes.file_sets import Part, beside, check_not_compressed
from app.formats.genotypes.libraries import library
from app.formats.genotypes.limits import check_size
from app.formats.genotypes.marker_tables import BIM, Markers, read_markers
from app.formats.genotypes.pedigree import read_psam
from app.formats.reading import ReadOptions

_MOST_ALLELES = 255


def read(pgen: Path, _: ReadOptions, progress: Gauge) -> Part:
    pgenlib = library("pgenlib", pgen, "plink2 --make-bed")
    check_not_compressed(pgen)
    pvar, psam = beside(pgen, ".pvar", ".bim"), beside(pgen, ".psam", ".fam")
    builder = GenotypeBuilder(pgen.name, read_psam(psam), progress)
    markers = read_markers(pvar, BIM, progress)
    n, m = len(builder.samples.ids), markers[-1].span.stop
    check_size(pgen.name, n, m)
    sizes = np.concatenate([[alts.count(",") + 2 for alts in block.first] for block in markers])
    if sizes.max() > _MOST_ALLELES:
        raise InputError(f"{pvar.name} has a marker with over {_MOST_ALLELES} alleles.")
    offsets = np.cumulative_sum(sizes, include_initial=True).astype(np.uintp)
    try:
        with pgenlib.PgenReader(os.fsencode(pgen), n, m, None, offsets) as reader:
            for block in markers:
                for span in spans(len(block.first), loci_at_once(n)):
                    progress(f"Reading {pgen.name}", (block.span.start + span.start) / m)
                    parts = _encode(reader, n, block, span, sizes[block.span][span] > 2)
                    builder.add(block.loci[span], *parts)
    except (RuntimeError, IndexError) as error:
        detail = error.args[0]
        detail = detail.decode(errors="replace") if isinstance(detail, bytes) else str(detail)
        raise InputError(
            f"{pgen.name} is damaged, or does not match the {n:,} samples of {psam.name} and the "
            f"{m:,} markers of {pvar.name}: {detail.strip().rstrip('.')}."
        ) from None
    return Part("PLINK 2 pgen", builder, (pgen, pvar, psam))


def _encode(reader: Any, n: int, block: Markers, span: slice, many: Bools) -> Iterator[Encoded]:
    start, alts, refs = block.span.start + span.start, block.first[span], block.second[span]
    if len(plain := np.flatnonzero(~many)):
        values = np.empty((len(plain), n), np.float32)
        reader.read_dosages_list((start + plain).astype(np.uint32), values)
        given, other = ([names[locus] for locus in plain.tolist()] for names in (alts, refs))
        mirrored = is_later(other, given)
        counts = values.astype(np.int8)
        if (counts == values).all():
            # The low bits of -9, the missing call, are NO_CALL.
            columns = encode_counts((counts & NO_CALL).astype(np.uint8), mirrored)
        else:
            columns = encode_dosages(np.where(values < 0, np.nan, values), mirrored)
        yield columns.naming(given, other, mirrored).at(plain)
    if len(others := np.flatnonzero(many)):
        calls = np.empty((len(others), 2 * n), np.int32)
        reader.read_alleles_list((start + others).astype(np.uint32), calls)
        names = [[refs[locus], *alts[locus].split(",")] for locus in others.tolist()]
        yield encode_calls(calls.clip(UNCALLED).reshape(-1, n, 2), names).at(others)
