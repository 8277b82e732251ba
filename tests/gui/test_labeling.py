import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from app.gui.panels import classes
from app.gui.panels.results import Tab
from app.gui.plots.marks import style_of
from app.study.look import Look
from tests.gui.conftest import TRUTH
from tests.support import write_sheet

Key, Keys = Qt.Key, Qt.KeyboardModifier
A, B, C = (list(range(start, start + 40)) for start in (0, 40, 80))


def click_class(user, row, place):
    tree = user.window.labeling.classes
    user.click(tree.viewport(), tree.visualRect(tree.model().index(row, place)).center())


def test_lasso_adds_removes_and_undoes_one_gesture_at_a_time(opened):
    opened.lasso(A)
    opened.lasso(B, Keys.ShiftModifier, view="live")
    assert opened.selected == A + B
    opened.lasso(A, Keys.AltModifier)
    assert opened.selected == B
    opened.click_sample(100)
    assert len(opened.selected) == 1
    assert opened.selected[0] in C
    opened.press(Key.Key_Escape)
    assert opened.selected == []
    opened.press(Key.Key_Z, Keys.ControlModifier)
    for expected in (B, A + B, A, []):
        opened.click_tool("Undo")
        assert opened.selected == expected
    opened.click_tool("Redo")
    assert opened.selected == A


def test_panning_moves_the_view_and_selects_nothing(opened):
    scatter = opened.window.plots.fixed.scatter
    before = scatter.pixels()
    opened.click_tool("Pan")
    opened.drag(scatter, [(100, 100), (200, 100), (150, 130)])
    np.testing.assert_allclose(scatter.pixels() - before, np.tile([50, 30], (120, 1)), atol=1)
    assert opened.selected == []


def test_keys_and_clicks_give_the_selection_a_class_and_undo_refits(opened):
    live = opened.window.plots.live.scatter
    unlabelled = live.points.copy()
    opened.lasso(A)
    opened.press(Key.Key_1)
    opened.lasso(B)
    click_class(opened, 0, classes.NAME)
    assert opened.study.labels.sizes.tolist() == [80]
    opened.lasso(A)
    opened.press(Key.Key_0)
    assert np.flatnonzero(opened.study.labels.known).tolist() == B
    opened.controller.history.setIndex(0)
    opened.settle()
    np.testing.assert_array_equal(np.abs(live.points), np.abs(unlabelled))


def test_the_view_does_not_flip_across_refits(user, bed, truth_sheet):
    user.open(bed, truth_sheet)
    view = user.window.plots.live
    user.click(view.best, QPoint(6, view.best.height() // 2))
    view.axis_boxes[1].setValue(5)
    for _ in range(8):
        before = view.scatter.points.copy()
        user.click(user.window.labeling.reveal)
        assert ((before * view.scatter.points).sum(axis=0) > 0).all()


def test_a_class_is_renamed_hidden_and_deleted(opened):
    opened.lasso(A)
    opened.click(opened.window.labeling.new_class)
    tree = opened.window.labeling.classes
    tree.topLevelItem(0).setText(classes.NAME, "<NA>")
    assert opened.study.labels.column[0] == "<NA>"
    tree.topLevelItem(0).setText(classes.NAME, "")
    assert tree.topLevelItem(0).text(classes.NAME) == "<NA>"
    assert "cannot be named" in opened.window.labeling.message.text()

    click_class(opened, 0, classes.SHOWN)
    assert len(opened.window.plots.fixed.scatter.dots.points) == 80
    opened.lasso(B)
    assert opened.selected == B
    tree.menu_for(tree.topLevelItem(0)).actions()[-1].trigger()
    assert (opened.study.labels.names, tree.topLevelItemCount()) == ((), 0)


def test_the_table_the_search_and_the_plots_share_one_selection(opened):
    results, search = opened.window.results, opened.window.labeling.search
    table = results.samples
    table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    for row, keys in ((0, Keys.NoModifier), (2, Keys.ShiftModifier)):
        opened.click(table.viewport(), table.visualRect(table.samples.index(row, 0)).center(), keys)
    assert opened.selected == [117, 118, 119]

    QTest.keyClicks(search, "s01*\r")
    assert opened.selected == list(range(10, 20))
    results.selected_only.setChecked(True)
    assert table.samples.rows.tolist() == list(range(19, 9, -1))
    results.filter.setText("S015")
    table.actions()[0].trigger()
    assert [line[:4] for line in QApplication.clipboard().text().splitlines()] == ["Samp", "s015"]


def test_truth_gives_live_error_and_confusion_tables(opened, truth_sheet):
    window = opened.window
    opened.click(window.labeling.import_sheet)
    opened.give_file(truth_sheet)
    assert not opened.study.labels.known.any()
    assert "came in as truth" in window.labeling.message.text()

    window.results.tabs.setCurrentIndex(Tab.ERRORS)
    opened.click(window.labeling.reveal)
    _, ours, llda, baseline = window.results.errors.cells()
    assert ours[:3] == ["Automatic", "0.0% (0 of 108)", "0.0% (0 of 120)"]
    assert llda[:3] == ["Laplacian LDA + nearest mean", "0.0% (0 of 108)", "0.0% (0 of 120)"]
    assert baseline[0] == "Kernel PCA + nearest mean"
    assert "construction" not in window.results.footnote.text()

    window.results.tabs.setCurrentIndex(Tab.CONFUSION)
    expected = [["", "A", "B", "C"], ["A", "36", "", ""], ["B", "", "36", ""], ["C", "", "", "36"]]
    assert list(window.results.confusion.cells()) == expected
    opened.click_sample(0)
    opened.press(Key.Key_1)
    assert "by construction" in window.results.footnote.text()


def test_hover_names_the_sample_and_keeps_markup_as_text(user, bed, tmp_path):
    user.open(bed, write_sheet(tmp_path / "s.csv", ["p<0.05"] * len(TRUTH)))
    scatter = user.window.plots.fixed.scatter
    sample = int(scatter.points[:, 0].argmax())
    QTest.mouseMove(scatter.viewport(), QPoint(*scatter.pixels()[sample].round().astype(int)))
    user.qtbot.waitUntil(lambda: f"s{sample:03}" in QToolTip.text())
    assert "p&lt;0.05" in QToolTip.text()
    QToolTip.hideText()


def test_sixty_classes_get_distinct_styles():
    names = [str(number) for number in range(60)]
    look = Look().covering(names)
    assert len({style_of(look, name) for name in names}) == 60


def test_a_double_click_renames_without_labelling_the_selection(opened):
    opened.lasso(A)
    opened.press(Key.Key_N)
    opened.lasso(B)
    tree = opened.window.labeling.classes
    click_class(opened, 0, classes.NAME)
    tree.itemDoubleClicked.emit(tree.topLevelItem(0), classes.NAME)
    assert (opened.study.labels.sizes.tolist(), opened.selected) == ([40], B)


def test_ctrl_click_in_the_table_extends_a_lasso(opened):
    opened.lasso(B)
    table = opened.window.results.samples
    for row in (0, 2):
        cell = table.visualRect(table.samples.index(row, 0)).center()
        opened.click(table.viewport(), cell, Keys.ControlModifier)
    assert opened.selected == [0, 2, *B]


def test_mixed_ancestry_is_typed_for_the_selection(opened):
    opened.lasso(A)
    opened.click(opened.window.labeling.mix)
    opened.type_answer("Coast=1; Isle=3")
    assert opened.study.labels.weights[0].tolist() == [0.25, 0.75]
    assert opened.window.results.samples.samples.columns[1][0] == "Isle=0.75; Coast=0.25"
