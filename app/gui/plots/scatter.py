"""A scatter plot of the samples that can be lassoed, clicked and hovered."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QBrush, QMouseEvent, QPainterPath, QPolygonF, QTransform
from PySide6.QtWidgets import QApplication, QGraphicsPathItem, QToolTip

from algorithms.arrays import UNKNOWN, Bools, Floats, Ints
from algorithms.polygon import inside_polygon
from app.gui.plots.base import Plot
from app.gui.plots.cloud import Cloud, Rings
from app.gui.plots.marks import CROWD, MISASSIGNED, Marker, Marks, grown, growth_for
from app.gui.plots.pens import pen_of
from app.gui.theme import Theme

_REACH = 8  # Pixels within which the pointer is on a sample.


class Scatter(Plot):
    """`picked` carries a flag for each sample, and the modifier keys of the gesture.

    A sample that is selected alone is joined to its `neighbours`, (n, a few), if there are any.
    """

    picked = Signal(object, object)

    def __init__(self, theme: Theme, describe: Callable[[int], str]) -> None:
        super().__init__(theme)
        self.lassoing = True
        self.points: Floats = np.empty((0, 2))  # NaN where a sample is not drawn.
        self.neighbours: Ints | None = None
        self._describe = describe
        self._size = self._growth = 0.0
        self._markers: tuple[Marker, ...] = ()
        self._codes = np.zeros(0, np.int64)
        self._entry_codes: dict[str, int] = {}
        self._trail: list[QPointF] = []
        self._pan_from: QPointF | None = None

        self.dots, self.crosses, self.rings = Cloud(), Cloud(), Rings()
        self._loop = QGraphicsPathItem()
        self.links = pg.PlotCurveItem(connect="pairs", antialias=True)
        self.addItem(self.links, ignoreBounds=True)
        self.addItem(self.dots)
        self.addItem(self.crosses, ignoreBounds=True)
        self.addItem(self.rings, ignoreBounds=True)
        self.scene().addItem(self._loop)
        self.screen_only += [self.rings]
        self.getAxis("left").setWidth(62)  # Fixed, so that the plot holds still across refits.
        self.set_lassoing(True)
        self.getViewBox().sigRangeChanged.connect(self._follow_zoom)
        theme.changed.connect(self._take_colours)
        self._take_colours()

    def set_lassoing(self, lassoing: bool) -> None:
        self.lassoing = lassoing
        cursor = Qt.CursorShape.CrossCursor if lassoing else Qt.CursorShape.OpenHandCursor
        self.viewport().setCursor(cursor)

    def draw(self, points: Floats, marks: Marks) -> None:
        drawn = marks.drawn[np.isfinite(points[:, 0])[marks.drawn]]
        is_drawn = np.zeros(len(points), bool)
        is_drawn[drawn] = True
        self.points = np.where(is_drawn, points.T, np.nan).T
        self._size, self._codes, self._markers = marks.size, marks.codes, marks.markers
        self.rings.merging = len(drawn) > CROWD
        self.dots.show_points(self._of(drawn), marks.kinds[drawn])
        self.crosses.show_points(self._of(drawn[marks.wrong[drawn]]))
        self._growth = self._growth_in_view()
        self._dress()
        present = np.flatnonzero(np.bincount(marks.codes[is_drawn] - UNKNOWN)[1:]).tolist()
        self.entries = [marks.entries[code] for code in present]
        self._entry_codes = {marks.entries[code][0]: code for code in present}
        crossed = self.crosses.isVisible()
        self.note = ";  ".join(text for text in marks.key if crossed or text != MISASSIGNED)

    def centres(self) -> dict[str, tuple[float, float]]:
        drawn = np.flatnonzero(np.isfinite(self.points[:, 0]))
        drawn = drawn[np.argsort(self._codes[drawn].astype(np.int16), kind="stable")]
        codes, centres = self._codes[drawn], {}
        for name, code in self._entry_codes.items():
            members = drawn[slice(*np.searchsorted(codes, [code, code + 1]))]
            x, y = np.median(self._of(members), axis=0)
            centres[name] = x, y
        return centres

    def ring(self, selection: Bools) -> None:
        chosen = self._of(np.flatnonzero(selection & np.isfinite(self.points[:, 0])))
        self.rings.show_points(chosen)
        ends = np.empty((0, 2))
        if self.neighbours is not None and selection.sum() == len(chosen) == 1:
            near = self.neighbours[selection][0]
            ends = self.points[near[near != UNKNOWN]]
            ends = ends[np.isfinite(ends[:, 0])].repeat(2, axis=0)
            ends[::2] = chosen
        if len(ends) or len(self.links.getData()[0]):  # Each change repaints the whole plot.
            self.links.setData(*ends.T)

    def clear_samples(self) -> None:
        self.points, self.entries, self._entry_codes = np.empty((0, 2)), [], {}
        for cloud in (self.dots, self.crosses, self.rings):
            cloud.show_points(self.points)
        self.links.setData([], [])

    def frame(self, samples: Bools | None = None) -> None:
        """Zoom to `samples`, or go back to following all of them."""
        chosen = self.points[:0] if samples is None else self.points[samples]
        chosen = chosen[np.isfinite(chosen[:, 0])]
        if len(chosen) < 2:
            self.enableAutoRange()
        else:
            x, y = zip(chosen.min(axis=0), chosen.max(axis=0), strict=True)
            self.setRange(xRange=x, yRange=y, padding=0.25)

    def pixels(self) -> Floats:
        return self.to_pixels(self.points)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        left = event.button() == Qt.MouseButton.LeftButton
        self._trail = [event.position()] if left else []
        self._pan_from = None if left and self.lassoing else event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._trail:
            self._trail.append(event.position())
        if self._pan_from is not None:
            view = self.getViewBox()
            view.translateBy(
                view.mapSceneToView(self._pan_from) - view.mapSceneToView(event.position())
            )
            self._pan_from = event.position()
        elif self._trail:
            path = QPainterPath()
            path.setFillRule(Qt.FillRule.WindingFill)
            path.addPolygon(QPolygonF(self._trail))
            self._loop.setPath(path)
        elif (sample := self._sample_at(event.position())) is not None:
            QToolTip.showText(event.globalPosition().toPoint(), self._describe(sample), self)
        else:
            QToolTip.hideText()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        trail, self._trail, self._pan_from = self._trail, [], None
        self._loop.setPath(QPainterPath())
        if not trail or not len(self.points):
            return
        corners = np.array([(point.x(), point.y()) for point in trail])
        if np.ptp(corners, axis=0).max() < QApplication.startDragDistance() / 2:
            clicked = np.arange(len(self.points)) == self._sample_at(trail[0])
            self.picked.emit(clicked, event.modifiers())
        elif self.lassoing:
            self.picked.emit(inside_polygon(self._visible_pixels(), corners), event.modifiers())

    def viewportEvent(self, event: QEvent) -> bool:
        # Qt's own tooltip, which is empty, would hide the one that names a sample.
        return event.type() == QEvent.Type.ToolTip or bool(super().viewportEvent(event))

    def _of(self, samples: Ints) -> Floats:
        """Each coordinate stays in one piece, which makes NumPy several times faster."""
        return self.points.T.take(samples, axis=1).T

    def _in_view(self) -> Bools:
        ((left, right), (bottom, top)), (x, y) = self.viewRange(), self.points.T
        return np.asarray((x >= left) & (x <= right) & (y >= bottom) & (y <= top))

    def _visible_pixels(self) -> Floats:
        """A lasso that strays over the edge must not take samples that cannot be seen."""
        return np.where(self._in_view(), self.pixels().T, np.nan).T

    def _sample_at(self, position: QPointF) -> int | None:
        x, y = self._visible_pixels().T
        squares = (x - position.x()) ** 2 + (y - position.y()) ** 2
        near = np.flatnonzero(squares <= _REACH**2)
        return int(near[squares[near].argmin()]) if len(near) else None

    def _growth_in_view(self) -> float:
        if all(self.getViewBox().autoRangeEnabled()):
            return 0
        return growth_for(len(self.points), int(np.count_nonzero(self._in_view())))

    def _follow_zoom(self) -> None:
        if (growth := self._growth_in_view()) != self._growth:
            self._growth = growth
            self._dress()

    def _dress(self) -> None:
        colour, size = self.theme.colour, self._size + self._growth
        self.dots.show_markers(tuple(grown(marker, self._growth) for marker in self._markers))
        pen, brush = pen_of(colour("base", 210), width=0.8), QBrush(colour("text"))
        self.crosses.show_markers((Marker(_cross(), size * 1.2 + 2, pen, brush),))
        pen, brush = pen_of(colour("text", 190)), QBrush(colour("accent", 35))
        self.rings.show_markers((Marker(Symbols["o"], size + 7, pen, brush),))

    def _take_colours(self) -> None:
        colour = self.theme.colour
        self._dress()
        self.links.setPen(pen_of(colour("text", 130)))
        self._loop.setPen(pen_of(colour("accent"), width=1.5, style=Qt.PenStyle.DashLine))
        self._loop.setBrush(colour("accent", 30))


def _cross() -> QPainterPath:
    """A shape and not two lines, so that its rim sets it off from a filled marker."""
    path, half = QPainterPath(), 0.115
    path.addRect(-0.6, -half, 1.2, 2 * half)
    path.addRect(-half, -0.6, 2 * half, 1.2)
    path.setFillRule(Qt.FillRule.WindingFill)
    return QTransform().rotate(45).map(path.simplified())
