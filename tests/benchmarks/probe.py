"""Works the window from a real event loop, while a heartbeat records the longest stall."""

import logging
import time
from dataclasses import dataclass
from importlib import import_module

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

from app.launch import launch
from tests.benchmarks.harness import Failure, duration

WORKING_SECONDS, IDLE_SECONDS = 300, 20  # The patience with a step, and with a window at rest.


@dataclass(frozen=True)
class Step:
    seconds: float
    stall: float

    def __str__(self):
        return f"{duration(self.seconds)} ({1000 * self.stall:.0f})"


class Probe(logging.Handler):
    """Any error that the window shows or logs fails the step, which may have ended early."""

    def __init__(self, run, window, launched):
        super().__init__(logging.ERROR)
        self.run, self.window, self.controller = run, window, window.controller
        self.where, self._errors = "", []
        self._stall, self._beat = 0.0, time.perf_counter()
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        logging.getLogger().addHandler(self)
        self.controller.said.connect(lambda _, text, error: error and self._errors.append(text))
        self.wait(lambda: window.windowHandle().isExposed())
        window.repaint()
        self.launch = time.time() - launched

    def emit(self, record):
        self._errors.append(self.format(record).splitlines()[-1])

    def _tick(self):
        before, self._beat = self._beat, time.perf_counter()
        self._stall = max(self._stall, self._beat - before)

    def wait(self, condition):
        start = busy = time.perf_counter()
        loop, poll = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)

        def look():
            nonlocal busy
            now = time.perf_counter()
            busy = busy if self.idle() else now
            if now > min(start + WORKING_SECONDS, busy + IDLE_SECONDS):
                self._errors.append(f"Nothing came of it in {now - start:.0f} s.")
            if self._errors or condition():
                loop.quit()

        poll.timeout.connect(look)
        poll.start()
        loop.exec()
        poll.stop()
        errors, self._errors = self._errors, []
        if errors:
            raise Failure(errors[0])

    def pause(self, seconds):
        end = time.perf_counter() + seconds
        self.wait(lambda: time.perf_counter() > end)

    def idle(self):
        return self.controller.jobs.idle

    def step(self, name, action=lambda: None, done=None):
        """From `action` until what `done` waits for is painted: by default, the end of all work."""
        start = self._beat = time.perf_counter()
        self._stall = 0.0
        try:
            action()
            self.wait(done or self.idle)
        except Failure as failure:
            raise Failure(f"{name}; {self.where}: {failure}") from None
        self._tick()
        self.window.repaint()
        self._tick()
        self.run.figure("stall", ours=self._stall, where=f"{name}; {self.where}")
        return Step(self._beat - start, self._stall)

    def until_plots(self, name, action):
        controller, before = self.controller, self.controller.outcome
        step = self.step(
            name, action, lambda: controller.outcome is not before and controller.current
        )
        if controller.current and not controller.current.projection:
            raise Failure(controller.current.problem)
        return step

    def until_calls(self, name, action=lambda: None):
        def called():
            now = self.controller.current
            return now and not now.pending and now.study.labels.known.any()

        step = self.step(name, action, called)
        if not self.controller.current.calls:
            raise Failure(self.controller.current.problem)
        return step

    def cancel(self, name):
        """The seconds until all work has stopped."""
        working = self.controller.jobs.visible_jobs
        seconds = self.step(f"Cancel {name}", self.controller.cancel).seconds
        if working:
            self.run.figure("cancel", ours=seconds, where=f"{name}; {self.where}")
        return seconds


def drive(run, launched, script, *arguments):
    """Launch as a user does, but with a script in the place of the main event loop."""

    def instead(*_):
        (window,) = (w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow))
        probe = Probe(run, window, launched)
        if run.part != "first-run":
            run.figure("launch", ours=probe.launch)
        with run.case(f"The window, {script}"):
            getattr(import_module(f"{__package__}.scripts"), script)(probe, *arguments)
        return 0

    QApplication.exec = instead
    raise SystemExit(launch([]))
