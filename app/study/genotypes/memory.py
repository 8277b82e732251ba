"""What matrices over pairs of samples need. One that will not fit is refused before it is made."""

import math

import psutil

from app.formats.memory import check_memory

# Bytes for each pair of samples at the peak. A kernel holds the Gram matrix, itself, and the
# working copies of its factorisation; PCA holds one matrix and the counts of shared markers.
KERNEL_BYTES, PCA_BYTES = 32, 16
ATLAS_BYTES = 12  # Its similarities, and a copy of the matrix without replicates.
CROSS_BYTES = 40  # For each pair of a projected and a fitted sample.

_SHARE_OF_MEMORY = 0.75
_ADVICE = "Close other programs, or set Fit at most (--fit-at-most) lower."


def most_that_fit() -> int:
    """It goes by the installed memory, not the free, so that a machine always decides alike."""
    usable = _SHARE_OF_MEMORY * psutil.virtual_memory().total
    return math.isqrt(int(usable / (KERNEL_BYTES + PCA_BYTES + ATLAS_BYTES)))


def check_pairs(n_samples: int, bytes_per_pair: float, against: int = 0) -> None:
    """The pairs are among the samples, or between them and `against` others."""
    needed = bytes_per_pair * n_samples * (against or n_samples)
    check_memory(f"Comparing {n_samples:,} samples", needed, _ADVICE)
