"""In-place work on n x n matrices, in blocks, so that no second matrix is needed."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from algorithms.arrays import Floats
from algorithms.work import map_blocks, spans

Outcome = TypeVar("Outcome")

_BLOCK = 128


def for_row_blocks(task: Callable[[slice], Outcome], size: int) -> list[Outcome]:
    """Map `task` over slices of rows."""
    return map_blocks(task, spans(size, _BLOCK))


def mirror_lower(matrix: Floats, *, average: bool = False) -> None:
    """Make `matrix` symmetric: copy the lower triangle up, or average the two triangles."""

    def mirror(rows: slice) -> None:
        for columns in spans(rows.stop, _BLOCK):
            lower, upper = matrix[rows, columns], matrix[columns, rows]
            if average:
                lower[:] = (lower + upper.T) / 2
            upper[:] = np.tril(lower) + np.tril(lower, -1).T if rows == columns else lower.T

    for_row_blocks(mirror, len(matrix))


def centre(matrix: Floats) -> Floats:
    """Take the points' mean out of their inner products, and return the old row means."""
    means = np.concatenate(for_row_blocks(lambda rows: matrix[rows].mean(axis=1), len(matrix)))
    offset = means - means.mean() / 2

    def subtract(rows: slice) -> None:
        matrix[rows] -= offset[rows, None] + offset

    for_row_blocks(subtract, len(matrix))
    return means
