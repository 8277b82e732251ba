"""The similarity matrix times memberships, of which few change from one pass to the next."""

import numpy as np

from algorithms.ancestry.similarity import Similarity
from algorithms.arrays import Floats, Ints, Singles, empty_aligned
from algorithms.compiled import compiled
from algorithms.work import map_blocks, spans

_NEGLIGIBLE = 1e-6
_DENSE = 0.4  # If a larger share of the weights has changed, BLAS is quicker.
_SAMPLES_PER_TASK = 5_120
_PER_CACHE_LINE = 16


class RunningSums:
    """A negligible change is put off until it has grown, so the error does not build up."""

    def __init__(self, similarity: Similarity, centres: int) -> None:
        self._similarity = similarity
        shape = len(similarity.matrix), centres
        self._counted, self._sums = np.zeros(shape, order="F"), np.zeros(shape, order="F")

    def times(self, members: Floats) -> Floats:
        """As `Similarity.times`. The next call overwrites the outcome."""
        matrix, change = self._similarity.matrix, members - self._counted
        due = np.abs(change) > _NEGLIGIBLE
        if np.count_nonzero(due) > _DENSE * due.size:
            self._sums[:], self._counted[:] = self._similarity.times(members), members
            return self._sums
        rows, centres = np.divmod(np.flatnonzero(due), due.shape[1])
        weights = change[rows, centres].astype(np.float32)
        self._counted[rows, centres] += weights

        def add(samples: slice) -> None:
            width = samples.stop - samples.start
            added = empty_aligned((due.shape[1], width + -width % _PER_CACHE_LINE), np.float32)
            added.fill(0)
            _add_rows(matrix, samples.start, samples.stop, rows, centres, weights, added)
            self._sums[samples] += added.T[:width]

        map_blocks(add, spans(len(matrix), _SAMPLES_PER_TASK))
        return self._sums


@compiled
def _add_rows(
    matrix: Singles,
    start: int,
    stop: int,
    rows: Ints,
    centres: Ints,
    weights: Singles,
    sums: Singles,
) -> None:
    """The matrix is symmetric, so a member's row serves as its column."""
    for entry in range(len(rows)):
        row, centre, weight = matrix[rows[entry], start:stop], centres[entry], weights[entry]
        for sample in range(len(row)):
            sums[centre, sample] += weight * row[sample]
