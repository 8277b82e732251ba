"""Leading eigenvectors of a symmetric operator."""

from collections.abc import Callable

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from algorithms.arrays import Floats
from algorithms.work import Progress

_TOLERANCE = 1e-7  # Relative residual. The scores that the operators use are no more exact.
_DENSE_BELOW = 64


def leading_eigenpairs(
    apply: Callable[[Floats], Floats], size: int, count: int, progress: Progress, stage: str
) -> tuple[Floats, Floats]:
    """The `count` algebraically largest eigenvalues, falling, and eigenvectors, (size, count).

    Gives `size` of them where `count` is larger.
    """

    def product(vector: Floats) -> Floats:
        progress(stage, None)
        return apply(vector.ravel())

    if size < max(_DENSE_BELOW, 4 * count):
        values, vectors = np.linalg.eigh([product(unit) for unit in np.eye(size)])
    else:
        operator = LinearOperator((size, size), product, dtype=np.float64)
        rng = np.random.default_rng(0)  # A fixed start makes a refit repeat to the last bit.
        values, vectors = eigsh(
            operator, count, which="LA", ncv=2 * count + 10, tol=_TOLERANCE, rng=rng
        )
    order = np.argsort(-values, kind="stable")[:count]
    return values[order], vectors[:, order]


def with_canonical_signs(axes: Floats) -> Floats:
    """Make each axis's farthest sample positive, so that signs depend on the data alone."""
    farthest = axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])]
    return axes * np.where(farthest < 0, -1.0, 1.0)
