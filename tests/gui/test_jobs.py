import os
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer

from algorithms.errors import InputError
from app.gui.jobs import Job, JobRunner


@pytest.fixture
def runner(qapp):
    runner = JobRunner()
    yield runner
    runner.shut_down()


def test_results_arrive_in_order_on_the_gui_thread(runner, qtbot):
    seen = []

    def work(progress):
        yield from [threading.get_ident(), (1, 2)]

    runner.submit("lane", Job(work, lambda value: seen.append((value, threading.get_ident()))))
    qtbot.waitUntil(lambda: runner.idle)
    (worker, first_thread), second = seen
    assert worker != first_thread == threading.get_ident()
    assert second == ((1, 2), first_thread)


def test_the_newest_job_wins_and_late_results_are_dropped(runner, qtbot):
    seen, release = [], threading.Event()

    def slow(progress):
        release.wait()
        yield "late"

    runner.submit("lane", Job(slow, seen.append))
    runner.submit("lane", Job(lambda _: ["skipped"], seen.append))
    runner.submit("lane", Job(lambda _: ["newest"], seen.append))
    release.set()
    qtbot.waitUntil(lambda: runner.idle)
    assert seen == ["newest"]


def test_steps_take_turns_with_other_events_and_the_newest_win(runner, qtbot):
    seen = []

    def steps(name):
        for step in range(2):
            seen.append(f"{name} {step}")
            QTimer.singleShot(0, runner, lambda: seen.append("event"))
            yield

    runner.in_turns("lane", steps("old"))
    runner.in_turns("lane", steps("new"))
    assert not runner.idle
    qtbot.waitUntil(lambda: runner.idle)
    assert seen == ["new 0", "event", "new 1", "event"]


def test_a_failure_becomes_a_message(runner, qtbot):
    def work(progress):
        raise InputError("the cause")

    messages = []
    runner.submit("lane", Job(work, print, messages.append))
    qtbot.waitUntil(lambda: runner.idle)
    assert messages == ["the cause"]


def test_shutting_down_cancels_work_but_finishes_exports(runner):
    finished, cancelled = [], threading.Event()

    def endless(progress):
        try:
            while True:
                progress("Working", None)
        finally:
            cancelled.set()

    def export(progress):
        cancelled.wait()
        progress("Writing", None)
        finished.append(True)
        yield

    runner.submit("analysis", Job(endless, print))
    runner.submit("export", Job(export, print, must_finish=True))
    runner.shut_down()
    assert finished == [True]
    assert runner.idle


def test_shutting_down_also_runs_a_save_that_waits_behind_another(runner):
    written = []

    def save(text, progress):
        written.append(text)
        yield

    for text in ("older", "newer"):
        runner.submit("save", Job(partial(save, text), print, must_finish=True))
    runner.shut_down()
    assert written == ["older", "newer"]


CLOSE_IN_MID_JOB = """
from PySide6.QtCore import QTimer
from app.gui import application
from app.launch import launch
from app.study import live

def endless(analysis, study, progress):
    QTimer.singleShot(0, window, window.close)
    while True:
        progress("Fitting", None)

def start_window(app, start=application.start_window):
    global window
    window = start(app)
    return window

live.refit, application.start_window = endless, start_window
raise SystemExit(launch(["--example"]))
"""


def test_the_process_exits_cleanly_when_closed_in_mid_job(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", CLOSE_IN_MID_JOB],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"XDG_CONFIG_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0
    assert "Traceback" not in done.stderr
    assert "QThread" not in done.stderr
