"""A method's axes for every sample, and the pair of them to show."""

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.membership import is_known, known_classes
from algorithms.projection.best_view import CANDIDATES, best_axes
from algorithms.work import Progress
from app.study.choices import AUTO
from app.study.genotypes.calling import axes_for_calls, to_class_means
from app.study.genotypes.everyone import Everyone
from app.study.genotypes.fit import Fit
from app.study.labels import Labels
from app.study.recipe import Recipe
from app.study.results import Projection

_LABELS_SET_ASIDE = (
    "Most samples are known, and LLDA would then separate even shuffled labels, so these axes "
    "were fitted without them. Choose the method by name to use them anyway."
)
_LABELS_CAN_FAKE = (
    "Most samples are known, and this method then separates even shuffled labels. "
    "Gaps between classes on these axes are no evidence of structure."
)


def plot(fit: Fit, labels: Labels, recipe: Recipe, progress: Progress) -> Projection:
    steering = _Steering(labels.weights_of(fit.fitted), recipe)
    weights, space = steering.weights, fit.spaces.space(recipe, progress)
    embedding, useful = fit.embedding(weights, recipe, progress), 2
    if steering.picks_view:
        leading = embedding.for_calls()[:, : axes_for_calls(space, weights, recipe)]
        useful = max(2, to_class_means(space, leading, weights, recipe)[1] or CANDIDATES)
    axes = fit.for_everyone(fit.axes(weights, recipe, progress)[:, : recipe.dims], np.nan)
    return steering.projection(axes, embedding.shares, fit.fitted, useful)


def plot_everyone(
    everyone: Everyone, labels: Labels, recipe: Recipe, progress: Progress
) -> Projection:
    steering = _Steering(labels.weights_of(everyone.samples), recipe)
    if recipe.method.estimator:
        weights = steering.weights if recipe.method.uses_labels else steering.weights[:, :0]
        axes, shares = everyone.discriminants(weights, recipe, progress), None
    else:
        principal = everyone.principal(recipe, progress)
        axes, shares = principal.axes[:, : recipe.dims], principal.shares[: recipe.dims]
    useful = CANDIDATES if steering.picks_view else 2
    return steering.projection(axes, shares, everyone.samples, useful)


class _Steering:
    """How far the labels may shape a plot."""

    def __init__(self, weights: Floats, recipe: Recipe) -> None:
        self.weights, self._method, self._title = weights, recipe.method, recipe.method.title
        self._notes: tuple[str, ...] = ()
        most_known = 2 * is_known(weights).sum() > len(weights)
        if most_known and recipe.method_name == AUTO:
            self.weights, self._notes = weights[:, :0], (_LABELS_SET_ASIDE,)
            self._title += ", without labels"
        elif most_known and self._method.uses_labels:
            self._notes = (_LABELS_CAN_FAKE,)
        self._n_classes = len(known_classes(self.weights))
        # Where most are known, even picking the axes by their labels could flatter them.
        self.picks_view = self._n_classes > 1 and not most_known

    def projection(
        self, axes: Floats, shares: Floats | None, fitted: Bools, useful: int
    ) -> Projection:
        method, view = self._method, best_axes(axes[fitted, :useful], self.weights)
        steered = method.uses_labels and self._n_classes > 0
        return Projection(self._title, method.axis_name, axes, shares, view, steered, self._notes)
