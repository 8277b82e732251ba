"""Fitted samples whose gaps are no random share of the markers, as after merging two arrays.

The Gram matrix scales a pair's product up by the count of its markers. Common alleles vary more
than rare ones, so a sample that keeps mostly one kind would lie too far out, or too far in.
"""

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.genotypes.dosages import Genotypes
from algorithms.genotypes.packed import MISSING
from algorithms.genotypes.quality import ENOUGH_CALLS, Kept, narrowed
from algorithms.genotypes.tallies import sum_by_sample, tally_markers
from algorithms.work import Progress

_MOST_SKEW = 0.1  # Of the mean variance. A sample moves out or in by about as much.
_STANDARD_ERRORS = 5
_A_BATCH = 0.1  # Of the fitted samples. So many may have populations and labels of their own.
_STRICTNESS = (0.5, 0.75, 0.9)  # Least call rates in a batch, as shares of its best markers'.


def unevenly_called(genotypes: Genotypes, kept: Kept, progress: Progress) -> Bools:
    """Flag, (n,), the fitted samples whose markers vary clearly more, or less, than all do."""
    variance = kept.tally.frequency * (1 - kept.tally.frequency)
    excess, calls = variance / variance.mean() - 1, np.maximum(kept.calls, 1)
    at_most = (len(excess) - kept.calls) * np.abs(excess).max() / calls
    if not (gappy := kept.samples & (at_most > _MOST_SKEW)).any():
        return np.asarray(gappy)
    # The excess sums to 0, so what the gaps hold, the calls lack.
    values: Floats = np.outer(excess, np.arange(4) == MISSING)
    skew = sum_by_sample(genotypes, kept.markers, values, progress) / calls
    by_chance = _STANDARD_ERRORS * excess.std() / np.sqrt(calls)
    return np.asarray(gappy & (np.abs(skew) > np.maximum(_MOST_SKEW, by_chance)))


def evened(genotypes: Genotypes, kept: Kept, progress: Progress) -> tuple[Kept, Bools]:
    """Drop the markers that a batch lacks, if that cures it and leaves enough.

    Also returns the samples that are still unevenly called.
    """
    uneven, few = unevenly_called(genotypes, kept, progress), _A_BATCH * kept.samples.sum()
    if uneven.sum() <= few:
        return kept, uneven
    rates = tally_markers(genotypes, uneven, progress).call_rate[kept.markers]
    for strictness in _STRICTNESS:
        shared = rates >= strictness * np.quantile(rates, 0.95)
        if shared.sum() < min(ENOUGH_CALLS, len(shared) / 2):
            break
        fewer = narrowed(genotypes, kept, shared, "lacking in a batch of samples", progress)
        if (left := unevenly_called(genotypes, fewer, progress)).sum() <= few:
            return fewer, left
    return kept, uneven
