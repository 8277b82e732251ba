"""Ancestry fractions: the blend of the known samples that a sample is most like."""

import numpy as np

from algorithms.ancestry.blends import nearest_blends
from algorithms.arrays import Bools, Floats, Ints
from algorithms.work import Progress, map_blocks, spans

_RIDGE = 0.05  # Matters only where mixed labels leave the sources undetermined.
_SAMPLES_PER_TASK = 256
_UNEXPLAINED = 0.2  # Of the squared distance to the nearest source.


def blend_fractions(points: Floats, seeds: Floats, progress: Progress) -> Floats:
    """Each sample's shares of the sources, (n, centres). A blend's profile is the profiles' blend.

    The sources come from known samples alone, since admixed members draw a grown centre inward.
    """
    sources = unmixed(points, seeds)
    among, pulls = sources @ sources.T, points @ sources.T
    blocks = spans(len(points), _SAMPLES_PER_TASK)
    stage = "Estimating ancestry fractions"
    return np.concatenate(
        map_blocks(lambda rows: nearest_blends(among, pulls[rows])[0], blocks, progress, stage)
    )


def source_centres(points: Floats, seeds: Floats, class_of: Ints) -> Bools:
    """Each class's best known centre, and those others that are no blend of these.

    An admixed member may found a centre, which would claim every like mixture for its class.
    """
    order = np.lexsort((-seeds.sum(axis=0), class_of))
    kept = np.zeros(len(class_of), bool)
    kept[order[np.diff(class_of[order], prepend=-1) > 0]] = True
    if not kept.all():
        centres = unmixed(points, seeds)
        main, rest = centres[kept], centres[~kept]
        kept[~kept] = ~is_blend(main @ main.T, rest @ main.T, (rest**2).sum(axis=1))
    return kept


def unmixed(points: Floats, weights: Floats) -> Floats:
    """Where each class's pure members lie, by least squares, even if its labels are all mixed."""
    sums, ridge = weights.T @ points, _RIDGE * np.eye(weights.shape[1])
    means = sums / weights.sum(axis=0)[:, None]
    return np.asarray(np.linalg.solve(weights.T @ weights + ridge, sums + ridge @ means))


def is_blend(among: Floats, pulls: Floats, lengths: Floats) -> Bools:
    """Whether a blend of the sources is far nearer to each point than any one source is.

    The arguments are those of `nearest_blends`. A hybrid lies between its sources; a foreigner has
    also drifted its own way.
    """
    to_blend = nearest_blends(among, pulls, lengths)[1]
    to_source = lengths + (among.diagonal() - 2 * pulls).min(axis=1)
    return np.asarray(to_blend < _UNEXPLAINED * (to_source - np.minimum(to_blend, 0)))
