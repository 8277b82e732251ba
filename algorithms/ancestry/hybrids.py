"""Of the single samples that fit no class, which are foreign, and which may be mere blends."""

from dataclasses import replace

import numpy as np
import scipy  # It loads `special` on first use, which a plain PCA never makes.

from algorithms.ancestry.atlas import Atlas
from algorithms.ancestry.blends import nearest_blends
from algorithms.ancestry.centres import seed_centres
from algorithms.ancestry.fractions import is_blend, unmixed
from algorithms.ancestry.newcomers import Newcomers
from algorithms.ancestry.outside import find_outside
from algorithms.ancestry.profiles import Profiles, profiles_of
from algorithms.arrays import UNKNOWN, Bools, Floats
from algorithms.work import Progress

_FALSE_ALARMS = 0.05  # The chance that a test takes any fitted hybrid for a foreigner.
# A newcomer's flag must not hang on how many came along, so it is tried as one of at least so many.
_NEWCOMERS = 50


def outside_without_mixture(
    atlas: Atlas, weights: Floats, newcomers: Newcomers | None, progress: Progress
) -> Bools:
    """The `outside` flag for other methods' calls. The known samples stand for their centres."""
    outside, proposed = find_outside(atlas, weights, newcomers)
    alone = outside & (proposed == UNKNOWN)
    if alone.any():
        seeds = seed_centres(atlas.groups, weights)[0]
        members = seeds * atlas.similarity.precision[:, None]
        profiles = profiles_of(atlas, members)
        if newcomers:
            added = newcomers.times(members / members.sum(axis=0), progress)
            profiles = replace(profiles, values=np.vstack([profiles.values, added]))
        outside[alone] = are_foreign(atlas, newcomers, profiles, seeds, alone)
    return outside


def are_foreign(
    atlas: Atlas, newcomers: Newcomers | None, profiles: Profiles, seeds: Floats, alone: Bools
) -> Bools:
    """For each sample that is `alone`, whether it is no blend of the classes, beyond doubt.

    A sample's squared distance from a blend can be noisier than the classes are far apart. So it
    must be clearly over 0, or else the profile or the sample's company must bear it out.
    """
    n, rows = len(seeds), np.flatnonzero(alone)
    if not len(rows):
        return np.zeros(0, bool)
    lengths, precision, novel = atlas.lengths, atlas.similarity.precision, np.zeros(n, bool)
    if newcomers:
        lengths, novel = np.append(lengths, newcomers.lengths), np.append(novel, newcomers.novel)
        precision = np.append(precision, newcomers.precision)
    products = profiles.among_centres, profiles.values[rows], lengths[rows]
    level = _FALSE_ALARMS / np.maximum(alone[:n].sum(), _NEWCOMERS * (rows >= n))
    noise = atlas.length_noise / np.sqrt(precision[rows])
    far = nearest_blends(*products)[1] > -scipy.special.ndtri(level) * noise
    beyond = _chance_of_profile(profiles, seeds, alone, precision[rows]) < level
    return np.asarray(~is_blend(*products) & (far | beyond | novel[rows]))


def _chance_of_profile(
    profiles: Profiles, seeds: Floats, alone: Bools, precision: Floats
) -> Floats:
    """That noise would take a blend's profile so far from every blend of the known samples'."""
    points, sources = profiles.points[alone], unmixed(profiles.points[: len(seeds)], seeds)
    blends, left = nearest_blends(sources @ sources.T, points @ sources.T, (points**2).sum(axis=1))
    variance = 1 / precision + blends**2 @ (1 / seeds.sum(axis=0))
    return np.asarray(scipy.special.chdtrc(max(points.shape[1], 1), np.maximum(left, 0) / variance))
