"""Allele counts that are not whole numbers, at two bytes each."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Ints, Singles
from algorithms.genotypes.packed import PackedGenotypes, unpack_codes

Steps = NDArray[np.uint16]

# Steps to one allele. Four decimals are held exactly, and so are thirds, fifths and eighths.
ONE_ALLELE = 30_000
NO_DOSAGE = 0xFFFF

_STEPS_OF_CODE = np.array([0, NO_DOSAGE, ONE_ALLELE, 2 * ONE_ALLELE], np.uint16)
_CODES = unpack_codes(np.arange(256, dtype=np.uint8)[:, None], 4)
# Each byte's four calls as one word; and then again, for rows that count the first allele.
_STEPS_OF_BYTE = (
    np.stack([_STEPS_OF_CODE[_CODES], _STEPS_OF_CODE[[3, 1, 2, 0]][_CODES]]).view(np.uint64).ravel()
)


@dataclass(frozen=True, eq=False)
class Dosages:
    """`steps`, (m, n), runs from 0 to 2 * ONE_ALLELE, with NO_DOSAGE where a call is missing."""

    steps: Steps

    @property
    def n_markers(self) -> int:
        return len(self.steps)

    @property
    def n_samples(self) -> int:
        return int(self.steps.shape[1])

    def values(self, markers: Ints | slice) -> Singles:
        """Dosages from 0 to 2, (markers, n), with NaN where a call is missing."""
        steps = self.steps[markers]
        return np.where(steps == NO_DOSAGE, np.float32("nan"), steps / np.float32(ONE_ALLELE))


Genotypes = PackedGenotypes | Dosages


def at_markers(genotypes: Genotypes, markers: Ints | slice) -> Genotypes:
    if isinstance(genotypes, Dosages):
        return Dosages(genotypes.steps[markers])
    rows, counts_first = genotypes.rows[markers], genotypes.counts_first[markers]
    return PackedGenotypes(rows, genotypes.n_samples, counts_first)


def steps_of(genotypes: Genotypes) -> Steps:
    """Either form as steps, (m, n)."""
    if isinstance(genotypes, Dosages):
        return genotypes.steps
    words = _STEPS_OF_BYTE.take(genotypes.rows + np.uint16(256) * genotypes.counts_first[:, None])
    return np.ascontiguousarray(words.view(np.uint16)[:, : genotypes.n_samples])
