"""Parts of the genotypes, and their whole calls, in either form."""

import numpy as np

from algorithms.arrays import Bytes, Ints
from algorithms.genotypes.dosages import NO_DOSAGE, ONE_ALLELE, Dosages, Genotypes, at_markers
from algorithms.genotypes.packed import NO_CALL, PackedGenotypes, pack, pack_codes
from algorithms.work import Progress, map_blocks, silent, spans

_BLOCK_CALLS = 2_000_000


def marker_spans(n_markers: int, n_samples: int) -> list[slice]:
    """Blocks of markers that are small enough to unpack."""
    return spans(n_markers, max(1, _BLOCK_CALLS // n_samples))


def whole_calls(
    genotypes: Genotypes, samples: Ints | None = None, progress: Progress = silent
) -> PackedGenotypes:
    """The calls of `samples`, or of all. Dosages are rounded, a half to the heterozygote."""
    if samples is None and isinstance(genotypes, PackedGenotypes):
        return genotypes
    chosen = np.arange(genotypes.n_samples) if samples is None else samples
    rows = np.empty((genotypes.n_markers, -(-len(chosen) // 4)), np.uint8)

    def fill(span: slice) -> None:
        rows[span] = _rows_of(genotypes, span, chosen)

    map_blocks(fill, marker_spans(len(rows), len(chosen)), progress, "Gathering calls")
    if isinstance(genotypes, Dosages):
        return PackedGenotypes(rows, len(chosen), np.zeros(len(rows), bool))
    return PackedGenotypes(rows, len(chosen), genotypes.counts_first)


def rows_at(genotypes: Genotypes, markers: Ints) -> tuple[Bytes, Ints]:
    """Packed rows that hold a block of `markers`, and their places. Only dosages are copied."""
    if isinstance(genotypes, PackedGenotypes):
        return genotypes.rows, markers
    return whole_calls(at_markers(genotypes, markers)).rows, np.arange(len(markers))


def _rows_of(genotypes: Genotypes, markers: slice, samples: Ints) -> Bytes:
    if isinstance(genotypes, PackedGenotypes):
        shifts = (2 * (samples % 4)).astype(np.uint8)
        codes = genotypes.rows[markers].take(samples // 4, axis=1) >> shifts & 3
        return pack_codes(np.asarray(codes, np.uint8))
    steps = genotypes.steps[markers].take(samples, axis=1)
    counts = (steps >= ONE_ALLELE // 2).astype(np.uint8) + (steps > 3 * ONE_ALLELE // 2)
    counts[steps == NO_DOSAGE] = NO_CALL
    return pack(counts.T).rows
