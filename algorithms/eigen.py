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
_PRODUCTS_BETWEEN_CHECKS = 50_000_000


def leading_eigenpairs(
    take_steps: Steps, size: int, count: int, progress: Progress, stage: str, carried: int = 0
) -> tuple[Floats, Floats]:
    """The `count` algebraically largest eigenvalues, falling, and eigenvectors, (size, count).

    Gives `size` of them where `count` is larger. As with any single-vector Lanczos, a copy of an
    exactly repeated eigenvalue can be missed; sampled data has none but zero. The vectors end in
    `carried` more entries, a linear image that `take_steps` sets for each fresh start.
    """
    rng = np.random.default_rng(0)  # A fixed start makes a refit repeat to the last bit.
    count, step = min(count, size), 0
    basis, bands = np.empty((1, size + carried)), np.zeros((2, size))
    goal = min(size, 2 * count + 30)
    while True:
        if len(basis) <= goal:
            basis, taken = np.empty((3 * goal, size + carried)), basis[: step + 1]
            basis[: step + 1] = taken
        while step < goal:
            progress(stage, None)
            if step == 0 or not bands[1, step - 1]:
                basis[step] = np.append(rng.standard_normal(size), np.zeros(carried))
                basis[step] /= orthogonalise(basis[step], basis[:step], size)
            stop = min(goal, step + 1 + _PRODUCTS_BETWEEN_CANCELS // size**2)
            step = take_steps(basis, bands, step, stop)

        # The last pair is nearly always the slowest, and is much cheaper to check alone.
        last = step == size or _settled(bands, step, count, count - 1, bands[0, :step].max())
        if last and (found := _settled(bands, step, count, 0, 0.0)):
            return found[0][::-1], basis[:step].T @ found[1][:, ::-1]
        between = min(max(16, step // 6), max(4, _PRODUCTS_BETWEEN_CHECKS // size**2))
        goal = min(size, step + between)


def _settled(
    bands: Floats, step: int, count: int, skipped: int, largest: float
) -> tuple[Floats, Floats] | None:
    """The leading Ritz pairs but the first `skipped`, rising, if they are exact enough."""
    values, mixes = eigh_tridiagonal(
        bands[0, :step],
        bands[1, : step - 1],
        select="i",
        select_range=(step - count, step - 1 - skipped),
        check_finite=False,
    )
    residuals = np.abs(bands[1, step - 1] * mixes[-1])
    # An axis with next to no weight need not be exact in its own terms.
    scales = np.maximum(np.abs(values), 1e-3 * max(largest, np.abs(values).max()))
    if step == bands.shape[1] or (residuals <= _TOLERANCE * scales).all():
        return np.asarray(values, np.float64), np.asarray(mixes, np.float64)
    return None


def canonical_signs(axes: Floats) -> Floats:
    """The signs that make each axis's farthest sample positive, whatever the solver chose."""
    farthest = axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])]
    return np.where(farthest < 0, -1.0, 1.0)
