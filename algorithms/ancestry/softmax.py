"""From log odds to chances, at a fraction of the cost of SciPy's `softmax`."""

import numpy as np

from algorithms.arrays import Floats

_FLOOR = -80.0  # Most odds are far lower, and `exp` is slow where it underflows.


def softmax(odds: Floats) -> Floats:
    """Of each row. It is quickest if each column is a run of memory."""
    chances = odds - odds.max(axis=1, keepdims=True)
    np.exp(np.maximum(chances, _FLOOR, out=chances), out=chances)
    chances *= 1 / chances.sum(axis=1, keepdims=True)
    return np.asarray(chances)
