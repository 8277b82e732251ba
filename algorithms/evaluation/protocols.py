"""Ways to choose which true labels a method may see."""

import numpy as np

from algorithms.arrays import UNKNOWN, Bools, Ints


def reveal_per_class(truth: Ints, count: int, rng: np.random.Generator) -> Bools:
    """Flag `count` random members of each class, but leave one to score where there are two."""
    revealed = np.zeros(len(truth), bool)
    for label in np.unique(truth[truth != UNKNOWN]):
        members = np.flatnonzero(truth == label)
        revealed[rng.permutation(members)[: max(1, min(count, len(members) - 1))]] = True
    return revealed
