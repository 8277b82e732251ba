"""How many groups the eigenvalues suggest."""

import numpy as np

from algorithms.arrays import Floats

EIGENVALUES_USED = 30
_FITTED = 5
_MOST_ROUNDS = 10


def estimate_groups(eigenvalues: Floats, n_samples: int) -> int:
    """One more than the number of axes that stand clear of the noise.

    This is Onatski's edge-distribution rule. Near their upper edge, noise eigenvalues fall in line
    with rank^(2/3), so the slope of a few of them tells how wide a gap noise can make. Unlike a
    Tracy-Widom test, it needs no assumption that markers are independent.
    """
    axes = min(len(eigenvalues) - _FITTED, n_samples // 3)
    if axes < 1:
        return 1
    gaps = -np.diff(eigenvalues)[:axes]
    for _ in range(_MOST_ROUNDS):
        noise = np.arange(axes, axes + _FITTED)
        slope = np.polyfit(noise ** (2 / 3), eigenvalues[noise], 1)[0]
        found = int(np.flatnonzero(gaps > 2 * abs(slope)).max(initial=-1)) + 1
        if found == axes:
            break
        axes = found
    return axes + 1
