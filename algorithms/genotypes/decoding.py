"""Blocks of calls as numbers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Bytes, Floats, Ints, Singles
from algorithms.compiled import compiled
from algorithms.genotypes.dosages import Dosages, Genotypes

# From allele counts, (markers, any) with NaN for a gap, and those markers' span of their list.
ValueOf = Callable[[NDArray[Any], slice], NDArray[Any]]

_COUNT_OF_CODE = np.array([0, np.nan, 1, 2])


def deviations(mean: Floats, weights: Floats, gap: float = 0.0) -> ValueOf:
    """Counts less the markers' means, times the roots of their weights."""
    root = np.sqrt(weights)
    return lambda counts, span: np.where(
        np.isnan(counts), gap, (counts - mean[span, None]) * root[span, None]
    )


def values_by_code(value_of: ValueOf, span: slice) -> Singles:
    """(markers, 4)."""
    counts = np.broadcast_to(_COUNT_OF_CODE, (span.stop - span.start, 4))
    return np.ascontiguousarray(value_of(counts, span), np.float32)


def decoded(
    genotypes: Genotypes, markers: Ints, span: slice, samples: Ints, value_of: ValueOf
) -> Singles:
    """The values of the calls at `markers[span]`, (markers, samples)."""
    if isinstance(genotypes, Dosages):
        counts = Dosages(genotypes.steps[np.ix_(markers[span], samples)]).values(slice(None))
        return np.asarray(value_of(counts, span), np.float32)
    out = np.empty((span.stop - span.start, len(samples)), np.float32)
    _look_up(genotypes.rows, markers[span], samples, values_by_code(value_of, span), out)
    return out


@compiled
def _look_up(rows: Bytes, markers: Ints, samples: Ints, by_code: Singles, out: Singles) -> None:
    for index in range(len(markers)):
        row, values, target = rows[markers[index]], by_code[index], out[index]
        for place in range(len(samples)):
            sample = np.uint64(samples[place])  # Unsigned, so no index is checked for its sign.
            shift = np.uint64(2) * (sample & np.uint64(3))
            target[place] = values[row[sample >> np.uint64(2)] >> shift & np.uint64(3)]
