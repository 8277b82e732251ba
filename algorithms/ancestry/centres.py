"""A class may live in several natural groups, and then has a centre in each."""

import numpy as np

from algorithms.ancestry.groups import Groups
from algorithms.arrays import Bools, Floats, Ints

# One cloud can span a narrow gap, and splitting a class splits its few labels too. So the gap that
# calls for another centre is wide for one or two labels, and halves as they become many.
_WIDE_GAP = 9.0
_OUTVOTED = 0.4
# Slips do not explain so many labels that agree, on top of their class's part in this share of
# all the labels around them.
_MANY, _SLIPS = 5, 0.1


def seed_centres(groups: Groups, weights: Floats) -> tuple[Floats, Ints]:
    """The known samples' weights in each centre, (n, centres), and each centre's class.

    Labels far from their classmates found a centre if their class has the majority there. If it
    is outvoted there, they may well be wrong, and seed nothing, unless too many agree.
    """
    counts = groups.totals(weights)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-12)
    seeds, classes = [], []
    for label in range(weights.shape[1]):
        homes = _homes(groups, counts[:, label], shares[:, label])
        while True:
            gaps = groups.gaps[:, homes]
            doubted = (gaps.min(axis=1) > _WIDE_GAP) & (shares[:, label] < _OUTVOTED)
            upheld = _upheld(groups, counts, label, doubted)
            if not upheld.any():
                break
            homes.append(int((counts[:, label] * upheld).argmax()))
        home = np.where(doubted, -1, gaps.argmin(axis=1))[groups.of]
        seeds += [weights[:, label] * (home == index) for index in range(gaps.shape[1])]
        classes += [label] * gaps.shape[1]
    return np.array(seeds).T, np.array(classes)


def _homes(groups: Groups, counts: Floats, shares: Floats) -> list[int]:
    """The groups in which a class has a centre, given its count and share of each one's labels."""
    claims = counts * shares
    homes: list[int] = []
    order = np.lexsort((-groups.sizes, -claims))
    its_own = (shares > 0.5) | (claims == claims.max())
    for group in order[its_own[order]]:
        needed = _WIDE_GAP * (0.5 + 1 / max(counts[group], 2))
        if not homes or (groups.gaps[group, homes] > needed).all():
            homes.append(int(group))
    return homes


def _upheld(groups: Groups, counts: Floats, label: int, doubted: Bools) -> Bools:
    """The doubted groups in and around which lie half of a class's labels, or many of them."""
    own, around = counts[:, label], (groups.gaps < _WIDE_GAP / 2) & doubted
    slips = _SLIPS * (around @ counts.sum(axis=1)) / max(counts.shape[1] - 1, 1)
    enough = np.minimum(max(own.sum() / 2, 2), _MANY + slips)
    return np.asarray(doubted & (own > 0) & (around @ own >= enough))
