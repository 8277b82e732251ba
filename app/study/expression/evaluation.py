"""Run the trials of a plan, and summarise them as they finish."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.evaluation.scores import balanced_accuracy, confusion, roc_curve
from algorithms.evaluation.statistics import Summary, over_units, pooled, summarise
from algorithms.work import Progress
from app.formats.wording import some_of
from app.study.expression.analysis import ExpressionAnalysis
from app.study.expression.methods import ON_ALL
from app.study.expression.plan import SPLIT, Plan
from app.study.expression.results import Evaluation, RouteScores
from app.study.expression.trials import Attempt, Trial, Trials
from app.study.labels import Labels
from app.study.results import DRAWN_LABELS
from app.study.streaming import finished_so_far

_BIASED = "Its genes were chosen on the test samples too, so this is no estimate of the error."


def evaluate(
    analysis: ExpressionAnalysis, labels: Labels, plan: Plan, progress: Progress
) -> Iterator[Evaluation]:
    """Yields the evaluation so far, a few times a second. The last one is whole."""
    if plan.sweep and plan.sweep.setting != "set_size":
        plan = _within_reach(Trials(analysis, labels, plan, progress), plan, plan.sweep.setting)
    trials = Trials(analysis, labels, plan, progress)
    known, notes = trials.known, [DRAWN_LABELS] * labels.any_drawn
    if trials.untested.any():
        ids = [analysis.dataset.sample_ids[sample] for sample in known.samples[trials.untested]]
        notes.append(f"Never tested, as a class would then have none to train on: {some_of(ids)}.")

    for finished in finished_so_far(trials.run, range(trials.count), progress, trials.at_once):
        first = next(
            (p for p, r in enumerate(plan.routes) if not r.selector_name.endswith(ON_ALL)), 0
        )
        baseline = None if plan.sweep else _error_rates(finished, _calls(finished, first))
        rows = [
            _summarise(
                plan, place, finished, len(known.names), None if place == first else baseline
            )
            for place in range(len(plan.routes))
        ]
        # A route that failed in some trials met other splits than the rest.
        rivals = [row for row in rows if row.error.trials == len(finished) and not row.is_biased]
        least = min(row.error.mean for row in rivals) if len(rivals) > 1 else None
        rows = [replace(row, best=row in rivals and row.error.mean == least) for row in rows]
        largest = np.bincount(known.y).argmax()
        always = [np.full(len(trial.truth), largest) for trial in finished]
        _, majority = _errors(plan, finished, always, None)
        yield Evaluation(
            plan, known.names, tuple(rows), majority, len(finished), trials.count, tuple(notes)
        )


def _within_reach(trials: Trials, plan: Plan, setting: str) -> Plan:
    """n training samples have only n - 1 axes, and as many neighbours."""
    most = max(len(trials.places(0)[0]) - 1, plan.routes[0].settings[setting])
    return replace(plan, routes=tuple(r for r in plan.routes if r.settings[setting] <= most))


def _calls(trials: list[Trial], place: int) -> list[Ints | None]:
    attempts = (trial.attempts[place] for trial in trials)
    return [a.scores.argmax(axis=1) if isinstance(a, Attempt) else None for a in attempts]


def _errors(
    plan: Plan, trials: list[Trial], calls: Sequence[Ints | None], baseline: Floats | None
) -> tuple[Floats, Summary]:
    """Each trial's error, and their summary. `baseline` is another route's `_error_rates`."""
    pairs = zip(trials, calls, strict=True)
    errors = np.array([np.nan if c is None else 100 * (c != t.truth).mean() for t, c in pairs])
    summary = summarise(errors, None)
    if plan.protocol != SPLIT:
        summary = pooled(summary, errors, np.array([len(trial.truth) for trial in trials]))
    return errors, over_units(summary, _error_rates(trials, calls), baseline)


def _error_rates(trials: list[Trial], calls: Sequence[Ints | None]) -> Floats:
    """Of each sample or patient, over the trials that tested it."""
    wrong, tested = np.zeros((2, max(trial.groups.max() for trial in trials) + 1))
    for trial, called in zip(trials, calls, strict=True):
        if called is not None:
            np.add.at(wrong, trial.groups, called != trial.truth)
            np.add.at(tested, trial.groups, 1)
    return np.asarray(wrong / np.where(tested, tested, np.nan))


def _summarise(
    plan: Plan, place: int, trials: list[Trial], k: int, baseline: Floats | None
) -> RouteScores:
    outcomes = [trial.attempts[place] for trial in trials]
    ran = [(t.truth, a) for t, a in zip(trials, outcomes, strict=True) if isinstance(a, Attempt)]
    failures = [reason for reason in outcomes if isinstance(reason, str)]
    tables = [confusion(truth, a.scores.argmax(axis=1), k, k) for truth, a in ran]
    total = sum(tables, np.zeros((k, k), np.int64))
    errors, error = _errors(plan, trials, _calls(trials, place), baseline)
    if plan.protocol == SPLIT or not ran:
        balanced = summarise(np.array([balanced_accuracy(table) for table in tables]), None)
    else:  # A fold may lack a class, so the folds are pooled.
        balanced = replace(summarise(np.array([balanced_accuracy(total)]), None), trials=len(ran))

    roc: list[Floats | None] = [None] * k
    if ran and not plan.sweep:
        truth = np.concatenate([truth for truth, _ in ran])
        scores = np.concatenate([attempt.scores for _, attempt in ran])
        for label in range(k):
            if 0 < (truth == label).sum() < len(truth):
                roc[label] = roc_curve(scores[:, label], truth == label)

    costs = [(a.features, a.feature_seconds, a.classifier_seconds) for _, a in ran]
    features, feature_seconds, classifier_seconds = np.mean(costs, axis=0) if ran else [np.nan] * 3
    notes = [f"Failed in {len(failures)} trials: {failures[0]}"] if failures else []
    if bridged := sum(attempt.bridged for _, attempt in ran):
        notes.append(f"Isomap's graph had to be bridged in {bridged} trials.")
    row = RouteScores(
        route=plan.routes[place],
        errors=errors,
        error=error,
        balanced_accuracy=balanced,
        training_error=summarise(np.array([attempt.training_error for _, attempt in ran]), None),
        confusion=total,
        roc=tuple(roc),
        features=features,
        feature_seconds=feature_seconds,
        classifier_seconds=classifier_seconds,
        note=" ".join(notes),
    )
    return replace(row, note=" ".join([_BIASED, *notes])) if row.is_biased else row
