from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QToolTip

from app.gui.panels.results import Tab
from app.gui.plots.marks import group_styles
from app.launch import launch
from app.study.colouring import groups_for
from app.study.genotypes import fit, spaces
from tests.support import first_of_each, simulate, write_bed, write_sheet

COUNTS, TRUTH = simulate((40, 40, 40), markers=3000, fst=0.1)
NAME = "<b>A&B"
KNOWN = np.where(TRUTH == "C", "", first_of_each(TRUTH, 6)).astype(object)
KNOWN[:6] = KNOWN[60] = NAME  # The last of these is wrong.


@pytest.fixture
def files(tmp_path):
    return write_bed(tmp_path, COUNTS), write_sheet(tmp_path / "known.csv", KNOWN)


@pytest.fixture
def called(user, files):
    user.open(*files)
    return user


@pytest.fixture
def page(called):
    called.window.results.tabs.setCurrentIndex(Tab.ANCESTRY)
    called.settle()
    return called.window.results.pages[Tab.ANCESTRY]


def held_back(monkeypatch, module, name):
    """Makes a step, which takes a progress callback, wait for the event. Lists its runs."""
    release, runs, step = Event(), [], getattr(module, name)

    def slow(*arguments, **options):
        runs.append(name)
        while not release.wait(0.005):
            next(filter(callable, arguments))("Held back", None)
        return step(*arguments, **options)

    monkeypatch.setattr(module, name, slow)
    return release, runs


def label(user, sample, name):
    chosen = user.study.selecting(np.arange(120) == sample)
    user.controller.edit("Label", chosen.labelling_selection(name))
    user.qtbot.waitUntil(lambda: bool(user.controller.current), timeout=60_000)


def test_plots_do_not_wait_for_the_second_gram_matrix_nor_do_labels_restart_it(
    user, files, monkeypatch
):
    release, runs = held_back(monkeypatch, spaces, "standardised_gram")
    user.window.files.open_data(files[0])
    user.qtbot.waitUntil(lambda: bool(runs and user.controller.current), timeout=60_000)
    for sample in (0, 40, 1, 41):
        label(user, sample, TRUTH[sample])
    # The first plot also waits for the job that loads the painting code.
    user.qtbot.waitUntil(user.window.plots.live.scatter.isVisible, timeout=60_000)
    assert user.controller.current.projection.steered
    assert user.controller.current.pending
    release.set()
    user.settle()
    assert user.controller.current.calls.ancestry
    assert len(runs) == 1


def test_the_last_calls_stay_while_new_ones_are_pending_and_a_cancel_keeps_the_plot(
    called, monkeypatch
):
    before = called.controller.current.calls
    release, _ = held_back(monkeypatch, fit, "assign")
    called.controller._patience.setInterval(60_000)
    label(called, 50, "B")
    assert called.controller.current.pending
    assert called.controller.called.calls is before
    assert "on their way" in called.window.plots.live.caption.text()
    called.controller.cancel()
    called.settle()
    assert called.controller.called.calls is None
    assert called.window.plots.live.scatter.isVisible()
    assert "Cancelled" in called.window.results.footnote.text()
    release.set()
    called.press(Qt.Key.Key_F5)
    assert called.controller.current.calls not in (None, before)


def test_a_plot_whose_calls_follow_soon_is_drawn_once(called):
    controller, drawn = called.controller, []
    controller._hold.setInterval(60_000)
    controller._patience.setInterval(60_000)
    controller.picture_changed.connect(lambda: drawn.append(controller.current.pending))
    label(called, 50, "B")
    called.settle()
    assert drawn == [False]


def test_a_held_plot_is_dropped_by_an_edit_and_shown_by_a_cancel(called, monkeypatch):
    controller, before = called.controller, called.controller.outcome
    held_back(monkeypatch, fit, "assign")
    controller._hold.setInterval(60_000)
    controller._patience.setInterval(60_000)
    for sample in (50, 51):
        chosen = called.study.selecting(np.arange(120) == sample)
        controller.edit("Label", chosen.labelling_selection("B"))
        controller._hold.timeout.emit()
        assert controller.outcome is before
        called.qtbot.waitUntil(lambda: bool(controller._held), timeout=60_000)
    controller.cancel()
    assert controller.current.projection
    assert controller.current.calls is None


def test_advice_waits_for_the_new_calls(called, monkeypatch):
    advice = called.window.labeling.advice
    release, _ = held_back(monkeypatch, fit, "assign")
    called.controller._patience.setInterval(60_000)
    label(called, 50, "B")
    assert advice.isVisible()
    assert not any(b.isEnabled() for b in (advice.label_next, advice.doubted, advice.new_groups))
    release.set()
    called.settle()
    assert advice.label_next.isEnabled()


def test_an_empty_class_leaves_a_new_group_its_colour(called):
    def style():
        groups = groups_for(called.study, called.controller.current.calls)
        return group_styles(called.study.look, groups)[groups.names.index("New group 1")]

    before = style()
    called.controller.edit("New class", called.study.labelling_selection("Empty"))
    called.settle()
    assert "Empty" in called.study.labels.names
    assert style() == before


def test_advice_selects_doubted_and_suggested_samples_and_makes_a_class_of_a_new_group(called):
    advice, legend = called.window.labeling.advice, called.window.plots.legend
    called.click(advice.doubted)
    assert called.selected == [60]
    table = called.window.results.samples.samples
    assert table.columns[table.headings.index("Remark")][60] == "Label doubted"
    called.click(advice.label_next)
    assert len(called.selected) == 10
    assert "C" in TRUTH[called.selected]
    assert not called.study.labels.known[called.selected].any()

    assert legend.item(2).text().strip() == "New group 1"
    called.click(legend.viewport(), legend.visualItemRect(legend.item(2)).center())
    assert called.selected == list(range(80, 120))
    advice.menu.popup(called.window.pos())
    called.click(advice.menu, advice.menu.actionGeometry(advice.menu.actions()[0]).center())
    np.testing.assert_array_equal(called.study.labels.members("Class 3"), TRUTH == "C")
    assert called.study.labels.any_drawn
    assert not advice.new_groups.isEnabled()


def test_bars_show_the_shares_name_their_sample_and_share_the_selection(called, page):
    plot, ancestry = page.plot, called.controller.current.calls.ancestry
    assert plot.bars.names == (NAME, "B", "New group 1")
    for button, shares in (
        (page.fractions, ancestry.fractions),
        (page.probabilities, ancestry.probabilities),
    ):
        called.click(button, QPoint(8, button.height() // 2))
        pixels = plot.image.image[:80]
        drawn = (pixels == pixels[0, 0]).all(axis=2).mean(axis=1)
        np.testing.assert_allclose(drawn, shares[plot.bars.samples[:80], 0], atol=0.005)

    ends = plot.to_pixels(np.array([[80.5, 0.5], [119.5, 0.5]]))
    called.drag(plot, ends)
    assert called.selected == list(range(80, 120))
    called.lasso(np.arange(40))
    assert plot.selected.opts["width"].sum() == len(called.selected) > 0
    QTest.mouseMove(plot.viewport(), QPoint(*plot.to_pixels(np.array([[0.5, 0.5]]))[0].astype(int)))
    assert f"s{plot.bars.samples[0]:03}" in QToolTip.text()
    assert "&lt;b&gt;A&amp;B" in QToolTip.text()
    assert all(button.toolTip() for button in page.findChildren(QAbstractButton))
    assert called.window.minimumSizeHint().width() <= 1366


def test_other_classifiers_have_no_bars_and_no_advice(called, page):
    called.choose(called.window.method.classifier, "Nearest mean")
    assert not page.plot.isVisible()
    assert not called.window.labeling.advice.isVisible()
    assert "Only the automatic" in called.window.results.footnote.text()


def test_the_profile_plot_keeps_the_automatic_calls_and_exports_match(called, files, tmp_path):
    called.choose(called.window.method.method, "Class profiles")
    assert called.window.method.classifier.currentText() == "Automatic"
    data = [str(files[0]), "--labels", str(files[1]), "--out"]
    theirs = {title: tmp_path / title for title in ("Projection", "Calls", "Fractions")}
    launch(["project", *data, str(theirs["Projection"]), "--method", "profiles"])
    launch(["assign", *data, str(theirs["Calls"]), "--fractions-out", str(theirs["Fractions"])])
    for title, path in theirs.items():
        called.export(title, path.with_suffix(".csv"))
        assert path.with_suffix(".csv").read_bytes() == path.read_bytes()
