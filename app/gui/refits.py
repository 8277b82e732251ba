"""Keeps the open study's plots and calls up to date, and knows when they are not."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from algorithms.arrays import Ints
from app.formats.dataset import Kind
from app.gui.jobs import Job, JobRunner
from app.study import live
from app.study.analysis import Analysis
from app.study.live import Outcome
from app.study.results import Reference
from app.study.study import Study

_LANE, _CALLS_LANE = "analysis", "calls"
_CANCELLED = "Cancelled. Press F5, or change anything, to go on."
# Most refits land sooner than this, and then the views draw once instead of twice.
_PATIENCE_MS = 300
# A plot waits this long for its calls. To draw it sooner would slow them, and draw it twice.
_HOLD_MS = 50


class Place(Enum):
    """The panel that a message concerns."""

    DATASET = auto()
    LABELING = auto()
    METHOD = auto()
    RESULTS = auto()


class Refits(QObject):
    """The results' half of the `Controller`."""

    picture_changed = Signal()  # Anything that the plots and the sample table show.
    scores_changed = Signal()
    said = Signal(Place, str, bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs = JobRunner(self)
        self.reference: Reference | None = None
        self.outcome: Outcome | None = None
        self.halted = ""  # Why no result is on its way.
        self._open: tuple[Study, Analysis] | None = None
        self._prepared_for: object = None
        self._preparing = False
        self._drawn = False  # The running refit's plot and calls have both been shown.
        self._last_called: Outcome | None = None
        self._calls_job: tuple[object, Job[None]] | None = None
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._lose_patience)
        self._held: Outcome | None = None  # A plot whose calls may yet come in time.
        self._hold = QTimer(self, singleShot=True, interval=_HOLD_MS)
        self._hold.timeout.connect(self._show_held)

    @property
    def is_open(self) -> bool:
        return self._open is not None

    @property
    def study(self) -> Study:
        assert self._open
        return self._open[0]

    @property
    def analysis(self) -> Analysis:
        assert self._open
        return self._open[1]

    @property
    def current(self) -> Outcome | None:
        """The outcome, unless the study has moved on since, or the reference has.

        An undo can bring back the outcome's study while the reference is still that of another.
        """
        fits = self.outcome and same_fit(self.outcome.study, self.study)
        return self.outcome if fits and not self._preparing else None

    @property
    def called(self) -> Outcome | None:
        """The outcome whose calls are drawn. The last ones stay while new ones are on their way."""
        current, last = self.current, self._last_called
        if current and not current.pending:
            return current
        classes_remain = last and set(last.study.labels.names) <= set(self.study.labels.names)
        return last if classes_remain else None

    @property
    def settled(self) -> Reference | None:
        """The reference, once both plots are those of the present filters."""
        fits = self.outcome and self.outcome.study.recipe.space_key == self.study.recipe.space_key
        return self.reference if fits and not self._preparing else None

    @property
    def neighbours(self) -> Ints | None:
        return self.reference.neighbours if self.reference else None

    def say(self, place: Place, text: str = "", *, error: bool = False) -> None:
        self.said.emit(place, text, error)

    def complaint(self, place: Place) -> Callable[[str], None]:
        return partial(self.say, place, error=True)

    def refit(self) -> None:
        if self.halted:
            self.say(Place.DATASET)
        self.halted, self._drawn, self._held = "", False, None
        self._patience.start()
        recipe = self.study.recipe
        if self._calls_job and self._calls_job[0] != recipe.filter_key:
            self._stop_preparing_calls()
        if self._prepared_for != (recipe.space_key, recipe.dims):
            self._prepared_for, self._preparing = (recipe.space_key, recipe.dims), True
            work = partial(self.analysis.prepare, recipe)
            self.jobs.submit(_LANE, Job(work, self._take_reference, self._fail, self._prepared))
        elif not self._preparing:  # Labels that arrive meanwhile must not restart the long work.
            fit = partial(live.refit, self.analysis, self.study)
            self.jobs.submit(_LANE, Job(fit, self._take_outcome, self._fail))

    def start_over(self) -> None:
        """Whatever is not yet finished, which may be waiting on a cluster that is gone."""
        if self.is_open and (not self.current or self.current.pending):
            self._prepared_for = None
            self._stop_preparing_calls()
            self.refit()

    def cancel(self) -> None:
        self._show_held()
        self.jobs.cancel_visible()
        self._stop_preparing_calls()
        if self._preparing:
            self.reference = None  # It belongs to the settings as they were before.
        if self.is_open and not self.current:
            self._halt(_CANCELLED)
        elif self.current and self.current.pending:
            self.outcome = replace(self.current, pending=False, problem=_CANCELLED)
            self._announce()

    def _forget_results(self) -> None:
        self.reference = self.outcome = self._prepared_for = self._last_called = None
        self._stop_preparing_calls()

    def _prepared(self) -> None:
        self._preparing = False
        self.refit()

    def _take_reference(self, reference: Reference) -> None:
        self.reference = reference
        self._announce()

    def _take_outcome(self, outcome: Outcome) -> None:
        if outcome.pending:
            self._held = outcome
            self._hold.start()
        else:
            self._show_outcome(outcome)

    def _show_held(self) -> None:
        if self._held:
            self._show_outcome(self._held)

    def _show_outcome(self, outcome: Outcome) -> None:
        self.outcome, self._held = outcome, None
        if outcome.pending:
            self._announce()
        elif self._drawn:  # A job's later outcomes add only scores.
            self.scores_changed.emit()
        else:
            self._drawn, self._last_called = True, outcome
            self._announce()
        self._prepare_calls()

    def _prepare_calls(self) -> None:
        """After the first plots, and in a lane of its own, so that labelling never restarts it."""
        recipe = self.study.recipe
        if recipe.kind == Kind.GENOTYPES and not self._calls_job:
            work = partial(live.prepare_calls, self.analysis, recipe)
            # A refit that needs this work meets the same failure, and reports it.
            job = Job(work, lambda _: None, lambda _: None)
            self._calls_job = recipe.filter_key, job
            self.jobs.submit(_CALLS_LANE, job)

    def _stop_preparing_calls(self) -> None:
        if self._calls_job:
            self._calls_job[1].cancelled = True
        self._calls_job = None

    def _fail(self, message: str) -> None:
        self.reference = None
        self._halt(message)
        self.say(Place.DATASET, message, error=True)

    def _halt(self, reason: str) -> None:
        self.halted, self.outcome, self._prepared_for = reason, None, None
        self._last_called = self._held = None
        self._preparing = False
        self._announce()

    def _lose_patience(self) -> None:
        """Even the plot is slow to come, so the old calls must not pass for new ones."""
        if self._held:
            self._show_held()
        else:
            self._last_called = None
            self._announce()

    def _announce(self) -> None:
        self._patience.stop()
        self.picture_changed.emit()
        self.scores_changed.emit()


def same_fit(one: Study, other: Study) -> bool:
    return one.labels is other.labels and one.recipe == other.recipe and one.truth is other.truth
