"""Name groups after their labelled members."""

import numpy as np

from algorithms.arrays import UNKNOWN, Ints


def majority_by_group(groups: Ints, n_groups: int, y: Ints) -> Ints:
    """The commonest label of `y` in each group; UNKNOWN where a group has no labelled member."""
    both = (groups != UNKNOWN) & (y != UNKNOWN)
    votes = np.zeros((n_groups, y.max(initial=0) + 1), np.int64)
    np.add.at(votes, (groups[both], y[both]), 1)
    return np.where(votes.any(axis=1), votes.argmax(axis=1), UNKNOWN)
