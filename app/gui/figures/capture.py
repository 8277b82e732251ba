"""Reads a `Figure` off the items of any plot, so that no plot needs code to export itself."""

from collections.abc import Iterator
from functools import singledispatch
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem

from algorithms.arrays import Floats
from app.gui.figures.figure import Axis, Cells, Dots, Entry, Figure, Layer, Outline
from app.gui.plots.base import Plot
from app.gui.plots.cloud import Cloud
from app.gui.plots.marks import Marker, scale_of
from app.gui.plots.pens import density
from resources import PALETTE

_IN_PRINT = {dark: PALETTE["light"][role] for role, dark in PALETTE["dark"].items()}
_PADDING = 0.04
_ENTRY_SIZE = 9


def capture(plot: Plot) -> Figure:
    """The plot as it is zoomed now, in the light theme's colours and without the selection."""
    view = plot.getViewBox()
    ranges = [
        _fitted(plot, axis) if view.autoRangeEnabled()[axis] else view.viewRange()[axis]
        for axis in (0, 1)
    ]
    box = QRectF(*(QPointF(*corner) for corner in zip(*ranges, strict=True)))
    x, y = (
        Axis(plot.axis_title(side), ends[inverted], ends[not inverted], plot.tick_names(side))
        for side, ends, inverted in zip(
            ("bottom", "left"), ranges, (view.xInverted(), view.yInverted()), strict=True
        )
    )
    centres, no_pen = plot.centres(), QPen(Qt.PenStyle.NoPen)
    entries = tuple(
        Entry(
            name,
            _marker(style.shape, _ENTRY_SIZE * scale_of(style), no_pen, pg.mkBrush(style.colour)),
            centres.get(name),
        )
        for name, style in plot.entries
    )
    return Figure(plot.name, x, y, _layers(plot, box), entries, plot.note)


def _fitted(plot: Plot, axis: int) -> tuple[float, float]:
    """pyqtgraph's own fit depends on the widget's size, and waits until that is painted."""
    ends: list[float | None] = []
    bars = False
    for item in plot.getViewBox().addedItems:
        if item.isVisible() and hasattr(item, "dataBounds"):
            ends += item.dataBounds(axis) or ()
            bars |= isinstance(item, pg.BarGraphItem)
    finite = [end for end in ends if end is not None and np.isfinite(end)] or [0, 1]
    low, high = min(finite), max(finite)
    room = _PADDING * (high - low) or 0.5
    return low if bars and low == 0 else low - room, high + room


def _layers(plot: Plot, box: QRectF) -> tuple[Layer, ...]:
    def walk(parent: QGraphicsItem) -> Iterator[Layer]:
        for item in parent.childItems():  # In the order of painting.
            if item.isVisible() and item not in plot.screen_only:
                yield from _layers_of(item, box)
                yield from walk(item)

    return tuple(walk(plot.getViewBox().childGroup))


@singledispatch
def _layers_of(item: object, box: QRectF) -> Iterator[Layer]:
    """Groups, such as a PlotDataItem, draw through their children."""
    yield from ()


@_layers_of.register(Cloud)
def _cloud(item: Cloud, box: QRectF) -> Iterator[Layer]:
    if len(item.points):
        markers = tuple(_marker(m.shape, m.size, m.pen, m.brush) for m in item.markers)
        yield Dots(item.points, item.kinds, markers)


@_layers_of.register(pg.ScatterPlotItem)
def _dots(item: Any, box: QRectF) -> Iterator[Layer]:
    points = np.column_stack(item.getData()).astype(float)
    if not len(points):
        return
    kinds: dict[tuple[object, ...], int] = {}
    markers: list[Marker] = []
    chosen, usual = [], item.opts
    columns = (item.data[name].tolist() for name in ("symbol", "size", "pen", "brush"))
    for shape, size, pen, brush in zip(*columns, strict=True):
        key = (shape if isinstance(shape, str) else id(shape), size, id(pen), id(brush))
        if key not in kinds:
            kinds[key] = len(markers)
            markers.append(
                _marker(
                    usual["symbol"] if shape is None else shape,
                    usual["size"] if size < 0 else size,
                    usual["pen"] if pen is None else pen,
                    usual["brush"] if brush is None else brush,
                )
            )
        chosen.append(kinds[key])
    yield Dots(points, np.array(chosen), tuple(markers))


@_layers_of.register(pg.PlotCurveItem)
def _curve(item: Any, box: QRectF) -> Iterator[Layer]:
    if item.xData is None or not len(item.xData):
        return
    if item.opts["fillLevel"] is not None:
        yield Outline(QPainterPath(item._getFillPath()), _pen(None), _brush(item.opts["brush"]))
    yield Outline(QPainterPath(item.getPath()), _pen(item.opts["pen"]), QBrush())


@_layers_of.register(pg.BarGraphItem)
def _bars(item: Any, box: QRectF) -> Iterator[Layer]:
    """One outline for all, unless they have colours of their own."""
    options = item.opts
    pens, brushes = options["pens"], options["brushes"]
    edges = np.column_stack(np.broadcast_arrays(*item._getNormalizedCoords()))
    alike = [edges] * bool(len(edges)) if pens is None and brushes is None else edges[:, None]
    for bar, boxes in enumerate(alike):
        path = QPainterPath()
        for left, bottom, right, top in boxes.tolist():
            path.addRect(left, bottom, right - left, top - bottom)
        pen = options["pen"] if pens is None else pens[bar]
        brush = options["brush"] if brushes is None else brushes[bar]
        yield Outline(path, _pen(pen), _brush(brush))


@_layers_of.register(pg.InfiniteLine)
def _rule(item: Any, box: QRectF) -> Iterator[Layer]:
    """An upright or a level line, such as a threshold."""
    x, y, upright = item.pos().x(), item.pos().y(), item.angle % 180 == 90
    path = QPainterPath(QPointF(x, box.top()) if upright else QPointF(box.left(), y))
    path.lineTo(QPointF(x, box.bottom()) if upright else QPointF(box.right(), y))
    yield Outline(path, _pen(item.pen), QBrush())


@_layers_of.register(pg.ImageItem)
def _cells(item: Any, box: QRectF) -> Iterator[Layer]:
    if item.image is None or not item.image.size:
        return
    thinned, item.autoDownsample = item.autoDownsample, False
    item.render()
    image = item.qimage.convertToFormat(QImage.Format.Format_RGBA8888)
    item.setAutoDownsample(thinned)
    colours = pg.functions.ndarray_from_qimage(image).transpose(1, 0, 2).copy()
    place = item.mapRectToParent(item.boundingRect())
    corners: Floats = np.reshape(place.getCoords(), (2, 2))
    yield Cells(colours, corners)


def _marker(shape: str | QPainterPath, size: float, pen: object, brush: object) -> Marker:
    path = Symbols[shape] if isinstance(shape, str) else shape
    return Marker(QPainterPath(path), size, _pen(pen), _brush(brush))


def _pen(given: object) -> QPen:
    pen = QPen(pg.mkPen(given))
    pen.setWidthF(pen.widthF() / density())
    pen.setColor(_for_print(pen.color()))
    return pen


def _brush(given: object) -> QBrush:
    brush = QBrush(pg.mkBrush(given))
    brush.setColor(_for_print(brush.color()))
    return brush


def _for_print(colour: QColor) -> QColor:
    printed = QColor(_IN_PRINT.get(colour.name(), colour.name()))
    printed.setAlpha(colour.alpha())
    return printed
