"""From known labels to everything that `auto` says about each sample."""

from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from algorithms.ancestry.atlas import Atlas
from algorithms.ancestry.calibration import calibrate
from algorithms.ancestry.clouds import STAGE
from algorithms.ancestry.fit import Fit, fit_classes
from algorithms.ancestry.folds import hidden_in_turn
from algorithms.ancestry.fractions import blend_fractions, source_centres
from algorithms.ancestry.newcomers import Newcomers
from algorithms.ancestry.outside import lone_labels
from algorithms.ancestry.plot_axes import plot_axes
from algorithms.arrays import Bools, Floats, Ints
from algorithms.errors import InputError
from algorithms.membership import Target, as_weights, is_known, known_classes
from algorithms.projection.best_view import best_axes
from algorithms.work import Progress, silent, stream_blocks

CONFIDENT = 0.8
_PASSES, _REFIT_PASSES = 18, 6


@dataclass(frozen=True, eq=False)
class Assignment:
    """The columns are those of the weights; a class with no known member has only zeros.

    The rows are the fitted samples, and then any newcomers.

    Attributes
    ----------
    probabilities : (n, classes), that a sample belongs to each class. For a known sample this is
        from a refit with its label hidden, unless that is its class's only one.
    ranked : (n, classes), each sample's call, its runner-up, and so on
    fractions : (n, classes), the shares of a sample's genome that are like each class
    known : (n,)
    outside : (n,), unlabelled samples that fit no known class
    new_groups : (n,), the proposed group of an outside sample, from 0 for the largest. UNKNOWN
        for the other samples, and for an outside one that is alone.
    suspect : (n,), known samples that are confidently placed in another class, or whose label
        alone ties a distinct group to its class
    axes : (n, axes), for plotting, in units of a sample's noise
    view : the pair of axes to show
    """

    probabilities: Floats
    ranked: Ints
    fractions: Floats
    known: Bools
    outside: Bools
    new_groups: Ints
    suspect: Bools
    axes: Floats
    view: tuple[int, int]

    @property
    def calls(self) -> Ints:
        return self.ranked[:, 0]

    @property
    def uncertain(self) -> Bools:
        return np.asarray(self.probabilities.max(axis=1) < CONFIDENT)


def assign(
    atlas: Atlas, y: Target, progress: Progress = silent, newcomers: Newcomers | None = None
) -> Assignment:
    """Assign every sample, given known labels in at least one class."""
    known, classes = is_known(y), known_classes(y)
    if not known.any():
        raise InputError("Calls need known samples, and there are none. Label a few first.")
    given, to_columns = as_weights(y)[:, classes], np.eye(as_weights(y).shape[1])[classes]
    weights = atlas.pooled(given)

    n, folds = len(weights), hidden_in_turn(atlas, weights)
    fit, refits = _fit_and_refits(atlas, weights, folds, progress, newcomers)
    for scores in refits:  # With fewer labels they may miss a misfit, and be sure of it.
        scores[fit.alone] = fit.scores[fit.alone]
    progress(STAGE, None)
    opinions, lone = (
        calibrate(fit.scores, refits, folds, weights),
        lone_labels(atlas.groups, weights),
    )
    each, of, principal = atlas.individual, atlas.groups.of, atlas.axes
    seeds = fit.seeds
    # A class's only label made that class, so the others have no opinion of it: it stands.
    stands = weights.any(axis=1) & ~np.any(folds, axis=0)
    if newcomers:
        added = (0, len(opinions) - n), (0, 0)
        given, weights, seeds = (np.pad(rows, added) for rows in (given, weights, seeds))
        known, lone, stands = (np.pad(flags, added[0]) for flags in (known, lone, stands))
        each, of = np.append(each, np.arange(n, len(opinions))), np.append(of, newcomers.group)
        principal = np.vstack([principal, newcomers.axes])
    # A group that rests on one label is as likely to be of no known class.
    resting = np.isin(of, of[lone])
    opinions[resting] = (opinions[resting] + 1 / len(classes)) / 2
    probabilities = np.where(stands[:, None], weights, opinions)
    points = fit.profiles.points
    pure = source_centres(points, seeds, fit.class_of)
    fractions = blend_fractions(points, seeds[:, pure], progress) @ to_columns[fit.class_of[pure]]

    elsewhere = (probabilities[each] * (given == 0)).max(axis=1)
    axes = plot_axes(principal, points, fit.inside)
    # Where most are known, even picking the axes by their labels could flatter them.
    choice = 2 if 2 * weights.any(axis=1).sum() > n else max(2, points.shape[1])
    return Assignment(
        probabilities=probabilities[each] @ to_columns,
        ranked=np.lexsort((-opinions @ to_columns, -probabilities @ to_columns))[each],
        fractions=fractions[each],
        known=known,
        outside=fit.outside[each],
        new_groups=fit.new_groups[each],
        suspect=known & ((elsewhere >= CONFIDENT) | lone[each]),
        axes=axes[each],
        view=best_axes(axes[:n, :choice], weights[:n]),
    )


def _fit_and_refits(
    atlas: Atlas,
    weights: Floats,
    folds: list[Bools],
    progress: Progress,
    newcomers: Newcomers | None,
) -> tuple[Fit, list[Floats]]:
    """The fit to all labels, and the scores with each fold hidden."""

    def fitted(hidden: Bools) -> Fit:
        passes = _REFIT_PASSES if hidden.any() else _PASSES
        return fit_classes(atlas, weights * ~hidden[:, None], progress, newcomers, passes)

    # A product with the newcomers takes every core, and much memory, so those fits take turns.
    tasks = [np.zeros(len(weights), bool), *folds]
    fits = map(fitted, tasks) if newcomers else stream_blocks(fitted, tasks)
    return next(fits), list(map(attrgetter("scores"), fits))
