"""One trial: hide some labels, run each route on what is left, and score it."""

from dataclasses import dataclass

import numpy as np

from algorithms.ancestry.assignment import assign
from algorithms.arrays import UNKNOWN, Bools, Floats, Ints
from algorithms.classify.k_means import KMeans
from algorithms.classify.majority import majority_by_group
from algorithms.classify.nearest_mean import NearestMean
from algorithms.errors import InputError
from algorithms.evaluation.protocols import reveal_all, reveal_some, stratified_folds
from algorithms.membership import known_classes
from algorithms.work import Progress
from app.study.choices import AUTO
from app.study.genotypes.analysis import GenotypeAnalysis
from app.study.genotypes.calling import axes_for_calls, check_callable, to_calls
from app.study.genotypes.embedding import embed
from app.study.genotypes.methods import K_MEANS, NEAREST_MEAN
from app.study.genotypes.plan import FOLDS, KNOWN_ALL, KNOWN_SOME, LOOCV, Route, Scenario
from app.study.labels import Labels, decode
from app.study.recipe import Recipe
from app.study.study import NEARLY_EVERYONE


@dataclass(frozen=True, eq=False)
class Trial:
    """Percentages for each of a scenario's routes. A route that failed has NaN, and a reason."""

    percent_known: float
    tested: int
    errors: Floats
    errors_all: Floats
    failures: dict[Route, str]


class Trials:
    """The trials of some scenarios on one truth. Any can run alone, on any thread or worker."""

    def __init__(
        self,
        analysis: GenotypeAnalysis,
        truth: Labels,
        recipe: Recipe,
        scenarios: tuple[Scenario, ...],
        progress: Progress,
    ) -> None:
        fit = analysis.fits(recipe, progress).with_labelled(truth.known, progress)
        fitted = self.fitted = fit.fitted
        # Only classes that are some fitted sample's main one can be drawn from or scored.
        classes, codes = np.unique(np.append(truth.y[fitted], UNKNOWN), return_inverse=True)
        self._truth: Ints = codes[:-1] + UNKNOWN
        # Classes that occur only as a minor part of mixtures still shape the fit. They come last.
        order = np.append(classes[1:], np.setdiff1d(np.arange(len(truth.names)), classes))
        self._names = decode(truth.names, order)
        self._weights = truth.weights_of(fitted).take(order, axis=1)
        self._sizes = np.bincount(codes[:-1], minlength=len(classes))[1:]
        if len(self._sizes) < 2 or self._sizes.max() < 2:
            raise InputError(
                "A comparison needs labels in at least two classes, and a class with two members."
            )
        self.is_partly_labelled = self._sizes.sum() < NEARLY_EVERYONE * len(self._truth)
        self._seed = recipe.seed
        self._recipes = {route: route.recipe(recipe) for s in scenarios for route in s.routes}
        named = {route: r for route, r in self._recipes.items() if route.classifier != AUTO}
        self._spaces = {route: fit.spaces.space(r, progress) for route, r in named.items()}
        for route, space in self._spaces.items():
            if named[route].method.estimator:
                space.scores(progress)  # Once and on all cores, not by each trial that comes first.
        if len(named) < len(self._recipes):
            self._atlas = fit.spaces.atlas(progress)
        self._fixed_clusters: dict[Route, Ints] = {}

    @property
    def lone_classes(self) -> tuple[str, ...]:
        return decode(self._names, np.flatnonzero(self._sizes == 1))

    def count(self, scenario: Scenario, wanted: int) -> int:
        """Leave-out protocols have one trial a fold."""
        if scenario.is_papers:
            return wanted
        can_hide = int(self._sizes[self._sizes > 1].sum())
        return can_hide if scenario.protocol == LOOCV else min(FOLDS, can_hide)

    def run(self, scenario: Scenario, number: int, progress: Progress) -> Trial:
        revealed, tested = self._draw(scenario, number)
        # All that a route learns of the truth is in these weights.
        weights = self._weights * revealed[:, None]
        errors, failures = np.full((2, len(scenario.routes)), np.nan), {}
        for index, route in enumerate(scenario.routes):
            progress("", None)
            try:
                calls = self._calls(scenario, route, weights, progress)
            except (InputError, np.linalg.LinAlgError) as error:
                failures[route] = str(error)
                continue
            wrong = calls != self._truth
            errors[:, index] = [
                100 * wrong[scored].mean() for scored in (tested, tested | revealed)
            ]
        return Trial(100 * revealed.mean(), int(tested.sum()), errors[0], errors[1], failures)

    def _draw(self, scenario: Scenario, number: int) -> tuple[Bools, Bools]:
        """The samples whose labels are revealed, and those that are tested."""
        labelled = self._truth != UNKNOWN
        if scenario.is_papers:
            reveal = reveal_all if scenario.protocol == KNOWN_ALL else reveal_some
            rng = np.random.default_rng([self._seed, number])
            revealed = reveal(self._truth, *scenario.known.bounds(self._sizes), rng)
            return revealed, labelled & ~revealed
        rng, count = np.random.default_rng(self._seed), self.count(scenario, 0)
        folds = stratified_folds(self._truth, count, rng)
        # In random order, so that a run that is cancelled has not tested one class only.
        hidden = folds == rng.permutation(count)[number]
        return labelled & ~hidden, hidden

    def _calls(self, scenario: Scenario, route: Route, weights: Floats, progress: Progress) -> Ints:
        if route.classifier == AUTO:
            return self._automatic_calls(scenario, weights, progress)
        # On a partly labelled panel the first k axes can miss the classes. k-means has no other
        # way to be scored where whole classes are hidden, and gets a note instead.
        needs_more_axes = self.is_partly_labelled and route.classifier == NEAREST_MEAN
        paper = scenario.is_papers and not needs_more_axes
        return (self._paper_calls if paper else self._own_calls)(route, weights, progress)

    def _automatic_calls(self, scenario: Scenario, weights: Floats, progress: Progress) -> Ints:
        """Where whole classes are hidden, a new group is scored as the paper scores a cluster.

        Only the largest group can stand for a hidden class, or many small ones would be an edge.
        """
        found = assign(self._atlas, weights, progress)
        calls, groups = found.calls.copy(), found.new_groups
        if scenario.protocol == KNOWN_SOME:
            taken = {UNKNOWN, *known_classes(weights).tolist()}
            for group, main in enumerate(majority_by_group(groups, groups.max() + 1, self._truth)):
                if main not in taken:
                    calls[groups == group] = main
                    taken.add(main)
        return calls

    def _paper_calls(self, route: Route, weights: Floats, progress: Progress) -> Ints:
        """Calls on the first k axes. A cluster is scored as its members' commonest true class."""
        if route in self._fixed_clusters:
            return self._fixed_clusters[route]
        recipe, k = self._recipes[route], len(self._sizes)
        axes = embed(self._spaces[route], weights, k, recipe, progress).axes
        if route.classifier == NEAREST_MEAN:
            return NearestMean().fit(axes, weights).predict(axes)
        clusters = KMeans(k, seed=self._seed).fit(axes, None, progress).labels_
        calls = majority_by_group(clusters, k, self._truth)[clusters]
        if not recipe.method.uses_labels:
            self._fixed_clusters[route] = calls
        return calls

    def _own_calls(self, route: Route, weights: Floats, progress: Progress) -> Ints:
        """The calls that the window and `assign` would make."""
        recipe, space, classes = self._recipes[route], self._spaces[route], known_classes(weights)
        if len(classes) == 1 and route.classifier != K_MEANS:
            return np.full(len(weights), classes[0])
        check_callable(weights, recipe)
        count = axes_for_calls(space, weights, recipe)
        axes = embed(space, weights, count, recipe, progress).for_calls()
        distances = to_calls(space, axes, weights, self._names, recipe, progress)
        codes = [self._names.index(n) if n in self._names else UNKNOWN for n in distances.names]
        return np.asarray(np.array(codes)[distances.values.argmin(axis=1)])
