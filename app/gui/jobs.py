"""The job runner: all slow work happens here, on QThreads."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal
from PySide6.QtWidgets import QApplication

from algorithms.errors import InputError, describe
from algorithms.work import Progress

Value = TypeVar("Value")

_STACK_BYTES = 16 * 2**20  # The default on macOS is too small for BLAS and LLVM.
_RETRY_MS = 30
_TURN_MS = 1  # Not 0, so that input and painting come between two steps.


class _Cancelled(Exception):
    pass


@dataclass(eq=False)
class Job(Generic[Value]):
    """`work` runs on a thread and yields results. The callbacks run on the GUI thread.

    A `quiet` job shows no progress. A job that `must_finish` is waited for on exit. The one result
    of a job that `interrupts` is held back while a dialog or a menu is open, since that was made
    for the study as it stands.
    """

    work: Callable[[Progress], Iterable[Value]]
    on_result: Callable[[Value], object]
    on_error: Callable[[str], object] = logging.error
    on_done: Callable[[], object] = lambda: None
    quiet: bool = False
    must_finish: bool = False
    interrupts: bool = False
    cancelled: bool = field(default=False, init=False)
    stage: str = field(default="", init=False)
    done: float | None = field(default=None, init=False)
    stage_started: float = field(default=0.0, init=False)

    def report(self, stage: str, done: float | None) -> None:
        """The job's progress callback. The status bar polls what it leaves."""
        if self.cancelled:
            raise _Cancelled
        if stage != self.stage:
            self.stage, self.stage_started = stage, time.monotonic()
        self.done = done


class _Worker(QThread):
    yielded = Signal(object, object)
    ended = Signal(object)

    def __init__(self, job: Job[Any]) -> None:
        super().__init__()
        self.job = job
        self.failure: str | None = None
        self.setStackSize(_STACK_BYTES)

    def run(self) -> None:
        try:
            for value in self.job.work(self.job.report):
                # Boxed, or Qt would convert tuples and dicts on the way.
                self.yielded.emit(self.job, lambda value=value: value)
        except _Cancelled:
            pass
        except Exception as error:
            if not isinstance(error, InputError | OSError):
                logging.exception("A job failed")
            self.failure = describe(error)
        finally:
            self.ended.emit(self.job)


class JobRunner(QObject):
    """Runs one job at a time in each named lane. A lane's newest job replaces the older ones."""

    busy_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._running: dict[str, _Worker] = {}
        self._waiting: dict[str, Job[Any]] = {}
        self._held: dict[str, Callable[[], object]] = {}
        self._retry = QTimer(self, singleShot=True, interval=_RETRY_MS)
        self._retry.timeout.connect(self._release)
        self._steps: dict[str, Iterator[None]] = {}
        self._turn = QTimer(self, singleShot=True, interval=_TURN_MS)
        self._turn.timeout.connect(self._take_turn)
        self._is_shut = False

    @property
    def idle(self) -> bool:
        """Whether nothing more will happen until the user acts."""
        return not (self._running or self._steps) and (not self._held or _is_asking())

    @property
    def visible_jobs(self) -> list[Job[Any]]:
        jobs = [*(worker.job for worker in self._running.values()), *self._waiting.values()]
        return [job for job in jobs if not job.quiet and not job.cancelled]

    def submit(self, lane: str, job: Job[Any]) -> None:
        if self._is_shut:  # A timer can still ask for work.
            return
        self._held.pop(lane, None)
        self._waiting[lane] = job
        if lane in self._running:
            self._running[lane].job.cancelled = True
        else:
            self._start(lane)
        self.busy_changed.emit()

    def in_turns(self, lane: str, steps: Iterator[None]) -> None:
        """For work on widgets, which no thread may do: a step in each turn of the event loop."""
        self._steps[lane] = steps
        self._turn.start()

    def cancel_visible(self) -> None:
        for job in self.visible_jobs:
            job.cancelled = True
        self.busy_changed.emit()

    def shut_down(self) -> None:
        """Cancel and wait: a process that exits with a QThread running aborts."""
        self._is_shut = True
        for lane, job in list(self._waiting.items()):
            if job.must_finish:  # Such as a save, behind an older one.
                self._running[lane].wait()
                self._start(lane)
        for worker in self._running.values():
            worker.job.cancelled |= not worker.job.must_finish
        for worker in self._running.values():
            worker.wait()
            worker.job.cancelled = True
        self._running.clear()
        self._waiting.clear()
        self._held.clear()
        self._steps.clear()
        self.busy_changed.emit()

    def _start(self, lane: str) -> None:
        worker = self._running[lane] = _Worker(self._waiting.pop(lane))
        worker.setObjectName(lane)
        worker.yielded.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        worker.ended.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        worker.start()

    def _take_turn(self) -> None:
        if self._steps:
            self._turn.start()
            lane = next(iter(self._steps))
            steps = self._steps.pop(lane)
            with suppress(StopIteration):
                next(steps)
                self._steps.setdefault(lane, steps)

    def _deliver(self, job: Job[Any], unbox: Callable[[], object]) -> None:
        if job.cancelled:
            return
        if job.interrupts:
            self._held[self._lane_of(job)] = lambda: job.on_result(unbox())
            self._release()
        else:
            job.on_result(unbox())

    def _release(self) -> None:
        while self._held:
            if _is_asking():
                self._retry.start()
                return
            self._held.pop(next(iter(self._held)))()

    def _lane_of(self, job: Job[Any]) -> str:
        return next(lane for lane, worker in self._running.items() if worker.job is job)

    def _finish(self, job: Job[Any]) -> None:
        if self._is_shut:
            return
        lane = self._lane_of(job)
        worker = self._running.pop(lane)
        worker.wait()
        if lane in self._waiting:
            self._start(lane)
        if not job.cancelled:
            if worker.failure is None:
                job.on_done()
            else:
                job.on_error(worker.failure)
        self.busy_changed.emit()


def _is_asking() -> bool:
    return bool(QApplication.activeModalWidget() or QApplication.activePopupWidget())
