"""Work that runs on request, beside the refits, and whose latest result is kept."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from algorithms.work import Progress
from app.formats.dataset import Dataset
from app.gui.controller import Controller
from app.gui.jobs import Job
from app.study.analysis import Analysis
from app.study.expression.results import Evaluation, GeneList, SplitView
from app.study.file.snapshot import Kept, Results
from app.study.file.standing import follows_from, supersedes
from app.study.genotypes.results import Comparison
from app.study.quality.results import Diagnosis, Differences, Relatives, Survey
from app.study.study import Study

Result = TypeVar("Result")
Work = Callable[[Analysis, Study, Progress], Iterable[Result]]


class _Signals(QObject):
    started = Signal()
    changed = Signal()


class Task(Generic[Result]):
    """`depends_on` picks from a study, given a result, all that the result follows from."""

    def __init__(
        self, controller: Controller, lane: str, depends_on: Callable[[Study, Result], object]
    ) -> None:
        self._controller, self._lane, self._depends_on = controller, lane, depends_on
        self._signals = _Signals(controller)
        self.started, self.changed = self._signals.started, self._signals.changed
        self.result: Result | None = None
        self.ran_on: Study | None = None
        self.earlier: list[Kept[Result]] = []
        self.problem = ""
        self.running = False
        self._job: Job[Result] | None = None
        self._request: object = None
        self._whole = False
        # The results for the data as it was before a data set was added, or taken back by Undo.
        self._set_aside: dict[Dataset, list[Kept[Result]]] = {}
        controller.replaced.connect(self._forget)
        controller.opened.connect(self._follow_data)
        controller.jobs.busy_changed.connect(self._follow_job)

    @property
    def is_outdated(self) -> bool:
        if self.result is None or self.ran_on is None:
            return False
        then, now = (
            self._depends_on(s, self.result) for s in (self.ran_on, self._controller.study)
        )
        return then != now

    @property
    def current(self) -> Result | None:
        return None if self.is_outdated else self.result

    @property
    def kept(self) -> Kept[Result] | None:
        return None if self.result is None or not self.ran_on else Kept(self.result, self.ran_on)

    @property
    def all_kept(self) -> list[Kept[Result]]:
        """The one that is shown comes first."""
        return [*filter(None, [self.kept]), *self.earlier]

    def why_missing(self, while_running: str) -> str:
        """What a page says in place of the result."""
        return self.problem or (while_running if self.running else "Cancelled.")

    def restore(self, kept: Sequence[Kept[Result]]) -> None:
        self._keep(kept)
        self.changed.emit()

    def start(self, work: Work[Result], study: Study | None = None) -> None:
        """The last result stays until this run has one to show."""
        study, self.problem, self._whole = study or self._controller.study, "", False
        bound = partial(work, self._controller.analysis, study)
        self._job = Job(bound, partial(self._take, study), self._fail, self._finish)
        self._controller.jobs.submit(self._lane, self._job)
        self.started.emit()

    def ensure(self, request: object, work: Work[Result], study: Study | None = None) -> None:
        """Start, unless the same was asked for last. So a cancel or a failure is not overruled."""
        if request != self._request:
            self._request, self.result = request, None
            self.start(work, study)

    def allow_retry(self) -> None:
        if not (self._whole or self.running):
            self._request = None

    def _keep(self, kept: Sequence[Kept[Result]]) -> None:
        self.result, self.ran_on = (kept[0].result, kept[0].ran_on) if kept else (None, None)
        self.earlier = list(kept[1:])

    def _take(self, study: Study, result: Result) -> None:
        self.result, self.ran_on = result, study
        self.changed.emit()

    def _finish(self) -> None:
        self._whole = True

    def _fail(self, problem: str) -> None:
        self.problem = problem
        self.changed.emit()

    def _follow_job(self) -> None:
        running = self._job in self._controller.jobs.visible_jobs
        if running != self.running:
            self.running = running
            self.changed.emit()

    def _forget(self) -> None:
        self._keep([])
        self._set_aside.clear()

    def _follow_data(self) -> None:
        """In silence: a view that redrew now would meet other tasks' results for the old data."""
        if self._job:
            self._job.cancelled = True
        if kept := self.all_kept:
            self._set_aside[kept[0].ran_on.dataset] = kept
        self._job, self._request, self.problem = None, None, ""
        self._keep(self._set_aside.pop(self._controller.study.dataset, []))


class Trials(Task[Result]):
    """A comparison. A new run sets the last one aside, and drops it only by repeating it."""

    def __init__(self, controller: Controller, lane: str) -> None:
        super().__init__(controller, lane, follows_from)
        self._has_shown = False  # Whether the last run has given a result yet.

    def start(self, work: Work[Result], study: Study | None = None) -> None:
        self._has_shown = False
        super().start(work, study)

    def bring_back(self, kept: Kept[Result]) -> None:
        self.restore([kept, *(other for other in self.all_kept if other != kept)])

    def _take(self, study: Study, result: Result) -> None:
        others = self.earlier if self._has_shown else self.all_kept
        self.earlier = [kept for kept in others if not supersedes(Kept(result, study), kept)]
        self._has_shown = True
        super()._take(study, result)


class Tasks:
    """All of a window's."""

    def __init__(self, controller: Controller) -> None:
        self.comparison = Trials[Comparison](controller, "comparison")
        self.evaluation = Trials[Evaluation](controller, "evaluation")
        self.curves = Trials[Evaluation](controller, "curves")
        self.split = Task[SplitView](controller, "split", follows_from)
        self.tree = Task[list[str]](controller, "tree", lambda s, _: (s.labels, s.recipe))
        self.genes = Task[GeneList](controller, "genes", follows_from)
        self.search = Task[GeneList](controller, "search", follows_from)
        # Their views ask anew whenever the filters change, so they are never out of date.
        self.survey = Task[Survey](controller, "survey", _nothing)
        self.relatives = Task[Relatives](controller, "relatives", _nothing)
        self.differences = Task[Differences](controller, "differences", _nothing)
        self.diagnosis = Task[Diagnosis](controller, "diagnosis", _nothing)
        self.kept = (self.comparison, self.evaluation, self.curves, self.search)

    @property
    def results(self) -> Results:
        """Those that a study keeps. A search begins with the t-test alone, which is not kept."""
        search = self.search.kept if self.search.result and self.search.result.search else None
        trials: list[Kept[Any]] = [
            *self.comparison.all_kept,
            *self.evaluation.all_kept,
            *self.curves.all_kept,
        ]
        return Results.of([*trials, *filter(None, [search]), *self.search.earlier])

    def restore(self, results: Results) -> None:
        self.comparison.restore(results.under("genotype_comparison"))
        self.evaluation.restore(results.under("expression_comparison"))
        self.curves.restore(results.under("curves"))
        self.search.restore(results.under("gene_ranking"))

    @property
    def gene_list(self) -> GeneList | None:
        """The one with GA/kNN's ranking, where a search has given one for these labels."""
        searched = self.search.current
        return searched if searched and searched.search else self.genes.current


def _nothing(study: Study, _: object) -> None:
    return None
