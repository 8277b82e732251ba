"""The work behind the window. Each step yields results as soon as they are worth showing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import import_module

import numpy as np

from algorithms.errors import InputError
from algorithms.genotypes.packed import pack
from algorithms.work import Progress
from app.formats import genotype_readers
from app.formats.dataset import Column, GenotypeDataset, Kind
from app.study.analysis import Analysis, analysis_of
from app.study.genotypes.plan import Scenario
from app.study.genotypes.results import Comparison
from app.study.labels import Labels
from app.study.recipe import Recipe
from app.study.results import Calls, Projection, Scree
from app.study.scoring import Scoring, score
from app.study.study import Study


@dataclass(frozen=True, eq=False)
class Outcome:
    """The results for `study`. The first scoring is that of `calls`; the rest are baselines."""

    study: Study
    projection: Projection | None = None
    calls: Calls | None = None
    problem: str = ""  # Why there is no projection, or no calls.
    scorings: tuple[Scoring, ...] = ()
    scree: Scree | None = None
    pending: bool = False  # The calls are on their way.


def refit(analysis: Analysis, study: Study, progress: Progress) -> Iterator[Outcome]:
    labels, recipe, truth = study.labels, study.recipe, study.truth
    outcome = Outcome(study)
    try:
        outcome = replace(outcome, projection=analysis.project(labels, recipe, progress))
        if recipe.kind == Kind.GENOTYPES and np.count_nonzero(labels.sizes) > 1:
            yield replace(outcome, pending=True)  # The plot does not wait for the calls.
        calls = analysis.assign(labels, recipe, progress)
        if calls.held_out is not None:
            truth = truth or labels.column
        scorings = (score(calls, labels, truth),) if truth else ()
        outcome = replace(outcome, calls=calls, scorings=scorings)
    except InputError as error:
        outcome = replace(outcome, problem=str(error))
    yield outcome

    plainer: Recipe | None = recipe
    while truth and outcome.calls and plainer and (plainer := analysis.baseline(plainer)):
        baseline = analysis.assign(labels, plainer, progress)
        outcome = replace(outcome, scorings=(*outcome.scorings, score(baseline, labels, truth)))
    yield replace(outcome, scree=analysis.scree(recipe, progress))


def prepare_calls(analysis: Analysis, recipe: Recipe, progress: Progress) -> Iterator[None]:
    """The slow work behind calls on genotypes. No label affects it, and no plot waits for it."""
    from app.study.genotypes.analysis import GenotypeAnalysis

    assert isinstance(analysis, GenotypeAnalysis)
    analysis.prepare_calls(recipe, progress)
    yield None


def truth_for(study: Study, scenario: Scenario) -> Labels | Column:
    """The paper's protocols hide the truth column's labels. Leave-out hides the known ones."""
    return study.truth if scenario.is_papers and study.truth else study.labels


def run_comparison(
    scenarios: tuple[Scenario, ...],
    trials: int,
    analysis: Analysis,
    study: Study,
    progress: Progress,
) -> Iterator[Comparison]:
    from app.study.genotypes.analysis import GenotypeAnalysis
    from app.study.genotypes.comparison import compare

    assert isinstance(analysis, GenotypeAnalysis)
    truth = truth_for(study, scenarios[0])
    labels = truth if isinstance(truth, Labels) else Labels.of(truth)
    return compare(analysis, labels, study.recipe, scenarios, trials, progress)


def warm_up(progress: Progress) -> Iterator[None]:
    """Load the libraries and compile the kernels on a toy, before the user needs them."""
    counts = np.random.default_rng(0).integers(0, 4, (12, 64), np.uint8)
    ids = tuple(map(str, range(64)))
    toy = GenotypeDataset("", ids[:12], ids, pack(counts), np.zeros(64, bool))
    recipe = Recipe().with_classifier("k-means").with_settings(clusters=2)
    analysis = analysis_of(toy)
    analysis.assign(Labels.none(12), recipe, progress)
    analysis.assign(Labels.of(("A", "B", "") * 4), Recipe(), progress)
    progress("", None)
    genotype_readers.warm_up()
    # Only larger data reach these two.
    import_module("algorithms.symmetric_product").times(np.eye(2), np.ones(2))
    import_module("app.formats.genotypes.marker_scan").plain_columns("1\n", 1, 0)
    import_module("app.study.genotypes.comparison")
    yield None
