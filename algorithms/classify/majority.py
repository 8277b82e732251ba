"""Name groups after their labelled members."""

import numpy as np

from algorithms.arrays import UNKNOWN, Floats, Ints


def majority_by_group(groups: Ints, n_groups: int, y: Ints) -> Ints:
    """The commonest label of `y` in each group; UNKNOWN where a group has no labelled member."""
    both = (groups != UNKNOWN) & (y != UNKNOWN)
    votes = np.zeros((n_groups, y.max(initial=0) + 1), np.int64)
    np.add.at(votes, (groups[both], y[both]), 1)
    return np.where(votes.any(axis=1), votes.argmax(axis=1), UNKNOWN)


def claims_on_clusters(clusters: Ints, weights: Floats) -> list[list[int]]:
    """The classes that name each cluster: that of most of its known members, if it has any.

    A class that wins no cluster shares the one that holds most of it, and so is not lost.
    """
    votes = np.zeros((clusters.max() + 1, weights.shape[1]))
    np.add.at(votes, clusters, weights)
    claims = [[int(row.argmax())] if row.any() else [] for row in votes]
    winners = {claimant for claimants in claims for claimant in claimants}
    for loser in sorted(set(range(weights.shape[1])) - winners):
        claims[votes[:, loser].argmax()].append(loser)
    return claims
