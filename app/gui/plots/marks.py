"""Shapes, colours and sizes for the samples."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols, renderSymbol
from PySide6.QtGui import QBrush, QColor, QIcon, QImage, QPainterPath, QPen, QPixmap

from algorithms.arrays import UNKNOWN, Bools, Ints
from app.gui.plots.pens import pen_of
from app.gui.theme import Theme
from app.study.colouring import Groups
from app.study.expression.results import SplitView
from app.study.look import Look
from app.study.study import Study
from resources import PALETTE

_COLOURS, _SHAPES = PALETTE["classes"]["colours"], PALETTE["classes"]["shapes"]
# So that every shape carries about the same ink.
_SCALE = {"s": 0.88, "star": 1.35, "+": 1.15, "d": 1.25, "t": 1.05, "t1": 1.05}
_LAYERS = 4
_OUTSIDE, _UNLABELLED, _KNOWN, _DOUBTED = range(_LAYERS)  # From the bottom up.
MISASSIGNED = "× misassigned"
CROWD = 5000  # More marks than this mostly hide each other.
_MANY_KNOWN, _LEAST_IN_VIEW = 50, 500


@dataclass(frozen=True)
class Style:
    colour: str
    shape: str = "o"


@dataclass(frozen=True, eq=False)
class Marker:
    """`shape` fits a unit square about the origin. `size` and the pen's width are in pixels."""

    shape: QPainterPath
    size: float
    pen: QPen
    brush: QBrush


@dataclass(frozen=True, eq=False)
class Marks:
    """`drawn` lists the samples that are not hidden, bottom first.

    By sample, `kinds` index the `markers`, and `codes` the legend's `entries`. `key` explains
    the kinds of marks.
    """

    drawn: Ints
    markers: tuple[Marker, ...]
    kinds: Ints
    wrong: Bools
    size: float
    entries: list[tuple[str, Style]]
    codes: Ints
    key: tuple[str, ...] = ()


def numbered_style(index: int) -> Style:
    return Style(_COLOURS[index % len(_COLOURS)], _SHAPES[index % len(_SHAPES)])


def scale_of(style: Style) -> float:
    return _SCALE.get(style.shape, 1)


def style_of(look: Look, name: str) -> Style:
    style = numbered_style(look.styles[name])
    return Style(look.colours.get(name, style.colour), style.shape)


def group_styles(look: Look, groups: Groups) -> list[Style]:
    if groups.ordered:
        ramp = pg.colormap.get("viridis").map(np.linspace(0.1, 0.95, len(groups.names)), "qcolor")
        return [Style(colour.name()) for colour in ramp]
    names = groups.names[: len(groups.names) - groups.proposed]
    look = look.covering(names)  # Unnamed clusters are no part of the study.
    # New groups count back from the last style, so that a new class does not shift them.
    new = [numbered_style(-1 - index) for index in range(groups.proposed)]
    return [*(style_of(look, name) for name in names), *new]


def marks_for(
    study: Study, groups: Groups, wrong: Bools, outside: Bools, doubted: Bools, theme: Theme
) -> Marks:
    """Known samples are filled and on top, unlabelled ones open, and those outside small."""
    n, known = study.dataset.n_samples, study.labels.known
    size, any_known = _size_for(n), known.any()
    alpha = int(np.clip(330 - 45 * np.log10(n), 70, 230))
    styles = [*group_styles(study.look, groups), Style(theme.colour("unassigned").name())]
    rim, prominent = theme.colour("error").name(), max(size, _size_for(CROWD))

    def marker(code: int, layer: int) -> Marker:
        style = styles[code]
        colour, solid = style.colour, (style.colour, 255)
        if layer == _OUTSIDE:
            return _marker(style, size * 0.6, (colour, 0, 1), (colour, alpha * 3 // 4))
        if layer == _UNLABELLED:
            fill = 0 if any_known and code < len(groups.names) else alpha * 2 // 3
            return _marker(style, size, (colour, alpha, 1.3), (colour, fill))
        # A class's few known samples must stand out in a crowd. Many black rims hide all colour.
        many = n > CROWD and counts[code * _LAYERS + layer] > _MANY_KNOWN
        large = size if many else prominent
        if layer == _DOUBTED:
            return _marker(style, large * 1.7, (rim, 255, 2.5), solid)
        line = QColor(colour).darker(160).name() if many else "black"
        return _marker(style, large * 1.3, (line, 190, 0.8), solid)

    layer = np.select([known & doubted, known, outside], [_DOUBTED, _KNOWN, _OUTSIDE], _UNLABELLED)
    pairs = groups.codes % len(styles) * _LAYERS + layer
    counts = np.bincount(pairs)
    used = np.flatnonzero(counts)
    # Styles repeat, so thousands of groups still make few markers.
    markers: dict[Marker, int] = {}
    kinds = np.zeros(len(counts), np.int64)
    for pair in used.tolist():
        kinds[pair] = markers.setdefault(marker(*divmod(pair, _LAYERS)), len(markers))

    def hidden(names: tuple[str, ...], codes: Ints) -> Bools:
        return np.array([*(name in study.look.hidden for name in names), False])[codes]

    shown = ~hidden(groups.names, groups.codes) & ~hidden(study.labels.names, study.labels.y)
    in_group, layers = np.divmod(np.arange(len(counts)), _LAYERS)
    coloured = in_group < len(groups.names)
    if n <= CROWD:
        heights = 2 * layers + coloured
    else:  # The rarest marks go on top, or thousands of others would bury them.
        heights = np.lexsort((-counts, coloured | (layers >= _KNOWN))).argsort()
    order = np.argsort(heights.astype(np.uint16)[pairs], kind="stable")
    entries = list(zip(groups.names, styles[:-1], strict=True))
    drawn = order[shown[order]]
    return Marks(drawn, tuple(markers), kinds[pairs], wrong, size, entries, groups.codes)


def split_marks(n: int, view: SplitView, styles: list[Style]) -> Marks:
    """Training samples are solid. A test sample has its class's outline and its call's tint."""
    size, wrong = _size_for(len(view.samples)) + 1, np.zeros(n, bool)
    wrong[view.samples] = view.called != view.truth
    markers: dict[Marker, int] = {}
    kinds = np.zeros(n, np.int64)
    for place, sample in enumerate(view.samples.tolist()):
        true, called = styles[view.truth[place]], styles[view.called[place]]
        fill = called.colour, 255 if place < view.n_training else 70
        marker = _marker(true, size, (true.colour, 255, 1.3), fill)
        kinds[sample] = markers.setdefault(marker, len(markers))
    entries, codes = list(zip(view.class_names, styles, strict=True)), np.full(n, UNKNOWN)
    codes[view.samples] = view.truth
    key = ("solid: training", "tinted by its call: test", *[MISASSIGNED] * bool(wrong.any()))
    return Marks(view.samples, tuple(markers), kinds, wrong, size, entries, codes, key)


def _size_for(n: int) -> float:
    return float(np.clip(round(13 - 2.2 * np.log10(n)), 3, 9))


def growth_for(n: int, in_view: int) -> float:
    """The pixels that the marks of a crowd gain, as a zoom leaves room to tell them apart."""
    return _size_for(max(in_view, _LEAST_IN_VIEW)) - _size_for(n) if n > CROWD else 0


@lru_cache(1024)
def grown(marker: Marker, pixels: float) -> Marker:
    """Larger, and less faint."""
    pen, colour = QPen(marker.pen), marker.pen.color()
    colour.setAlphaF(min(1, colour.alphaF() * (1 + pixels / 5)))
    pen.setColor(colour)
    return replace(marker, size=marker.size + pixels, pen=pen)


@lru_cache(1024)
def picture_of(marker: Marker, ratio: float) -> QImage:
    """For a screen that has `ratio` pixels of its own to one of ours."""
    painted: QImage = renderSymbol(marker.shape, marker.size, marker.pen, marker.brush, dpr=ratio)
    return painted.copy()  # The original keeps its paint engine, many times the size of its pixels.


@lru_cache(256)  # Users can pick any colour.
def icon_of(style: Style) -> QIcon:
    image = picture_of(_marker(style, 22, (style.colour, 255, 1), (style.colour, 255)), 1)
    margin = (32 - image.width()) // 2
    return QIcon(QPixmap.fromImage(image.copy(-margin, -margin, 32, 32)))


@lru_cache(1024)
def _marker(
    style: Style, size: float, pen: tuple[str, int, float], fill: tuple[str, int]
) -> Marker:
    """Equal markers are one object. `pen` is a colour, its alpha and a width."""
    line, brush = pen_of(_with_alpha(*pen[:2]), pen[2]), QBrush(_with_alpha(*fill))
    return Marker(Symbols[style.shape], size * scale_of(style), line, brush)


def _with_alpha(name: str, alpha: int) -> QColor:
    colour = QColor(name)
    colour.setAlpha(alpha)
    return colour
