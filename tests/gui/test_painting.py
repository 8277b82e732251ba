import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainterPath, QPen
from PySide6.QtSvg import QSvgRenderer

from algorithms.errors import InputError
from algorithms.work import silent
from app.gui.figures.axes import round_numbers
from app.gui.figures.figure import Axis, Cells, Dots, Entry, Figure
from app.gui.figures.output import as_image, as_svg, write_figure
from app.gui.plots.marks import Marker
from app.study.figures import USUAL_LAYOUT
from tests.figure_support import AWKWARD, elements, fills, has_bitmap, texts

pytestmark = pytest.mark.usefixtures("qapp")

RED = "#ff0000"


def figure_of(names, points=((0.5, 0.5),)):
    square = QPainterPath()
    square.addRect(QRectF(-0.5, -0.5, 1, 1))
    red, blue = (Marker(square, 9, QPen(Qt.NoPen), QBrush(QColor(c))) for c in (RED, "blue"))
    dots = Dots(np.array(points, float), np.zeros(len(points), int), (red,))
    entries = tuple(Entry(name, blue, (0.5, 0.5)) for name in names)
    return Figure("Title", Axis("across", 0, 1), Axis("up", 0, 1), (dots,), entries)


def svg_of(figure, **layout):
    return as_svg(figure, {**USUAL_LAYOUT, **layout}, silent)


def boxes_of(svg, names):
    """Where a renderer puts each of these texts."""
    svg = re.sub(rb'(font-family="[^,"]*),[^"]*', rb"\1", svg)  # Qt's reads no list of fonts.
    for number, name in enumerate(names):
        svg = re.sub(f"<text([^>]*>{name}<)".encode(), rf'<text id="n{number}"\1'.encode(), svg)
    renderer = QSvgRenderer(svg)
    ids = [f"n{number}" for number in range(len(names))]
    boxes = [renderer.transformForElement(i).mapRect(renderer.boundsOnElement(i)) for i in ids]
    # A font's own line spacing, up to a quarter of the box, holds no ink.
    inked = [box.adjusted(0, box.height() / 8, 0, -box.height() / 8) for box in boxes]
    return renderer.viewBoxF(), inked


@pytest.mark.parametrize(
    ("legend", "width"), [("right", 180), ("below", 180), ("below", 85), ("centres", 180)]
)
def test_sixty_classes_are_all_named_apart_and_on_the_page(legend, width):
    names = [f"Population {number}" for number in range(60)]
    svg, warning = svg_of(figure_of(names), legend=legend, figure_width=width)
    assert set(names) <= set(texts(svg))
    assert not warning
    page, boxes = boxes_of(svg, names)
    assert all(page.contains(box) and box.width() for box in boxes)
    assert not any(one.intersects(other) for i, one in enumerate(boxes) for other in boxes[:i])


@pytest.mark.parametrize("legend", ["right", "below", "centres"])
def test_names_that_cannot_fit_are_counted(legend):
    names = [f"Population {number}" for number in range(400)]
    svg, warning = svg_of(figure_of(names), legend=legend, figure_width=60, figure_height=50)
    assert warning.startswith(f"{len(set(names) - set(texts(svg)))} names do not fit")


def test_any_name_stays_text():
    figure = replace(figure_of([*AWKWARD, "bell\x07"]), title=AWKWARD[3], note=AWKWARD[1])
    assert {*AWKWARD, "bell "} <= set(texts(svg_of(figure)[0]))


def test_markers_outside_the_view_are_left_out_of_the_file():
    svg, _ = svg_of(figure_of([], [(0.1, 0.1), (1, 1), (2, 0.5), (np.nan, 0.5)]))
    assert fills(svg).count(RED) == 2


def test_cells_become_shapes_in_their_places():
    colours = np.array([[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255]] * 2], np.uint8)
    figure = replace(figure_of([]), layers=(Cells(colours, np.array([[0, 0], [1, 1]])),))
    assert not has_bitmap(svg_of(figure)[0])
    image, _ = as_image(figure, {**USUAL_LAYOUT, "dpi": 50}, silent)
    spots = ((0.3, 0.7), (0.3, 0.3), (0.7, 0.5))
    seen = [image.pixelColor(int(x * image.width()), int(y * image.height())) for x, y in spots]
    assert [colour.name() for colour in seen] == [RED, "#00ff00", "#0000ff"]


def test_each_format_has_the_size_that_was_asked_for(tmp_path):
    layout = {**USUAL_LAYOUT, "figure_width": 127, "figure_height": 76.2, "dpi": 200}
    for name in ("f.svg", "f.PDF", "f.png"):
        write_figure(figure_of(["A"]), layout, (), tmp_path / name, silent)
    [root] = elements((tmp_path / "f.svg").read_bytes(), "svg")
    assert (root.get("width"), root.get("height")) == ("127mm", "76.2mm")
    pdf = (tmp_path / "f.PDF").read_bytes()
    page = re.search(rb"/MediaBox \[(.*?)\]", pdf)[1].split()
    assert list(map(float, page)) == [0, 0, 360, 216]
    assert b"/FontFile" in pdf
    assert not has_bitmap(pdf)
    image = QImage(tmp_path / "f.png")
    assert (image.width(), image.height(), image.dotsPerMeterX()) == (1000, 600, 7874)
    assert image.pixelColor(999, 0).name() == "#ffffff"


@pytest.mark.parametrize(
    ("name", "layout", "message"),
    [
        ("input.svg", {}, "is an input"),
        ("f.jpg", {}, "End it in .svg"),
        ("f.png", {"dpi": 2400, "figure_width": 1000}, "too large"),
    ],
)
def test_a_refused_figure_changes_no_file(tmp_path, name, layout, message):
    source = tmp_path / "input.svg"
    source.write_text("data")
    with pytest.raises(InputError, match=message):
        write_figure(figure_of([]), USUAL_LAYOUT | layout, [source], tmp_path / name, silent)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["data"]


@given(st.floats(-100, 100), st.floats(0.01, 100), st.integers(-9, 9))
def test_ticks_are_in_range_and_say_their_values(start, span, power):
    low, high = start * 10.0**power, (start + span) * 10.0**power
    ticks = round_numbers(low, high, 6)
    assert 2 <= len(ticks) <= 6
    for value, text in ticks:
        assert value == pytest.approx(np.clip(value, low, high), rel=1e-9, abs=1e-9 * (high - low))
        read = float(text.replace("−", "-").replace(",", ""))
        assert read == pytest.approx(value, abs=0.01 * (high - low))
