"""The `auto` method's findings, by name and with a row for every input sample."""

from itertools import count, islice

import numpy as np

from algorithms.ancestry.advice import label_next
from algorithms.ancestry.assignment import CONFIDENT, Assignment
from algorithms.arrays import UNKNOWN
from algorithms.membership import known_classes
from algorithms.work import Progress
from app.study.genotypes.fit import Fit
from app.study.labels import Labels, decode
from app.study.recipe import Recipe
from app.study.results import Ancestry, Calls, Flag, Projection

_SUGGESTIONS = 10


def automatic_calls(
    fit: Fit,
    found: Assignment,
    labels: Labels,
    recipe: Recipe,
    progress: Progress,
) -> Calls:
    classes = known_classes(labels.weights_of(fit.fitted))
    ranked = fit.for_everyone(np.searchsorted(classes, found.ranked[:, :2]), UNKNOWN)
    doubts = {
        Flag.LITTLE_DATA: fit.little_data(progress),
        Flag.OUTSIDE: found.outside,
        Flag.UNCERTAIN: found.uncertain,
    }
    numbered = (name for n in count(1) if (name := f"New group {n}") not in labels.names)
    probabilities = fit.for_everyone(found.probabilities[:, classes], np.nan)
    # A known sample that a subset left out was called without its label, too.
    doubted = fit.for_everyone(found.suspect, False)
    unheard = labels.known & fit.placed & fit.screened.fitted
    elsewhere = probabilities[unheard] * (labels.weights_of(unheard)[:, classes] == 0)
    doubted[unheard] = elsewhere.max(axis=1) >= CONFIDENT
    ancestry = Ancestry(
        probabilities=probabilities,
        fractions=fit.for_everyone(found.fractions[:, classes], np.nan),
        group_names=tuple(islice(numbered, found.new_groups.max() + 1)),
        groups=fit.for_everyone(found.new_groups, UNKNOWN),
        doubted=doubted,
        suggested=np.flatnonzero(fit.fitted)[
            label_next(fit.spaces.atlas(progress), found, _SUGGESTIONS, None, progress)
        ],
    )
    return Calls(
        recipe.title,
        decode(labels.names, classes),
        ranked[:, 0],
        ranked[:, 1],
        fit.for_everyone(np.select(list(doubts.values()), list(doubts), Flag.NONE), Flag.NONE),
        axes_used=None,
        probability=ancestry.probabilities.max(axis=1),
        ancestry=ancestry,
    )


def profile_plot(found: Assignment, fit: Fit, recipe: Recipe) -> Projection:
    method, axes = recipe.method, fit.for_everyone(found.axes[:, : recipe.dims], np.nan)
    view = found.view if max(found.view) < axes.shape[1] else (0, min(1, axes.shape[1] - 1))
    return Projection(method.title, method.axis_name, axes, None, view, steered=False)
