"""Leading eigenvectors of a symmetric operator, by Lanczos with full reorthogonalisation.

ARPACK would call back into Python for every product, which holds the GIL and takes longer than
the product itself at a few hundred samples.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import eigh_tridiagonal

from algorithms.arrays import Floats
from algorithms.krylov import orthogonalise
from algorithms.work import Progress

# Takes Lanczos steps from a start toward a stop, on a basis and bands, and returns the next step.
Steps = Callable[[Floats, Floats, int, int], int]

_TOLERANCE = 1e-7  # Relative residual. The scores that the operators use are no more exact.
_PRODUCTS_BETWEEN_CANCELS = 200_000_000


def leading_eigenpairs(
    take_steps: Steps, size: int, count: int, progress: Progress, stage: str
) -> tuple[Floats, Floats]:
    """The `count` algebraically largest eigenvalues, falling, and eigenvectors, (size, count).

    Gives `size` of them where `count` is larger. As with any single-vector Lanczos, a copy of an
    exactly repeated eigenvalue can be missed; sampled data has none but zero.
    """
    rng = np.random.default_rng(0)  # A fixed start makes a refit repeat to the last bit.
    count, step = min(count, size), 0
    basis, bands, goal = np.empty((1, size)), np.zeros((2, size)), min(size, 2 * count + 30)
    while True:
        if len(basis) <= goal:
            basis = np.concatenate([basis[: step + 1], np.empty((2 * goal - step, size))])
        while step < goal:
            progress(stage, None)
            if step == 0 or not bands[1, step - 1]:
                basis[step] = rng.standard_normal(size)
                basis[step] /= orthogonalise(basis[step], basis[:step])
            stop = min(goal, step + 1 + _PRODUCTS_BETWEEN_CANCELS // size**2)
            step = take_steps(basis, bands, step, stop)

        values, mixes = eigh_tridiagonal(
            bands[0, :step],
            bands[1, : step - 1],
            select="i",
            select_range=(step - count, step - 1),
            check_finite=False,
        )
        residuals = np.abs(bands[1, step - 1] * mixes[-1])
        # An axis with next to no weight need not be exact in its own terms.
        scales = np.maximum(np.abs(values), 1e-3 * np.abs(values).max())
        if step == size or (residuals <= _TOLERANCE * scales).all():
            return np.asarray(values[::-1], np.float64), basis[:step].T @ mixes[:, ::-1]
        goal = min(size, step + max(16, step // 6))


def canonical_signs(axes: Floats) -> Floats:
    """The signs that make each axis's farthest sample positive, whatever the solver chose."""
    farthest = axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])]
    return np.where(farthest < 0, -1.0, 1.0)
