"""Append the samples of a second data set, at the first one's markers and in its coding."""

from collections.abc import Generator

import numpy as np

from algorithms.arrays import Bools, Ints
from algorithms.genotypes.dosages import (
    NO_DOSAGE,
    ONE_ALLELE,
    Dosages,
    Genotypes,
    at_markers,
    steps_of,
)
from algorithms.genotypes.packed import MISSING, PackedGenotypes, pack_codes, unpack_codes
from algorithms.work import spans, stream_blocks

NO_SOURCE = -1

_CALLS_AT_ONCE = 2_000_000

# What becomes of each code: kept, mirrored, the first or the second homozygote, and missing.
_RECODINGS = np.array([[0, 1, 2, 3], [3, 1, 2, 0], [0, 1, 0, 0], [3, 1, 3, 3], [MISSING] * 4])
_BYTES = unpack_codes(np.arange(256, dtype=np.uint8)[:, None], 4)
_RECODED = np.array([pack_codes(new.astype(np.uint8)[_BYTES]).ravel() for new in _RECODINGS])


def appended_blocks(
    first: Genotypes, second: Genotypes, sources: Ints, mirrored: Bools, zero: Bools
) -> Generator[Genotypes, None, None]:
    """The calls of both, a block of markers at a time. The arrays run over the markers of `first`.

    `sources` are markers of `second`, or NO_SOURCE. A `mirrored` one counts the other allele. At a
    `zero` one, every sample that is called has no copy of the allele.
    """
    n, m = first.n_samples + second.n_samples, first.n_markers
    blocks = spans(m, max(1, _CALLS_AT_ONCE // n))
    if isinstance(first, PackedGenotypes) and isinstance(second, PackedGenotypes):
        opposite = mirrored ^ first.counts_first ^ second.counts_first[sources]
        ways = np.select([sources == NO_SOURCE, zero], [4, 2 + first.counts_first], opposite)
        whole, rest = divmod(first.n_samples, 4)

        def joined_codes(span: slice) -> Genotypes:
            added = _RECODED[ways[span, None], second.rows[sources[span]]]
            last = unpack_codes(first.rows[span, whole:], rest)
            ends = pack_codes(np.hstack([last, unpack_codes(added, second.n_samples)]))
            rows = np.hstack([first.rows[span, :whole], ends])
            return PackedGenotypes(rows, n, first.counts_first[span])

        return stream_blocks(joined_codes, blocks)

    def joined_steps(span: slice) -> Genotypes:
        added = steps_of(at_markers(second, sources[span]))
        gaps = (added == NO_DOSAGE) | (sources[span, None] == NO_SOURCE)
        added = np.where(mirrored[span, None], 2 * ONE_ALLELE - added, added) * ~zero[span, None]
        own = steps_of(at_markers(first, span))
        return Dosages(np.hstack([own, np.where(gaps, np.uint16(NO_DOSAGE), added)]))

    return stream_blocks(joined_steps, blocks)
