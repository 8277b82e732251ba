"""What happens when the user acts while work is under way."""

import gc
import weakref
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog

from app.formats.dataset import Kind
from app.gui.expression.curves import CurvePlots
from app.gui.jobs import Job
from app.gui.panels.results import Tab
from app.study.genotypes.analysis import GenotypeAnalysis
from tests import expression_support
from tests.study_support import expression_snapshot
from tests.support import simulate, write_bed, write_sheet


@pytest.fixture
def small_bed(tmp_path):
    (tmp_path / "small").mkdir()
    return write_bed(tmp_path / "small", simulate((8, 8), markers=200)[0])


def select(user, pattern):
    user.controller.edit("Select", user.study.selecting(user.study.matching(pattern)))


def test_after_an_undo_the_old_outcome_waits_for_its_own_reference(opened, monkeypatch):
    controller, release, prepare = opened.controller, Event(), GenotypeAnalysis.prepare
    before = controller.reference

    def slow(analysis, recipe, progress):
        yield from prepare(analysis, recipe, progress)
        release.wait()

    monkeypatch.setattr(GenotypeAnalysis, "prepare", slow)
    try:
        controller.change("Filter", recipe=opened.study.recipe.with_settings(maf=0.3))
        opened.qtbot.waitUntil(lambda: controller.reference is not before, timeout=60_000)
        controller.history.undo()
        assert controller.reference.filtering.summary != before.filtering.summary
        assert controller.current is None  # Or a report would mix the two.
    finally:
        release.set()
    opened.settle()
    assert controller.current
    assert controller.reference.filtering.summary == before.filtering.summary


def test_a_file_that_has_been_read_waits_for_an_open_dialog(opened, small_bed):
    select(opened, "s00*")
    opened.window.files.open_data(small_bed)
    opened.window.labeling.ask_mixture()
    opened.settle()
    assert opened.study.dataset.n_samples == 120
    assert opened.dialog(QInputDialog)
    opened.type_answer("A=1; B=1")
    assert opened.study.labels.known.sum() == 10
    opened.answer("Discard")
    assert opened.study.dataset.n_samples == 16
    assert opened.controller.current


def test_a_file_that_waits_gives_way_to_the_one_that_is_chosen_meanwhile(user, bed, small_bed):
    sizes = []
    user.controller.opened.connect(lambda: sizes.append(user.study.dataset.n_samples))
    user.window.files.open_data(bed)
    user.window.files.ask_data()
    user.settle()
    user.give_file(small_bed)
    assert sizes == [16]


def test_zoom_passes_over_plots_that_are_yet_to_come(opened, small_bed):
    opened.controller.picture_changed.connect(opened.window.menus.actions["Zoom"].trigger)
    opened.open(small_bed)
    assert np.isfinite(opened.window.plots.fixed.scatter.points).sum() == 2 * 16


def test_no_work_begins_once_the_window_has_closed(opened):
    opened.window.close()
    opened.controller.jobs.submit("late", Job(lambda _: [None], print))
    assert opened.controller.jobs.idle


def test_trials_that_are_out_of_date_are_exported_as_such(user, tmp_path):
    user.open(Kind.EXPRESSION)
    window = user.window
    window.method.routes.splits.setValue(2)
    user.click(window.method.routes.compare)
    user.export("Comparison", tmp_path / "new.csv")
    assert not window.results.message.text()
    user.controller.change("Seed", recipe=user.study.recipe.with_settings(seed=5))
    window.menus.actions["Comparison"].trigger()
    assert "out_of_date" in user.dialog(QFileDialog).selectedFiles()[0]
    user.give_file(tmp_path / "old.csv")
    assert "old.csv holds results that are out of date" in window.results.message.text()


def test_the_last_data_is_freed_whatever_was_done_with_it(user, small_bed):
    user.open(Kind.EXPRESSION)
    window, classes = user.window, user.window.labeling.classes
    window.method.routes.splits.setValue(2)
    user.click(window.method.routes.compare)
    window.results.tabs.setCurrentIndex(Tab.GENES)
    select(user, "*")
    user.click(classes.viewport(), classes.visualItemRect(classes.topLevelItem(0)).center())
    assert len(np.unique(user.study.labels.y)) == 1
    user.press(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    old = [weakref.ref(user.study.dataset), weakref.ref(user.controller.analysis)]
    user.open(small_bed)
    user.answer("Discard")
    gc.collect()
    assert [held() for held in old] == [None, None]


def test_the_split_page_follows_a_second_cohort_and_its_undo(user, tmp_path):
    values, truth = expression_support.simulate((8, 8), genes=40)
    table = expression_support.write_table(tmp_path / "genes.csv", values)
    user.open(table, write_sheet(tmp_path / "classes.csv", truth))
    window = user.window
    window.files.query_chosen.emit(table)
    user.settle()
    window.method.routes.splits.setValue(2)
    user.click(window.method.routes.compare)
    window.results.tabs.setCurrentIndex(Tab.SPLIT)
    user.settle()
    page, sizes = window.results.pages[Tab.SPLIT], []
    draw = page.scatter.draw
    page.scatter.draw = lambda points, marks: (sizes.append(len(points)), draw(points, marks))
    user.click_tool("Undo")
    assert not sizes  # Nothing has been compared on the first cohort alone.
    user.click_tool("Redo")
    assert set(sizes) == {32}


def test_a_route_that_fails_at_every_value_has_no_curve(user, tmp_path):
    evaluation = expression_snapshot(tmp_path).results.curves.result
    failed = [replace(row, error=replace(row.error, mean=np.nan)) for row in evaluation.rows]
    plots = CurvePlots(user.window.theme)
    plots.show_evaluation(replace(evaluation, rows=tuple(failed)))
    assert len(plots.errors.listDataItems()) == 1  # The training error.
