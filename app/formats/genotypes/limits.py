"""How large a genotype file may be, and whether what must stay in memory fits there."""

from algorithms.errors import InputError
from app.formats.gauge import Gauge
from app.formats.genotypes.store import check_calls_fit
from app.formats.memory import check_memory

MAX_SAMPLES = 1_000_000
MAX_MARKERS = 100_000_000

BYTES_FOR_A_MARKER = 100  # Its id, place and alleles.

_CHECK_EVERY = 50_000_000  # Bytes.
_FEWER_MARKERS = "Keep fewer markers, for example with plink2 --thin-count."


def check_counts(file: str, n_samples: int, n_markers: int) -> None:
    if n_samples > MAX_SAMPLES or n_markers > MAX_MARKERS:
        raise InputError(
            f"{file} is too large: the limits are {MAX_SAMPLES:,} samples and {MAX_MARKERS:,} "
            "markers. Keep fewer, for example with plink2 --keep or --thin-count."
        )


def check_size(file: str, n_samples: int, n_markers: int) -> None:
    """Refuse what is past the limits, or would not fit in the free memory or on the disk."""
    check_counts(file, n_samples, n_markers)
    check_memory(file, n_markers * BYTES_FOR_A_MARKER, _FEWER_MARKERS)
    check_calls_fit(file, n_samples, n_markers)


class MemoryWatch:
    """Refuses a file as soon as it shows that what a reader holds will outgrow the memory."""

    def __init__(self, file: str, gauge: Gauge, advice: str = _FEWER_MARKERS) -> None:
        self._file, self._gauge, self._advice, self._checked = file, gauge, advice, 0.0

    def holding(self, size: float) -> None:
        if size > self._checked + _CHECK_EVERY:
            self._checked = size
            # There must be room to go on past the next check.
            to_come = self._gauge.forecast(size) - size + 4 * _CHECK_EVERY
            check_memory(self._file, to_come, self._advice)
