"""Factor a centred kernel, without its full eigendecomposition where that can be avoided."""

from functools import partial

import numpy as np
from scipy.linalg import qr

from algorithms.arrays import Floats, Ints
from algorithms.projection.scores import NEGLIGIBLE, PANEL, Panel, Scores
from algorithms.spectrum import PositivePart, lowest_eigenpairs
from algorithms.work import Progress, map_blocks, part_of, spans

_STAGE = "Factoring the similarities"


def all_scores(kernel: Floats, progress: Progress) -> Scores:
    """The Cholesky factor of the kernel's positive part or, if many directions are flat, its axes.

    Flat directions have no score. They are the constant, the zero eigenvalues of duplicates, and
    the negative ones that gaps can cause. Each takes one sample out of the triangle.
    """
    n = len(kernel)
    floor = NEGLIGIBLE * float(np.abs(kernel.diagonal()).mean())
    values, flat = np.zeros(1), np.full((n, 1), n**-0.5)
    scores = _cholesky(kernel, values, flat, np.arange(n), floor, progress)
    if not scores and (found := lowest_eigenpairs(kernel, floor, progress, _STAGE)):
        values, flat = np.append(values, found[0]), np.hstack([flat, found[1]])
        scores = _cholesky(kernel, values, flat, _dependent_last(flat), floor, progress)
    if not scores:
        positive = PositivePart(kernel, floor, progress, _STAGE)
        scores = Scores(positive.rank, np.arange(n))
        positive.write_scores(scores.columns.entries.reshape(-1, n)[: positive.rank])
    return scores


def _cholesky(
    kernel: Floats, values: Floats, flat: Floats, order: Ints, floor: float, progress: Progress
) -> Scores | None:
    """Factor the kernel less its `flat` eigenpairs; None unless that is clearly positive."""
    n = len(kernel)
    scores = Scores(n - len(values), order, flat)
    blocks = spans(n, PANEL)
    # The rows that later panels still need, in double precision. Those that go first are made
    # last, so that the heap can shrink as the scores grow.
    lower = {
        block.start: np.empty((block.stop - block.start, block.stop)) for block in blocks[::-1]
    }
    in_order = bool((order == np.arange(n)).all())  # Slices are then much the quicker.

    def remainder(rows: slice, columns: slice) -> Floats:
        one, other = order[rows], order[columns]
        tile = kernel[rows, columns] if in_order else kernel[np.ix_(one, other)]
        if values.any():
            tile = tile - flat[one] * values @ flat[other].T
        done = columns.start
        return np.asarray(tile - lower[rows.start][:, :done] @ lower[done][: len(other), :done].T)

    def store(panel: Panel, rows: slice, tile: Floats) -> None:
        lower[rows.start][:, panel.columns] = tile
        panel.entries[:, rows.start - panel.rows.start : rows.stop - panel.rows.start] = tile.T

    def eliminate(panel: Panel, inverse: Floats, rows: slice) -> None:
        store(panel, rows, remainder(rows, panel.columns) @ inverse)

    for index, panel in enumerate(scores.panels):
        start, stop = panel.columns.start, panel.columns.stop
        before, after = (share**2 * (3 - 2 * share) for share in (start / n, stop / n))
        corner = remainder(blocks[index], panel.columns)
        try:
            triangle = np.linalg.cholesky(corner[: stop - start])
        except np.linalg.LinAlgError:
            return None
        if triangle.diagonal().min() ** 2 <= floor:
            return None
        inverse = np.asarray(np.linalg.inv(triangle).T, np.float64)
        store(panel, blocks[index], np.vstack([triangle, corner[stop - start :] @ inverse]))
        task = partial(eliminate, panel, inverse)
        map_blocks(task, blocks[index + 1 :], part_of(progress, before, after - before), _STAGE)
        del lower[start]
    return scores


def _dependent_last(flat: Floats) -> Ints:
    """An order of samples that ends with one for each flat direction, on which that leans most."""
    last = qr(flat.T, mode="r", pivoting=True)[1][: flat.shape[1]]
    return np.append(np.setdiff1d(np.arange(len(flat)), last), last)
