"""The parts of a symmetric matrix's spectrum on either side of zero.

LAPACK's full decomposition uses one core here, cannot be cancelled, and needs four more matrices.
"""

from functools import partial

import numpy as np
from scipy.linalg import eigh_tridiagonal, eigvalsh_tridiagonal

from algorithms.arrays import Floats, Singles
from algorithms.symmetric_product import times
from algorithms.work import Progress, map_blocks, part_of, spans

_BLOCK = 64
_VECTORS_AT_ONCE, _SPARE = 16, 4  # SciPy holds the GIL while it finds them.
_APART = 1e-6  # A relative gap across which eigenvectors that are found apart are orthogonal.

_FIRST_WIDTH, _MOST_ROUNDS = 16, 150
_SAMPLES_PER_VECTOR = 20  # With fewer, a search is no quicker than the full decomposition.
_LOW, _RESIDUAL = 1e-2, 1e-8  # Of the mean eigenvalue.


def lowest_eigenpairs(
    kernel: Floats, floor: float, progress: Progress, stage: str
) -> tuple[Floats, Floats] | None:
    """A centred kernel's eigenpairs up to `floor`, but the constant; None unless they are few.

    This is block Lanczos, as duplicates repeat the eigenvalue 0. One could still be missed.
    """
    n, mean, rng = len(kernel), kernel.diagonal().mean(), np.random.default_rng(0)
    basis = images = new = np.zeros((n, 0))
    width = _FIRST_WIDTH
    for _ in range(_MOST_ROUNDS):
        if width * _SAMPLES_PER_VECTOR > n:
            break
        new = np.hstack([new, rng.standard_normal((n, width - new.shape[1]))])
        for _ in range(2):
            progress(stage, None)
            new = np.linalg.qr(new - new.mean(axis=0) - basis @ (basis.T @ new))[0]
        task = partial(_rows_times, kernel, new)
        products = map_blocks(task, spans(n, 4 * _BLOCK), lambda *_: progress(stage, None))
        basis, images = np.hstack([basis, new]), np.hstack([images, np.concatenate(products)])
        values, mixes = np.linalg.eigh(basis.T @ images)
        progress(stage, None)
        lowest = basis @ mixes[:, :width]
        new = images @ mixes[:, :width] - lowest * values[:width]
        errors, count = np.linalg.norm(new, axis=0), np.count_nonzero(values <= floor)
        if np.count_nonzero(values < _LOW * mean) > 3 * width // 4:
            width *= 2
        elif (
            count and errors[:count].max() < _RESIDUAL * mean and errors[count] < values[count] / 4
        ):
            return np.asarray(values[:count], np.float64), lowest[:, :count]
        elif len(values) >= 6 * width + _BLOCK:
            # The largest stay too, or every restart would have to get past them again.
            kept = np.hstack([mixes[:, : 2 * width], mixes[:, -_BLOCK:]])
            basis, images = basis @ kept, images @ kept
    return None


def _rows_times(matrix: Floats, vectors: Floats, rows: slice) -> Floats:
    return matrix[rows] @ vectors


class PositivePart:
    """The eigenpairs above `floor`, by way of a tridiagonal form, in small steps on all cores.

    Attributes
    ----------
    rank : their number
    """

    def __init__(self, matrix: Floats, floor: float, progress: Progress, stage: str) -> None:
        self._progress, self._stage, n = progress, stage, len(matrix)
        # Each finished row holds a unit vector v of a reflection I - 2vv'.
        self._work, self._diagonal, self._beside = np.empty((n, n)), np.empty(n), np.zeros(n)
        map_blocks(lambda rows: np.copyto(self._work[rows], matrix[rows]), spans(n, 4 * _BLOCK))
        self._blocks = [(rows, self._reduce(rows)) for rows in spans(n, _BLOCK)[::-1]]
        self._bands = self._diagonal, self._beside[1:]
        # With an endless tolerance, bisection only counts.
        above = eigvalsh_tridiagonal(*self._bands, "v", (floor, np.inf), tol=np.inf)
        self.rank = len(above)

    def write_scores(self, scores: Singles) -> None:
        """Fill the rows of `scores`, (rank, n), with eigenvectors times root eigenvalues."""
        done, batch, n = 0, _VECTORS_AT_ONCE, len(self._work)
        while done < self.rank:
            self._progress(self._stage, 0.5 + 0.3 * done / self.rank)
            first, count = n - self.rank + done, min(batch, self.rank - done)
            values, vectors = eigh_tridiagonal(*self._bands, False, "i", (first, first + count - 1))
            if done + count < self.rank:
                gaps = np.diff(values[-_SPARE - 1 :])
                if gaps.max() < _APART * values[-1]:
                    batch *= 2
                    continue
                count -= _SPARE - int(gaps.argmax())
            scores[done : done + count] = (vectors * np.sqrt(values))[:, :count].T
            done, batch = done + count, _VECTORS_AT_ONCE

        def reflect_back(block: slice) -> None:
            vectors = scores[block].astype(np.float64)
            for rows, joint in self._blocks[::-1]:
                mirrors, part = self._work[rows, : rows.stop], vectors[:, : rows.stop]
                part -= part @ mirrors.T @ joint @ mirrors
            scores[block] = vectors

        last = part_of(self._progress, 0.8, 0.2)
        map_blocks(reflect_back, spans(self.rank, _BLOCK), last, self._stage)

    def _reduce(self, rows: slice) -> Floats:
        """Reduce the last `rows` that are left. Returns J: their reflections are I - V'JV."""
        work, size = self._work, rows.stop - rows.start
        # So far the matrix is `work` less V'W + W'V.
        mirrors, changes = np.zeros((2, size, rows.stop))
        for index in reversed(range(size)):
            row = rows.start + index
            self._progress(self._stage, (1 - (row / len(work)) ** 3) / 2)
            v, w = mirrors[index + 1 :, : row + 1], changes[index + 1 :, : row + 1]
            entries = work[row, : row + 1] - v[:, row] @ w - w[:, row] @ v
            self._diagonal[row], mirror = entries[row], entries[:row]
            if length := np.linalg.norm(mirror):
                self._beside[row] = -np.copysign(length, mirror[-1])
                mirror[-1] -= self._beside[row]
                mirror /= np.linalg.norm(mirror)
                v, w = v[:, :row], w[:, :row]
                image = 2 * (times(work[:row, :row], mirror) - w @ mirror @ v - v @ mirror @ w)
                mirrors[index, :row], changes[index, :row] = mirror, image - image @ mirror * mirror
        work[rows, : rows.stop] = mirrors
        left, right = np.vstack([mirrors, changes]), np.vstack([changes, mirrors])

        def update(block: slice) -> None:
            work[block, : block.stop] -= left[:, block].T @ right[:, : block.stop]

        map_blocks(update, spans(rows.start, 2 * _BLOCK))
        return np.asarray(np.linalg.inv(np.triu(mirrors @ mirrors.T, 1) + np.eye(size) / 2))
