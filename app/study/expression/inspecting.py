"""A look inside a route: one of its splits, and its decision tree."""

from collections.abc import Iterator

import numpy as np

from algorithms.classify.c45 import C45
from algorithms.classify.knn import nearest
from algorithms.expression.reductions import pca
from algorithms.work import Progress
from app.study.choices import AUTO, NONE
from app.study.expression import methods
from app.study.expression.analysis import NEIGHBOURS_SHOWN, ExpressionAnalysis
from app.study.expression.fitting import Fit
from app.study.expression.plan import Plan
from app.study.expression.results import SplitView
from app.study.expression.trials import Trials
from app.study.labels import Labels
from app.study.recipe import Recipe


def view_split(
    analysis: ExpressionAnalysis, labels: Labels, plan: Plan, number: int, progress: Progress
) -> Iterator[SplitView]:
    """Trial `number` of the plan's first route, as the evaluation ran it."""
    route, trials = plan.routes[0], Trials(analysis, labels, plan, progress)
    known, number = trials.known, min(number, trials.count - 1)
    training, tested = trials.places(number)
    fit = trials.fit(training, tested, progress)
    fitted = fit.run(route)
    reduces = route.method_name not in (AUTO, NONE)
    plane = fit.reduced(route) if reduces else pca(fitted.space, 2, progress)
    points = np.concatenate([plane.training, plane.tested])[:, :2]
    within, across = fitted.space.products(progress).squared_distances()
    count = min(NEIGHBOURS_SHOWN, len(training) - 1)
    neighbours = [nearest(within, count, leave_self_out=True), nearest(across, count)]
    calls = known.only(training).codes_in(known)[fitted.scores.argmax(axis=1)]
    places = np.append(training, tested)
    yield SplitView(
        route=route,
        trial=number,
        samples=known.samples[places],
        n_training=len(training),
        class_names=known.names,
        truth=known.y[places],
        called=np.append(known.y[training], calls),
        points=np.pad(points, ((0, 0), (0, 2 - points.shape[1]))),
        axis_name=route.method.axis_name if reduces else "PC",
        neighbours=np.concatenate(neighbours),
    )


def tree_outline(
    analysis: ExpressionAnalysis, labels: Labels, recipe: Recipe, progress: Progress
) -> Iterator[list[str]]:
    """The C4.5 tree on the recipe's genes or axes, grown on all the known samples."""
    route, known = recipe.with_classifier(methods.C45), analysis.known(labels, recipe, progress)
    fit = Fit(analysis.prepared(route), known, known.samples[:1], progress)
    space, genes = fit.run(route).space, fit.genes(route)
    names = analysis.dataset.feature_ids
    if route.method_name != NONE:
        names = [f"{route.method.axis_name} {axis + 1}" for axis in range(space.n_features)]
    elif genes is not None:
        names = [names[gene] for gene in genes.tolist()]
    tree = C45(pruned=not route.settings["unpruned"]).fit(
        space.all_points(progress)[0], known.y, progress
    )
    yield tree.outline(names, known.names)
