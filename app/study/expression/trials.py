"""One trial: split the known samples, fit each route on one part, and score it on the other."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.errors import InputError
from algorithms.evaluation.protocols import grouped_folds, training_third
from algorithms.work import Progress
from app.study.expression.analysis import ExpressionAnalysis
from app.study.expression.fitting import Fit, selection_key
from app.study.expression.methods import ON_ALL
from app.study.expression.plan import LOOCV, SPLIT, Plan
from app.study.labels import Labels
from app.study.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Attempt:
    """One route in one trial. `scores` is (tested, classes)."""

    scores: Floats
    training_error: float
    features: int
    feature_seconds: float
    classifier_seconds: float
    bridged: bool


@dataclass(frozen=True, eq=False)
class Trial:
    """The tested samples' classes and groups, and each route's attempt or why it failed."""

    truth: Ints
    groups: Ints
    attempts: list[Attempt | str]


class Trials:
    """The trials of a plan. Any of them can run alone, on any thread or worker."""

    def __init__(
        self, analysis: ExpressionAnalysis, labels: Labels, plan: Plan, progress: Progress
    ) -> None:
        self._plan, base = plan, plan.routes[0]
        self._seed = base.seed
        self._prepared = analysis.prepared(base, progress)
        self.known = known = analysis.known(labels, base)
        wanted = len(known.y) if plan.protocol in (LOOCV, SPLIT) else plan.folds
        self._folds = grouped_folds(known.y, known.groups, wanted, np.random.default_rng(base.seed))
        self.untested: Bools = self._folds < 0
        if self.untested.all():
            unit = "groups" if base.group_name else "known samples"
            raise InputError(f"A comparison needs a class with at least two {unit}.")
        self.count = plan.trials if plan.protocol == SPLIT else int(self._folds.max()) + 1

        self._prepared.make_ready(plan.routes, progress)
        self.at_once = self._prepared.fits_at_once
        self._genes_from_all: dict[Hashable, Ints | None] = {}
        on_all = Fit(self._prepared, known, known.samples[:0], progress)
        for route in plan.routes:
            if route.selector_name.endswith(ON_ALL):
                self._genes_from_all[selection_key(route)] = on_all.genes(route)

    def places(self, number: int) -> tuple[Ints, Ints]:
        """The training and the tested samples, by their places among the known ones."""
        if self._plan.protocol == SPLIT:
            rng = np.random.default_rng([self._seed, number])
            training = training_third(self.known.y, self.known.groups, rng)
        else:
            # In random order, so that a run that is cancelled has not tested one class only.
            order = np.random.default_rng(self._seed).permutation(self.count)
            training = self._folds != order[number]
        return np.flatnonzero(training), np.flatnonzero(~training)

    def fit(self, training: Ints, called: Ints, progress: Progress) -> Fit:
        def given(route: Recipe) -> Ints | None:
            return self._genes_from_all.get(selection_key(route))

        samples = self.known.samples[called]
        return Fit(self._prepared, self.known.only(training), samples, progress, given)

    def run(self, number: int, progress: Progress) -> Trial:
        known, (training, tested) = self.known, self.places(number)
        fit = self.fit(
            training, np.append(tested, training) if self._plan.sweep else tested, progress
        )
        codes = known.only(training).codes_in(known)
        attempts: list[Attempt | str] = []
        for route in self._plan.routes:
            try:
                fitted = fit.run(route)
            except (InputError, np.linalg.LinAlgError) as error:
                attempts.append(str(error))
                continue
            scores, on_training = np.split(fitted.among(codes, len(known.names)), [len(tested)])
            own_error = np.nan
            if self._plan.sweep:
                own_error = 100 * (on_training.argmax(axis=1) != known.y[training]).mean()
            seconds = fitted.feature_seconds, fitted.classifier_seconds
            attempts.append(
                Attempt(scores, own_error, fitted.space.n_features, *seconds, fitted.pieces > 1)
            )
        return Trial(known.y[tested], known.groups[tested], attempts)
