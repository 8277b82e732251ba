"""Run the trials of a comparison, and summarise them as they finish."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from algorithms.evaluation.statistics import pooled, summarise
from algorithms.work import Progress
from app.formats.wording import some_of
from app.study.choices import AUTO
from app.study.genotypes.analysis import GenotypeAnalysis
from app.study.genotypes.plan import KNOWN_SOME, Scenario
from app.study.genotypes.results import Comparison, RouteErrors
from app.study.genotypes.trials import Trial, Trials
from app.study.labels import Labels
from app.study.recipe import Recipe
from app.study.results import DRAWN_LABELS
from app.study.streaming import finished_so_far

_PARTLY_LABELLED = (
    "Many samples have no label, which the paper's protocols do not foresee. Nearest mean uses the "
    "axes that the classes need, but k-means still has only k axes and k clusters for everyone."
)
_ON_A_SUBSET = (
    "The trials run on a random subset, without {:,} labelled samples, so a small class may have "
    "one member or none there. Fit at most (--fit-at-most) sets its size."
)
_NEW_GROUPS = "Where only some classes are known, Automatic's new groups are scored as clusters."


def compare(
    analysis: GenotypeAnalysis,
    truth: Labels,
    recipe: Recipe,
    scenarios: tuple[Scenario, ...],
    wanted: int,
    progress: Progress,
) -> Iterator[Comparison]:
    """Yields the comparison so far, a few times a second. The last one is whole."""
    trials = Trials(analysis, truth, recipe, scenarios, progress)
    counts = [trials.count(scenario, wanted) for scenario in scenarios]
    # Trial by trial, so that all the tables fill together.
    order = [(s, n) for n in range(max(counts)) for s, count in enumerate(counts) if n < count]
    notes = [DRAWN_LABELS] * truth.any_drawn
    if trials.is_partly_labelled and scenarios[0].is_papers:
        notes.append(_PARTLY_LABELLED)
    if any(s.protocol == KNOWN_SOME and r.classifier == AUTO for s in scenarios for r in s.routes):
        notes.append(_NEW_GROUPS)
    if untested := (truth.known & analysis.filtering(recipe, progress).projected).sum():
        notes.append(f"Labelled samples that are only projected are not tested: {untested:,}.")
    if beyond := (truth.known & analysis.filtering(recipe, progress).fitted & ~trials.fitted).sum():
        notes.append(_ON_A_SUBSET.format(beyond))
    if trials.lone_classes:
        notes.append(f"Classes of one sample cannot be tested: {some_of(trials.lone_classes)}.")

    for finished in finished_so_far(partial(_run, trials, scenarios), order, progress):
        by_table: list[list[Trial]] = [[] for _ in scenarios]
        for (place, _), trial in zip(order, finished, strict=False):
            by_table[place].append(trial)
        rows = tuple(row for pair in zip(scenarios, by_table, strict=True) for row in _rows(*pair))
        yield Comparison(rows, len(finished), len(order), tuple(notes), recipe.changed_settings)


def _run(
    trials: Trials, scenarios: tuple[Scenario, ...], task: tuple[int, int], progress: Progress
) -> Trial:
    place, number = task
    return trials.run(scenarios[place], number, progress)


def _rows(scenario: Scenario, trials: list[Trial]) -> Iterator[RouteErrors]:
    """Each route is tested against the first method with the same classifier, or else the first."""
    routes, shape = scenario.routes, (len(trials), len(scenario.routes))
    errors = np.array([trial.errors for trial in trials]).reshape(shape).T
    errors_all = np.array([trial.errors_all for trial in trials]).reshape(shape).T
    percent_known = np.array([trial.percent_known for trial in trials])
    summaries = []
    for index, route in enumerate(routes):
        alike = [
            place for place, other in enumerate(routes) if other.classifier == route.classifier
        ]
        first = alike[0] if len(alike) > 1 else 0
        summaries.append(
            [
                summarise(e[index], None if index == first else e[first])
                for e in (errors, errors_all)
            ]
        )
        if not scenario.is_papers:
            tested = np.array([trial.tested for trial in trials], np.int64)
            summaries[-1][0] = pooled(summaries[-1][0], errors[index], tested)
    # A route that failed in some trials met other draws than the rest.
    complete = [honest.mean for honest, _ in summaries if honest.trials == len(trials)]
    for index, (route, (honest, papers)) in enumerate(zip(routes, summaries, strict=True)):
        failures = [trial.failures[route] for trial in trials if route in trial.failures]
        yield RouteErrors(
            scenario,
            route,
            percent_known,
            errors[index],
            errors_all[index],
            honest,
            papers if scenario.is_papers else None,
            best=len(routes) > 1 and not failures and honest.mean == min(complete, default=None),
            note=f"Failed in {len(failures)} trials: {failures[0]}" if failures else "",
        )
