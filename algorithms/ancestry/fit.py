"""One fit to a set of labels, as far as the classes' log odds."""

from dataclasses import dataclass

import numpy as np

from algorithms.ancestry.atlas import Atlas
from algorithms.ancestry.centres import seed_centres
from algorithms.ancestry.hybrids import are_foreign
from algorithms.ancestry.misfits import find_misfits
from algorithms.ancestry.mixture import fit_mixture
from algorithms.ancestry.newcomers import Newcomers
from algorithms.ancestry.outside import find_outside, group_roles
from algorithms.ancestry.profiles import Profiles
from algorithms.arrays import UNKNOWN, Bools, Floats, Ints
from algorithms.work import Progress


@dataclass(frozen=True, eq=False)
class Fit:
    """The rows are the individuals, and then any newcomers.

    Attributes
    ----------
    scores : (n, classes), log odds. A known sample's have seen its label.
    outside, new_groups : as in `Assignment`
    alone : (n,), unlabelled samples that are in no group of their like, and fit no class
    inside : (individuals,), those that shaped the centres
    seeds, class_of : as from `seed_centres`
    """

    scores: Floats
    outside: Bools
    new_groups: Ints
    alone: Bools
    inside: Bools
    seeds: Floats
    class_of: Ints
    profiles: Profiles


def fit_classes(
    atlas: Atlas, weights: Floats, progress: Progress, newcomers: Newcomers | None, passes: int
) -> Fit:
    """`weights`, (individuals, classes), has a known member in every class."""
    n, groups = len(weights), atlas.groups
    outside, proposed = find_outside(atlas, weights, newcomers)
    of, to_own, unlabelled = groups.of, groups.to_own, ~weights.any(axis=1)
    precision = atlas.similarity.precision
    if newcomers:
        precision = np.append(precision, newcomers.precision)
        of, to_own = np.append(of, newcomers.group), np.append(to_own, newcomers.to_own)
        unlabelled = np.append(unlabelled, np.ones(len(of) - n, bool))
    apart = outside | group_roles(groups, weights).mixed[of]
    inside = ~apart[:n]
    seeds, class_of = seed_centres(groups, weights)
    mixture = fit_mixture(atlas, seeds, inside, progress, newcomers, passes)
    profiles = mixture.profiles
    # A sample that is on its own and fits no class is outside, unless it may be a blend of them.
    alone = outside & (proposed == UNKNOWN)
    alone |= find_misfits(mixture, seeds, precision) & unlabelled & ~apart
    outside[alone] = are_foreign(atlas, newcomers, profiles, seeds, alone)
    apart |= alone

    firsts = np.flatnonzero(np.diff(class_of, prepend=-1))
    scores = np.logaddexp.reduceat(mixture.scores, firsts, axis=1)
    # Far from every cloud the widest would win. There the odds are inverse squared distances
    # instead, which name the nearest class and are seldom sure of it.
    distances = (to_own[:, None] - 2 * profiles.nearness)[apart]
    distances += np.maximum(atlas.similarity.noise - distances.min(axis=1, keepdims=True), 0)
    scores[apart] = -np.log(np.minimum.reduceat(distances, firsts, axis=1))
    return Fit(scores, outside, proposed, alone, inside, seeds, class_of, profiles)
