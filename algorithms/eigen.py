"""Leading eigenvectors of a symmetric operator."""

from collections.abc import Callable

import numpy as np
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from algorithms.arrays import Floats
from algorithms.work import Progress

_TOLERANCE = 1e-7  # Relative residual. The scores that the operators use are no more exact.
_RESTARTS = 300
_DENSE_BELOW = 200  # A full solve is then faster, and frees the GIL.


def leading_eigenpairs(
    apply: Callable[[Floats], Floats], size: int, count: int, progress: Progress, stage: str
) -> tuple[Floats, Floats]:
    """The `count` algebraically largest eigenvalues, falling, and eigenvectors, (size, count).

    `apply` multiplies columns, (size, c). Gives `size` pairs where `count` is larger.
    """

    def product(columns: Floats) -> Floats:
        progress(stage, None)
        return apply(columns.reshape(size, -1))

    def in_full() -> tuple[Floats, Floats]:
        return np.linalg.eigh(product(np.eye(size)))

    if size < max(_DENSE_BELOW, 4 * count):
        values, vectors = in_full()
    else:
        operator = LinearOperator((size, size), product, dtype=np.float64)
        rng = np.random.default_rng(0)  # A fixed start makes a refit repeat to the last bit.
        try:
            values, vectors = eigsh(
                operator,
                count,
                which="LA",
                ncv=2 * count + 10,
                maxiter=_RESTARTS,
                tol=_TOLERANCE,
                rng=rng,
            )
        except ArpackError:
            # With very few markers, the last axes asked for lie in a crowd of near-zero values.
            values, vectors = in_full()
    order = np.argsort(-values, kind="stable")[:count]
    return values[order], vectors[:, order]


def canonical_signs(axes: Floats) -> Floats:
    """The signs that make each axis's farthest sample positive, whatever the solver chose."""
    farthest = axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])]
    return np.where(farthest < 0, -1.0, 1.0)
