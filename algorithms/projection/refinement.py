"""From the principal axes of a subset to those of all samples, in a few passes over the data."""

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.projection.placement import Times, off_diagonal_product
from algorithms.work import Progress, part_of

_STEPS = 4
_ROUNDING = 1e-6  # Of the largest eigenvalue: the passes are in single precision.


def refined(gram_times: Times, start: Floats, progress: Progress) -> tuple[Floats, Floats]:
    """The leading eigenvalues and vectors of a Gram matrix, by block Lanczos steps from `start`.

    Axes that stand clear of the noise settle in so few steps. The others need not.
    """
    width = start.shape[1]
    basis, images = np.zeros((2, _STEPS * width, len(start)))
    block = start / np.linalg.norm(start, axis=0)
    for step in range(_STEPS + 1):
        image = gram_times(block, part_of(progress, step / (_STEPS + 1), 1 / (_STEPS + 1)))
        if step:  # The start is zero outside the subset, so only its image is of use.
            basis[(step - 1) * width : step * width] = block.T
            images[(step - 1) * width : step * width] = image.T
        if step < _STEPS:
            block = _new_directions(image, basis[: step * width])
    values, mixes = np.linalg.eigh(basis @ images.T)
    values, mixes = values[::-1][:width], mixes[:, ::-1][:, :width]
    real = values > _ROUNDING * values[0]
    return values[real], _orthonormal(images.T @ (mixes[:, real] / values[real]))


def _new_directions(block: Floats, basis: Floats) -> Floats:
    """Orthonormal and orthogonal to the rows of `basis`. Columns that add nothing are zero."""
    block = block / np.maximum(np.linalg.norm(block, axis=0), 1e-300)
    for _ in range(2):
        block -= basis.T @ (basis @ block)
        values, mixes = np.linalg.eigh(block.T @ block)
        block = block @ (mixes * (values > 1e-10) / np.sqrt(np.maximum(values, 1e-10)))
    return np.asarray(block)


def _orthonormal(vectors: Floats) -> Floats:
    """Each column is made orthogonal to those before it."""
    return np.asarray(vectors @ np.linalg.inv(np.linalg.cholesky(vectors.T @ vectors)).T)


def under_kernel(
    values: Floats, vectors: Floats, slopes: Floats, gram: Floats, kernel: Floats, subset: Bools
) -> tuple[Floats, Floats]:
    """Turn a Gram matrix's eigenpairs into a kernel's. `gram` and `kernel` are the `subset`'s.

    Over many markers, a kernel is the Gram matrix times a slope to which each of the two samples
    adds a little. The subset shows the rest: a form in the leading axes, and a diagonal.
    """
    added = (slopes - slopes.mean() / 2)[:, None]
    own = vectors[subset] - vectors[subset].mean(axis=0)
    columns = np.linalg.pinv(own).T
    linear, diagonal = off_diagonal_product(gram, columns)
    wanted, kernel_diagonal = off_diagonal_product(kernel, columns)
    sloped = (added[subset] * columns).T @ linear
    form = columns.T @ wanted - sloped - sloped.T
    rest = kernel_diagonal - 2 * added[subset, 0] * diagonal - ((own @ form) * own).sum(axis=1)
    sloped = (added * vectors).T @ vectors * values
    values, mixes = np.linalg.eigh(sloped + sloped.T + form + rest.mean() * np.eye(len(values)))
    real = np.flatnonzero(values > _ROUNDING * values[-1])[::-1]
    return values[real], vectors @ mixes[:, real]
