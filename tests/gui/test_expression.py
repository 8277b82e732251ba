import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QMessageBox

from app.formats.dataset import Kind
from app.gui.panels.results import Tab
from app.launch import launch
from tests.expression_support import PLANTED, genes_for, simulate, write_table
from tests.support import ids_for, read_csv, write_sheet

VALUES, TRUTH = simulate((20, 16), genes=500, missing=0.01)
GENES = ["<b>p<0.05", *genes_for(500)[1:]]


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "toy.csv", VALUES, genes=GENES)


@pytest.fixture
def sheet(tmp_path):
    return write_sheet(tmp_path / "diagnoses.csv", TRUTH)


@pytest.fixture
def diagnosed(user, table, sheet):
    user.open(table, sheet)
    user.window.method.routes.splits.setValue(3)
    return user


def page(user, tab):
    results = user.window.results
    user.click(results.tabs, results.tabs.tabRect(tab).center())
    user.settle()
    return results.pages[tab]


def footnote(user):
    return user.window.results.footnote.text()


def test_from_a_table_to_the_command_lines_files(diagnosed, table, sheet, tmp_path):
    assert "held-out samples: 0.0% (0 of 36)" in diagnosed.window.results.headline.text()
    diagnosed.click(diagnosed.window.method.routes.tables[2])
    page(diagnosed, Tab.GENES)
    routes = "--methods none,pca,mds,isomap --classifiers svm,c45,knn,auto"
    for title, command in (
        ("Calls", "assign"),
        ("Genes", "select --selector t-test"),
        ("Comparison", f"evaluate --protocol split --trials 3 {routes}"),
    ):
        ours, theirs = tmp_path / f"{title}.csv", tmp_path / "command.csv"
        diagnosed.export(title, ours)
        name, *options = command.split()
        assert (
            launch([name, str(table), "--labels", str(sheet), "--out", str(theirs), *options]) == 0
        )
        assert ours.read_bytes() == theirs.read_bytes()


def test_the_comparison_is_a_grid_and_a_cell_opens_its_details_and_its_split(diagnosed):
    diagnosed.click(diagnosed.window.method.routes.compare)
    routes, evaluation = page(diagnosed, Tab.ROUTES), diagnosed.window.tasks.evaluation.result
    header, *rows = routes.table.cells()
    assert header == ["", "SVM", "C4.5", "kNN"]
    assert [row[0] for row in rows] == ["All genes", "PCA", "t-test", "Automatic", "Largest class"]
    assert rows[1][2].startswith(f"{100 - evaluation.rows[4].error.mean:.1f} ± ")
    diagnosed.click(
        routes.table.viewport(), routes.table.visualItemRect(routes.table.item(1, 2)).center()
    )
    assert routes.title.text() == "PCA + kNN"
    assert routes.confusion.item(0, 0).text() == str(evaluation.rows[5].confusion[0, 0])

    split = page(diagnosed, Tab.SPLIT)
    diagnosed.choose(split.route, "PCA + C4.5")
    split.trial.setValue(2)
    diagnosed.settle()
    view = diagnosed.window.tasks.split.result
    wrong = (view.called != view.truth).sum()
    assert 100 * wrong / 24 == pytest.approx(evaluation.rows[4].errors[1])
    assert len(split.scatter.crosses.points) == wrong
    sample = view.samples[-1]
    diagnosed.click(
        split.scatter.viewport(), QPoint(*split.scatter.pixels()[sample].round().astype(int))
    )
    assert f"Nearest to s{sample:03}" in footnote(diagnosed)


def test_a_click_joins_a_sample_to_its_nearest_neighbours(diagnosed):
    diagnosed.click_sample(3)
    prepared = diagnosed.controller.analysis.prepared(diagnosed.study.recipe)
    values = prepared.everyone.points(slice(None))[0]
    nearest = np.argsort(((values - values[3]) ** 2).sum(axis=1))[1:6]
    scatter = diagnosed.window.plots.fixed.scatter
    np.testing.assert_allclose(np.transpose(scatter.links.getData())[1::2], scatter.points[nearest])
    assert f"s{nearest[0]:03} ({TRUTH[nearest[0]]})" in footnote(diagnosed)


def test_the_gene_views_follow_the_table_the_search_and_the_labels(diagnosed):
    genes = page(diagnosed, Tab.GENES)
    assert genes.table.genes.rows[:10].max() < PLANTED
    assert genes.heat_map.image.image.shape[1] == 36
    genes.views.setCurrentIndex(1)
    diagnosed.settle()
    point = genes.volcano.to_pixels(genes.volcano._points)[0]
    diagnosed.click(genes.volcano.viewport(), QPoint(*point.round().astype(int)))
    assert genes.table.picked(2) == [0]
    genes.views.setCurrentIndex(2)
    diagnosed.settle()
    assert genes.pair.getAxis("bottom").label.toPlainText().strip() == "<b>p<0.05"

    recipe = diagnosed.study.recipe.with_settings(kept_sets=50, set_size=5, genes=20)
    diagnosed.controller.change("", recipe=recipe)
    genes.views.setCurrentIndex(3)
    diagnosed.click(genes.search)
    assert "kept 50 of 50 sets" in footnote(diagnosed)
    assert not genes.search.isEnabled()
    assert genes.overlap.item(0, 1).text() in GENES[:PLANTED]
    diagnosed.click_sample(0)
    diagnosed.press("0")
    assert "other labels" in footnote(diagnosed)
    diagnosed.click_tool("Undo")
    assert "kept 50 of 50 sets" in footnote(diagnosed)
    diagnosed.window.results.filter.setText("G49")
    assert len(genes.table.genes.rows) == 11


def test_a_search_shows_its_ranking_as_it_grows_and_a_cancel_keeps_it(diagnosed, qtbot):
    genes, search = page(diagnosed, Tab.GENES), diagnosed.window.tasks.search
    diagnosed.controller.change("", recipe=diagnosed.study.recipe.with_settings(kept_sets=10**6))
    genes.search.click()
    qtbot.waitUntil(lambda: bool(search.result and search.result.search), timeout=60_000)
    diagnosed.controller.cancel()
    diagnosed.settle()
    assert "of 1,000,000 sets" in footnote(diagnosed)
    assert genes.search.isEnabled()


def test_the_tree_and_the_curves(diagnosed):
    assert "samples, 0 wrong" in page(diagnosed, Tab.TREE).text.toPlainText()
    diagnosed.choose(diagnosed.window.method.method, "PCA")
    assert page(diagnosed, Tab.TREE).text.toPlainText().startswith("PC ")
    curves = page(diagnosed, Tab.CURVES)
    diagnosed.choose(curves.setting, "Isomap's neighbours")
    diagnosed.click(curves.run)
    lines = curves.errors.listDataItems()
    assert len(lines) == len(curves.times.listDataItems()) == 6
    assert lines[0].getData()[0].tolist() == [2, 3, 5, 7, 10]


def test_a_patient_column_outdates_a_comparison(diagnosed):
    form = diagnosed.window.method.routes
    diagnosed.click(form.compare)
    assert not diagnosed.window.results.caution.text()
    diagnosed.choose(form.group, "population")
    assert "Out of date" in diagnosed.window.results.caution.text()


def test_pages_say_what_they_need_while_nothing_is_known(user, table):
    user.open(table)
    assert user.controller.current.projection.title == "PCA"
    for tab in (Tab.GENES, Tab.TREE):
        page(user, tab)
        assert "at least two classes" in footnote(user)
    user.click(user.window.method.routes.compare)
    assert "at least two classes" in user.window.results.caution.text()


def test_a_second_cohort_gets_calls_and_unsaved_labels_stay_unsaved(diagnosed, tmp_path):
    diagnosed.click_sample(0)
    diagnosed.press("0")
    new = write_table(tmp_path / "new.csv", VALUES[[1, -1]], ["x", "y"], GENES)
    diagnosed.click(diagnosed.window.dataset.cohort)
    diagnosed.give_file(new)
    diagnosed.export("Calls", tmp_path / "calls.csv")
    rows = read_csv(tmp_path / "calls.csv")[-2:]
    assert [(row["sample"], row["label"], row["call"]) for row in rows] == [
        ("x", "", "A"),
        ("y", "", "B"),
    ]
    diagnosed.open(Kind.GENOTYPES)
    assert diagnosed.dialog(QMessageBox)


@pytest.mark.parametrize("name", ["both.csv", "new.cls"])
def test_a_second_cohorts_diagnoses_score_its_calls_and_train_nothing(diagnosed, tmp_path, name):
    diagnosed.click(diagnosed.window.dataset.cohort)
    diagnosed.give_file(write_table(tmp_path / "new.csv", VALUES[[1, -1]], ["x", "y"], GENES))
    write_sheet(tmp_path / "both.csv", [*TRUTH, "A", "A"], [*ids_for(36), "x", "y"])
    (tmp_path / "new.cls").write_text("2 2 1\n# A B\nA A\n")
    diagnosed.window.files.import_sheet(tmp_path / name)
    diagnosed.settle()
    assert diagnosed.study.labels.known.tolist() == [True] * 36 + [False] * 2
    assert "(1 of 2)" in diagnosed.window.results.headline.text()


def test_every_page_fits_a_small_screen_has_tooltips_and_yields_to_genotypes(user):
    user.open(Kind.EXPRESSION)
    window, tabs = user.window, user.window.results.tabs
    for tab in filter(tabs.isTabVisible, Tab):
        shown = page(user, tab)
        assert window.minimumSizeHint().width() <= 1366
        assert window.minimumSizeHint().height() <= 768
        for kind in (QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit):
            for control in shown.findChildren(kind):
                inner = control.objectName().startswith("qt_") or not control.isVisible()
                assert inner or control.toolTip()
    page(user, Tab.GENES)
    user.open(Kind.GENOTYPES)
    assert tabs.currentIndex() == Tab.SAMPLES
    assert not tabs.isTabVisible(Tab.GENES)
    assert not window.method.routes.isVisible()
    assert user.controller.current.calls
