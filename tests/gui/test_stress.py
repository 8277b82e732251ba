"""A short run of the random user, and a planted fault for each of its checks."""

import threading
from collections import Counter
from dataclasses import replace

import pytest
from PySide6.QtCore import QObject, QThread, qWarning

from app.gui import refits
from app.gui.controller import Controller
from app.gui.exporting import exports_for
from app.gui.panels.results import Tab
from app.gui.plots.marks import Style, icon_of
from app.gui.tasks import Task
from app.study import live
from app.study.genotypes.analysis import GenotypeAnalysis
from tests.gui.driver import keep_settings_in
from tests.stress import watch
from tests.stress.run import Run


@pytest.fixture
def run(qapp, tmp_path):
    keep_settings_in(qapp, tmp_path)
    with Run(tmp_path, seed=0) as run:
        yield run


@pytest.fixture
def loaded(run):
    run.user.load(next(iter(run.user.inputs.sheets)))
    run.check(settled=True)
    return run


def mislabel(user):
    user.controller.edit("Label", user.study.selecting(user.study.matching("s02*")))
    user.controller.edit("Label", user.study.labelling_selection("A"))


def test_random_actions_give_no_error_no_stale_result_and_no_leak(run):
    run.play(100)
    assert run.tally["in mid-job"] > 10
    assert run.tally["with plots"] > 5


def test_errors_in_slots_and_workers_and_qts_warnings_are_noticed(loaded, monkeypatch):
    user = loaded.user

    def assert_noticed(text):
        with pytest.raises(AssertionError, match=text):
            loaded.check(settled=True)
        loaded.errors.clear()

    qWarning("A planted warning")
    assert_noticed("A planted warning")
    user.controller.selection_changed.connect(lambda: 1 / 0)
    user.controller.selection_changed.emit()
    assert_noticed("ZeroDivisionError")
    monkeypatch.setattr(live, "refit", lambda *_: {}["planted"])
    user.controller.refit()
    assert_noticed("KeyError")
    assert_noticed("An error notice")


def test_stale_plots_calls_trials_and_exports_are_noticed(loaded, monkeypatch, tmp_path):
    user, window = loaded.user, loaded.user.window

    def assert_noticed(text):
        with pytest.raises(AssertionError, match=text):
            loaded.check(settled=True)
        monkeypatch.undo()
        user.controller.history.setIndex(clean)
        user.controller.refit()
        loaded.check(settled=True)

    clean, before, analysis = user.controller.history.index(), user.study, user.controller.analysis
    for step, text in (("project", "Stale: Laplacian"), ("assign", "Stale: calls")):
        old = getattr(GenotypeAnalysis, step)(analysis, before.labels, before.recipe)
        monkeypatch.setitem(vars(analysis), step, lambda *_, old=old: old)
        mislabel(user)
        assert_noticed(text)

    monkeypatch.setattr(Controller, "refit", refits.Refits._announce)
    mislabel(user)
    assert_noticed("No work is under way")

    user.shorten_work()
    window.method.compare()
    user.finish()
    monkeypatch.setattr(Task, "is_outdated", False)
    mislabel(user)
    assert_noticed("Stale: trials")

    window.results.tabs.setCurrentIndex(Tab.SAMPLES)
    path, (calls, *_) = tmp_path / "calls.csv", exports_for(user.controller, window.tasks)
    old = replace(calls, writer=lambda writer=calls.writer(): writer)  # noqa: B008
    mislabel(user)
    window.exports.export(old, path)
    loaded.note_export("Calls", path)
    assert_noticed("Stale: the export of Calls")


def test_leaked_data_objects_and_threads_are_noticed(loaded):
    user, at_start, release = loaded.user, watch.threads(), threading.Event()
    hoard = [user.controller.analysis]
    user.load(list(user.inputs.sheets)[2])
    with pytest.raises(AssertionError, match=r"Never freed: .*GenotypeAnalysis"):
        loaded.remains.check(user.window, user.study.dataset, user.controller.analysis)

    censuses = [watch.Census.take(0)]
    hoard += [QObject() for _ in range(100)]
    with pytest.raises(AssertionError, match="Qt objects pile up"):
        watch.check_growth([*censuses, watch.Census.take(100)])

    class Endless(QThread):
        def run(self):
            release.wait()

    for thread in (threading.Thread(target=release.wait), Endless()):
        release.clear()
        thread.start()
        try:
            with pytest.raises(AssertionError, match="Leaked threads"):
                watch.check_threads(at_start)
        finally:
            release.set()
            thread.wait() if isinstance(thread, QThread) else thread.join()


def test_steady_growth_in_memory_is_noticed_and_early_growth_is_not(qapp):
    hoard, censuses = [], []
    for actions in range(0, 2001, 200):
        hoard.append(b"x" * 2**22)
        censuses.append(watch.Census(actions, Counter(), watch.megabytes()))
    with pytest.raises(AssertionError, match="Memory grows"):
        watch.check_growth(censuses)
    watch.check_growth([replace(c, megabytes=min(c.actions, 1000)) for c in censuses])


def test_marks_in_ever_new_colours_keep_little_memory(qapp):
    icon_of(Style("#ffffff"))
    before = watch.megabytes()
    for colour in range(4000):
        icon_of(Style(f"#{colour:06x}"))
    assert watch.megabytes() - before < 8
