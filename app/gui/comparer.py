"""Runs a comparison of methods, and keeps its latest state."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from app.gui.controller import Controller, Place
from app.gui.jobs import Job
from app.study import live
from app.study.plan import Scenario
from app.study.results import Comparison
from app.study.study import Study

_LANE = "comparison"


class Comparer(QObject):
    started = Signal()
    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.comparison: Comparison | None = None
        self.running = False
        self._job: Job[Comparison] | None = None
        self._ran_on: Study | None = None
        controller.opened.connect(self._forget)
        controller.jobs.busy_changed.connect(self._follow_job)

    @property
    def is_outdated(self) -> bool:
        """Whether the labels or settings that it used have changed since."""
        if not (self.comparison and self._ran_on):
            return False
        scenario, then, now = self.comparison.rows[0].scenario, self._ran_on, self._controller.study
        same_truth = live.truth_for(then, scenario) is live.truth_for(now, scenario)
        return not same_truth or then.recipe.settings != now.recipe.settings

    def start(self, scenarios: tuple[Scenario, ...], trials: int) -> None:
        """The last comparison stays until this one has a trial to show."""
        controller, study = self._controller, self._controller.study
        work = partial(live.run_comparison, controller.analysis, study, scenarios, trials)
        complain = partial(controller.say, Place.RESULTS, error=True)
        controller.say(Place.RESULTS)
        self._job = Job(work, partial(self._take, study), complain)
        controller.jobs.submit(_LANE, self._job)
        self.started.emit()

    def _take(self, study: Study, comparison: Comparison) -> None:
        self.comparison, self._ran_on = comparison, study
        self.changed.emit()

    def _follow_job(self) -> None:
        running = self._job in self._controller.jobs.visible_jobs
        if running != self.running:
            self.running = running
            self.changed.emit()

    def _forget(self) -> None:
        if self._job:
            self._job.cancelled = True
        self.comparison = self._ran_on = self._job = None
        self.changed.emit()
