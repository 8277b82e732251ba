"""What the calls themselves show of whether a table's samples are its rows."""

import numpy as np

from algorithms.arrays import Floats
from app.formats.genotypes.encoding import (
    is_dosage,
)
from app.formats.tables.body import Block, Body, as_floats
from app.formats.tables.calls import DASH, Calls

_FEWEST_TO_COMPARE = 6
_CLEAR, _LIKELY = 4, 2.5


def alleles_show_rows(body: Body, calls: Calls) -> bool | None:
    """Whether the rows are samples: a SNP has two of the four bases, and a sample has them all."""
    names, pairs = calls.alleles()
    names = [name for name in names if name != DASH]
    if not set(names) <= set("ACGT"):
        return None
    corner = pairs[_corner(body)]
    has = np.array([(corner == allele).any(axis=2) for allele in range(len(names))])
    if len(names) < 3:
        return None
    in_columns, in_rows = ((has.any(axis=axis).sum(axis=0) > 2).mean() for axis in (1, 2))
    return bool(in_rows > in_columns) if abs(in_rows - in_columns) > 0.5 else None


def frequencies_show_rows(body: Body, calls: Calls | None) -> bool | None:
    """Whether the rows are samples: markers differ in their mean count far more than samples do."""
    if calls is None:
        counts = as_floats(_corner(body))
        counts = np.where(is_dosage(counts), counts, np.nan)
    else:
        names, pairs = calls.alleles()
        if len(names) != 2:
            return None
        counts = np.where((pairs < 0).any(axis=1), np.nan, pairs.sum(axis=1))[_corner(body)]
    # A line that is all one value, such as the reference's, would outweigh the rest.
    varies = [np.fmax.reduce(counts, axis) > np.fmin.reduce(counts, axis) for axis in (1, 0)]
    counts = counts[np.ix_(*varies)]
    if min(counts.shape) < _FEWEST_TO_COMPARE:
        return None
    counts = np.nan_to_num(counts - np.nanmean(counts))
    by_row, by_column = counts.mean(axis=1), counts.mean(axis=0)
    noise = (counts - by_row[:, None] - by_column).var() * counts.size
    noise /= (len(by_row) - 1) * (len(by_column) - 1)

    def spread(means: Floats) -> tuple[float, float]:
        """Their variance beyond chance, and the standard error of that under chance."""
        chance = noise * len(means) / counts.size
        return means.var(ddof=1) - chance, chance * np.sqrt(2 / (len(means) - 1))

    (of_rows, row_error), (of_columns, column_error) = spread(by_row), spread(by_column)
    # Markers mostly outnumber samples, so a side that is far longer needs less proof.
    height, width = body.n_rows, body.blocks[0].shape[1]
    if of_columns > (_LIKELY if width > 2 * height else _CLEAR) * max(of_rows, column_error):
        return True
    if of_rows > (_LIKELY if height > 2 * width else _CLEAR) * max(of_columns, row_error):
        return False
    return None


def _corner(body: Body) -> Block:
    return np.concatenate([block[:200, :200] for block in body.blocks[:200]])[:200]
