"""Which markers lie on sex and mitochondrial chromosomes."""

from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Bools, Ints

_NAMED = {"X", "Y", "XY", "PAR1", "PAR2", "Z", "W", "M", "MT"}
_PLINK_HUMAN_CODES = {"23", "24", "25", "26"}

# Human autosomes 1 to 22 in megabases. Builds 36 to 38 lie within _BUILD_SLACK of these.
_HUMAN_MEGABASES = (
    *(249, 243, 198, 191, 181, 171, 159, 146, 141, 136, 135),
    *(134, 115, 107, 103, 90, 81, 78, 59, 63, 48, 51),
)
_BUILD_SLACK = 6


def is_sex_or_mitochondrial(names: Sequence[str], chromosome: Ints, position: Ints) -> Bools:
    """Flag markers, each given by an index into `names` and a position in base pairs."""
    plain = [name.upper().removeprefix("CHR") for name in names]
    dropped = set(_NAMED)
    if _PLINK_HUMAN_CODES.intersection(plain) and _is_plainly_human(plain, chromosome, position):
        dropped |= _PLINK_HUMAN_CODES
    return np.array([name in dropped for name in plain], bool)[chromosome]


def _is_plainly_human(names: list[str], chromosome: Ints, position: Ints) -> bool:
    """In other species, 23 to 26 are autosomes. Human autosomes give themselves away by length."""
    last = np.zeros(len(names), np.int64)
    np.maximum.at(last, chromosome, position)
    reach = {
        int(name): end / 1e6 for name, end in zip(names, last, strict=True) if name.isdecimal()
    }
    autosomes = [(reach[c], size) for c, size in enumerate(_HUMAN_MEGABASES, 1) if c in reach]
    return bool(
        max(reach) <= 26
        and all(end <= size + _BUILD_SLACK for end, size in autosomes)
        and sum(end >= 0.8 * size for end, size in autosomes) > len(autosomes) / 2
    )
