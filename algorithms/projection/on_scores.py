"""What the label-driven projections share: their axes are directions in the kernel's scores."""

from itertools import pairwise

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.eigen import canonical_signs, leading_eigenpairs
from algorithms.krylov import (
    GraphMatrix,
    begin_criterion_step,
    finish_step,
    sweep,
    take_criterion_steps,
)
from algorithms.projection.scores import COLUMNS_TOGETHER, Scores
from algorithms.work import Progress, map_blocks

STAGE = "Fitting the projection"
_STAND_IN_NEIGHBOUR = 4
_ENTRIES_PER_PART = 3_000_000  # Fewer are read in less time than it takes to wake a thread.
_MOST_PARTS = 8


class ScoreProjection:
    """Axes ZW, with Z all of the kernel's scores.

    Attributes
    ----------
    embedding_ : (n, axes); fewer axes than were asked for if the data has no more
    """

    @property
    def coefficients_(self) -> Floats:
        """(n, axes); the kernel times these gives the embedding."""
        return self._scores.by_sample(self._directions)

    def transform(self, kernel_rows: Floats) -> Floats:
        """The plain projection of centred kernel rows, (new, n), which shrinks new samples."""
        return kernel_rows @ self.coefficients_

    def as_if_new(self, kernel: Floats, samples: Bools) -> Floats:
        """The embedding, with `samples` placed without their similarity to themselves.

        A method that learns the known samples' noise throws them far out, and those of a small
        class farthest, so that its mean is nearest to nobody. Their close neighbours' similarity
        stands in for their own.
        """
        axes = self.embedding_.copy()
        if len(kernel) <= 2 * _STAND_IN_NEIGHBOUR:  # That neighbour would be no classmate.
            return axes
        excess = kernel.diagonal()[samples] - np.sort(kernel[samples])[:, -1 - _STAND_IN_NEIGHBOUR]
        axes[samples] -= excess[:, None] * self.coefficients_[samples]
        return axes

    def _take(self, scores: Scores, directions: Floats, axes: Floats) -> None:
        signs = canonical_signs(axes)
        self._scores, self._directions = scores, directions * signs
        self.embedding_: Floats = axes * signs


def leading_directions(
    scores: Scores, graph: GraphMatrix, count: int, progress: Progress
) -> tuple[Floats, Floats, Floats]:
    """The largest eigenvalues of Z'LZ, their eigenvectors W, and ZW."""
    columns, rank, n = scores.columns, scores.rank, len(scores.order)
    parts = _even_parts(scores)

    def sweep_all(pulled: Floats, vector: Floats) -> None:
        def sweep_part(part: tuple[int, int]) -> Floats:
            image = np.zeros(n)
            sweep(columns, *part, pulled, vector, image)
            return image

        vector[rank:] = sum(map_blocks(sweep_part, parts))

    def take_steps(basis: Floats, bands: Floats, step: int, stop: int) -> int:
        if step == 0 or not bands[1, step - 1]:
            sweep_all(np.zeros(n), basis[step])
        if len(parts) == 1:
            return take_criterion_steps(columns, graph, basis, bands, step, stop)
        rest = np.zeros(rank + n)
        sweep_all(begin_criterion_step(columns, graph, basis, bands, step, rest), rest)
        finish_step(basis, bands, step, rest)
        return step + 1

    values, vectors = leading_eigenpairs(take_steps, rank, count, progress, STAGE, carried=n)
    return values, vectors[:rank], vectors[rank:][scores.place]


def _even_parts(scores: Scores) -> list[tuple[int, int]]:
    """Ranges of columns with equal numbers of entries, which never depend on the cores."""
    starts = scores.columns.starts
    count = min(_MOST_PARTS, 2 * (starts[-1] // (2 * _ENTRIES_PER_PART))) or 1
    cuts = np.searchsorted(starts, starts[-1] * np.arange(count) // count)
    return list(pairwise([*(cuts - cuts % COLUMNS_TOGETHER).tolist(), scores.rank]))
