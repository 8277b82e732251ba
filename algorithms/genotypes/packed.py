"""Genotype calls at two bits each, laid out as in a PLINK bed file."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Bytes

# The two-bit codes. The first sample of a byte is in its low bits.
FIRST_HOMOZYGOTE, MISSING, HETEROZYGOTE, SECOND_HOMOZYGOTE = range(4)

# The count that `pack` and `unpack` use for a missing call.
NO_CALL = 3

_SHIFTS = np.arange(0, 8, 2, dtype=np.uint8)
_CODE_OF_COUNT = np.array([FIRST_HOMOZYGOTE, HETEROZYGOTE, SECOND_HOMOZYGOTE, MISSING], np.uint8)
_COUNT_OF_CODE = np.array([[0, NO_CALL, 1, 2], [2, NO_CALL, 1, 0]], np.uint8)
_CODES_OF_BYTE = (np.arange(256, dtype=np.uint8)[:, None] >> _SHIFTS & 3).view(np.uint32).ravel()


@dataclass(frozen=True, eq=False)
class PackedGenotypes:
    """Calls of n samples at m markers.

    Attributes
    ----------
    rows : (m, ceil(n / 4)), often a memory map
    counts_first : (m,), true where the counted allele is the first of the two
    """

    rows: Bytes
    n_samples: int
    counts_first: Bools

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", np.ascontiguousarray(self.rows))
        # Being read-only always, like a memory map, also saves numba a second compile.
        self.rows.flags.writeable = False

    @property
    def n_markers(self) -> int:
        return len(self.rows)

    def unpack(self, samples: slice) -> Bytes:
        """Allele counts, (samples, m), with NO_CALL where a call is missing."""
        chosen = np.arange(self.n_samples)[samples]
        codes = (self.rows[:, chosen // 4] >> _SHIFTS[chosen % 4]) & 3
        return np.asarray(_COUNT_OF_CODE[self.counts_first.astype(np.uint8), codes.T])


def pack_codes(codes: Bytes) -> Bytes:
    """Put two-bit codes, (m, n), four to a byte. The padding is zero."""
    padded = np.zeros((len(codes), codes.shape[1] + -codes.shape[1] % 4), np.uint8)
    padded[:, : codes.shape[1]] = codes
    # One product moves the low two bits of each of four bytes into the top byte.
    return np.asarray(padded.view("<u4") * np.uint32(0x01041040) >> 24, np.uint8)


def unpack_codes(rows: Bytes, n_samples: int) -> Bytes:
    """The inverse of `pack_codes`."""
    return _CODES_OF_BYTE.take(rows).view(np.uint8)[:, :n_samples]


def pack(counts: Bytes) -> PackedGenotypes:
    """Pack counts of the second allele, (n, m), with NO_CALL where a call is missing."""
    n_samples, n_markers = counts.shape
    rows = pack_codes(_CODE_OF_COUNT[counts.T])
    return PackedGenotypes(rows, n_samples, np.zeros(n_markers, bool))
