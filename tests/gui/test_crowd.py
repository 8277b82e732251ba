"""What only a study of many thousand samples meets."""

import numpy as np
import pytest
from pyqtgraph.functions import ndarray_from_qimage
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from algorithms.work import silent
from app.formats.sorting import natural_order
from app.gui.figures.capture import capture
from app.gui.figures.output import as_image, as_pdf, as_svg
from app.gui.panels.cells import Cells
from app.gui.panels.results import Tab
from app.gui.plots.marks import marks_for, picture_of
from app.gui.plots.raster import Stamps, outline
from app.study.colouring import groups_for
from app.study.figures import USUAL_LAYOUT
from tests.crowd import crowd
from tests.figure_support import has_bitmap, texts

N = 21_000


def pixels_of(image):
    image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    return ndarray_from_qimage(image).astype(int)


@pytest.fixture
def crowded(user):
    study, analysis = crowd(N, 12)
    user.controller.adopt(study.revealing(4), analysis)
    user.settle()
    return user


@pytest.mark.parametrize("ratio", [1, 1.5])
def test_stamps_match_qt_drawing_each_picture_also_over_the_edges(user, ratio):
    study, rng = crowd(300)[0], np.random.default_rng(0)
    groups, flags = groups_for(study, None), rng.random((3, 300)) < 0.3
    marks = marks_for(study.revealing(2), groups, *flags, user.window.theme)
    pictures = [picture_of(marker, ratio).copy() for marker in marks.markers]
    size, (x, y) = QSize(70, 50), rng.uniform(-25, 90, (2, 300))
    x[:3], y[3] = (np.nan, 1e30, -1e30), np.nan
    naive = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    naive.fill(0)
    with QPainter(naive) as painter:
        for *centre, kind in zip(x[4:], y[4:], marks.kinds[4:], strict=True):
            pictures[kind].setDevicePixelRatio(1)
            corner = (round(place - pictures[kind].width() / 2) for place in centre)
            painter.drawImage(QPoint(*corner), pictures[kind])
    ours = pixels_of(Stamps(pictures).image(size, x, y, marks.kinds))
    assert ours[..., 3].mean() > 50
    np.testing.assert_allclose(ours, pixels_of(naive), atol=2)


def test_rings_that_overlap_have_one_rim(qapp):
    x, y = np.array([10.0, 16, 40]), np.full(3, 10.0)
    image = outline(QSize(50, 20), x, y, 5.5, 1, QColor("black"), QColor(0, 0, 255, 51))
    across = pixels_of(image)[10, :, 3]
    assert np.flatnonzero(across > 200).tolist() == [4, 21, 34, 45]
    assert set(across[6:20]) == {51}
    assert not across[23:33].any()


def test_a_crowd_is_all_drawn_rarest_on_top_and_grows_with_a_zoom(crowded):
    scatter = crowded.window.plots.fixed.scatter
    crowded.choose(crowded.window.dataset.colour_by, "population")
    kinds = scatter.dots.kinds
    assert len(kinds) == N
    assert (np.diff(np.bincount(kinds)[kinds]) <= 0).all()

    top = scatter.dots.markers[kinds[-1]]
    x, y = scatter.dots.points[-1]
    scatter.setRange(xRange=(x - 1e-3, x + 1e-3), yRange=(y - 1e-3, y + 1e-3))
    crowded.settle()
    assert scatter.dots.markers[kinds[-1]].size > top.size
    at = QPoint(*scatter.to_pixels(scatter.dots.points[-1:])[0].astype(int))
    assert scatter.viewport().grab().toImage().pixelColor(at).name() == top.brush.color().name()
    scatter.frame()
    crowded.settle()
    assert scatter.dots.markers[kinds[-1]].size == top.size


def test_a_long_table_is_sorted_filtered_and_copied_whole(crowded):
    results, study = crowded.window.results, crowded.study
    model, ages = results.samples.samples, np.array(study.columns["age"], float)
    results.samples.sortByColumn(model.headings.index("age"), Qt.SortOrder.DescendingOrder)
    results.filter.setText("pop")
    results.filter.setText("S1")
    crowded.settle()
    ids = study.dataset.sample_ids
    expected = sorted((i for i in range(N) if "s1" in ids[i]), key=lambda i: -ages[i])
    assert model.rows.tolist() == expected

    QGuiApplication.clipboard().clear()
    results.samples.actions()[0].trigger()
    crowded.qtbot.waitUntil(lambda: bool(QGuiApplication.clipboard().text()))
    lines = QGuiApplication.clipboard().text().splitlines()[1:]
    assert [line.split("\t")[0] for line in lines] == [ids[i] for i in expected]


def test_cells_sort_in_natural_order_with_empty_ones_last():
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("aAb 019_é"), rng.integers(1, 6))) for _ in range(500)]
    cells = Cells.of(("", *words))
    assert [cells[i] for i in cells.ranks.argsort()] == [*sorted(words, key=natural_order), ""]


def test_thinned_bars_keep_a_lone_selection_and_a_zoom_shows_each_bar(crowded):
    crowded.window.results.tabs.setCurrentIndex(Tab.ANCESTRY)
    plot = crowded.window.results.pages[Tab.ANCESTRY].plot
    crowded.controller.change("Select", selection=np.arange(N) == plot.bars.samples[1003])
    assert len(plot.image.image) <= 3000
    [start], [width] = plot.selected.opts["x0"], plot.selected.opts["width"]
    assert start <= 1003 < start + width

    plot.setXRange(1000, 1099.5, padding=0)
    assert (plot.selected.opts["x0"], plot.selected.opts["width"]) == ([1003], [1])
    shares = crowded.controller.current.calls.ancestry.probabilities[plot.bars.samples[1000:1100]]
    pixels = plot.image.image
    drawn = (pixels == pixels[0, 0]).all(axis=2).mean(axis=1)
    np.testing.assert_allclose(drawn, shares[:, ::7].sum(axis=1), atol=0.01)  # Colours repeat.


def test_a_crowded_figure_is_small_and_looks_as_its_vectors_would(crowded, monkeypatch):
    figure, layout = capture(crowded.window.plots.fixed.scatter), USUAL_LAYOUT | {"dpi": 200}
    svg, pdf = as_svg(figure, layout, silent)[0], as_pdf(figure, layout, silent)[0]
    assert has_bitmap(svg)
    assert has_bitmap(pdf)
    assert max(len(svg), len(pdf)) < 1_500_000
    assert {"pop0", "PC 1"} <= set(texts(svg))

    stamped = as_image(figure, layout, silent)[0]
    from_svg = stamped.copy()
    with QPainter(from_svg) as painter:
        QSvgRenderer(svg).render(painter)
    monkeypatch.setattr("app.gui.figures.painting._MOST_SHAPES", N)
    exact, *others = (
        pixels_of(image.scaledToWidth(100, Qt.TransformationMode.SmoothTransformation))[5:55, 10:80]
        for image in (as_image(figure, layout, silent)[0], stamped, from_svg)
    )
    assert exact.std() > 30
    for other in others:
        assert np.abs(other - exact).mean() < 1
