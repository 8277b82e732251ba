"""A stacked bar for each sample, which can be hovered, clicked and swept."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QToolTip

from algorithms.arrays import UNKNOWN, Bools, Floats
from app.gui.plots.base import Plot
from app.gui.plots.block_names import BlockNames
from app.gui.plots.marks import Style, style_of
from app.gui.plots.pens import pen_of
from app.gui.theme import Theme
from app.study.genotypes.bars import Bars, sorted_by_class
from app.study.labels import Labels
from app.study.look import Look
from app.study.results import Calls

_LEVELS = 250
_MOST_COLUMNS = 3000  # More than a plot has pixels across.
_STRIP = 0.05  # The height of the strips that mark known and selected samples.
_NO_BARS = Bars(np.zeros(0, np.int64), (), np.zeros(1, np.int64))


class BarPlot(Plot):
    """`picked` carries a flag for each sample, and the modifier keys of the gesture.

    The bars are one image, as 600,000 rectangles would take seconds to paint. Where thousands are
    in view, it has only every so many of them.
    """

    picked = Signal(object, object)

    def __init__(self, theme: Theme, describe: Callable[[int], str]) -> None:
        super().__init__(theme)
        self.bars = _NO_BARS
        self._shares, self._palette = np.zeros((0, 1)), np.zeros((2, 1), np.uint32)
        self._is_known = self._is_pale = self._is_selected = np.zeros(0, bool)  # By bar.
        self._columns = range(0)  # The bars in the image.
        self._describe = describe
        self._swept_from: int | None = None
        self._pan_from: float | None = None
        self.image = pg.ImageItem(axisOrder="col-major", autoDownsample=True)
        self._dividers = pg.PlotCurveItem(connect="pairs")
        self._known, self.selected, self._sweep = (
            pg.BarGraphItem(x0=[], width=[], y0=bottom, height=height)
            for bottom, height in ((1.015, _STRIP / 2), (-0.015 - _STRIP, _STRIP), (0, 1))
        )
        for item in (self.image, self._dividers, self._known, self.selected, self._sweep):
            self.addItem(item, ignoreBounds=True)
        self.screen_only += [self.selected, self._sweep]
        self.note = "Marked above: known. Faded: outside."
        self.setMouseEnabled(y=False)
        self.setYRange(-0.03 - _STRIP, 1 + _STRIP, padding=0)
        self.getAxis("left").setTicks([[(0, "0"), (0.5, "0.5"), (1, "1")]])
        self.names = BlockNames(theme)
        self.setAxisItems({"bottom": self.names})
        self.getViewBox().sigXRangeChanged.connect(self._name_blocks)
        self.getViewBox().sigXRangeChanged.connect(self._follow_view)
        self.getViewBox().sigResized.connect(self._name_blocks)

    def show_calls(self, calls: Calls, labels: Labels, look: Look, *, of_genome: bool) -> Floats:
        """Draw the ancestry fractions, or else the probabilities, and return them."""
        assert calls.ancestry
        shares = calls.ancestry.fractions if of_genome else calls.ancestry.probabilities
        look = look.covering(calls.names)
        colours = [style_of(look, name).colour for name in calls.names]
        outside = calls.outside | (calls.ancestry.groups != UNKNOWN)
        self.draw(sorted_by_class(calls, labels, shares), shares, colours, labels.known, outside)
        entries = [(n, Style(c, "s")) for n, c in zip(calls.names, colours, strict=True)]
        # Where colours repeat, only the names of the blocks tell the classes apart.
        self.entries = entries if len(set(colours)) == len(colours) else []
        self.name_axes("", "Fraction" if of_genome else "Probability")
        self.setAccessibleName("Ancestry fractions" if of_genome else "Class probabilities")
        return shares

    def tick_names(self, side: str) -> tuple[tuple[float, str], ...] | None:
        if side != "bottom":
            return super().tick_names(side)
        edges = np.clip(self.bars.edges, *self.viewRange()[0])
        widths = np.diff(edges)
        widest = np.argsort(-widths, kind="stable")[: np.count_nonzero(widths)]
        return tuple((edges[i] + widths[i] / 2, self.bars.names[i]) for i in widest)

    def draw(
        self, bars: Bars, shares: Floats, colours: list[str], known: Bools, pale: Bools
    ) -> None:
        """`shares`, (n, colours), and the flags are by sample."""
        count, resized = len(bars.samples), len(bars.samples) != len(self.bars.samples)
        self.bars = bars
        solid = np.array([QColor(colour).getRgb() for colour in colours])
        self._palette = np.stack([solid, solid // [1, 1, 1, 3]]).astype(np.uint8).view(np.uint32)
        self._shares, self._columns = shares, range(0)
        self._is_known, self._is_pale = known[bars.samples], pale[bars.samples]
        self._is_selected = np.zeros(count, bool)
        inner = bars.edges[1:-1]
        pen = pen_of(self.theme.colour("text"))
        self._dividers.setData(inner.repeat(2), np.tile([0, 1], len(inner)), pen=pen)
        if resized:
            self.setLimits(xMin=0, xMax=count, minXRange=1)
            self.setXRange(0, count, padding=0)
        self._name_blocks()
        self._follow_view()

    def show_selection(self, selection: Bools) -> None:
        self._is_selected = selection[self.bars.samples]
        self._mark(self.selected, self._is_selected, self.theme.colour("accent"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        left = event.button() == Qt.MouseButton.LeftButton
        self._swept_from = self._bar_at(event.position()) if left else None
        self._pan_from = None if left else self._x_at(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if self._pan_from is not None:
            self.getViewBox().translateBy(x=self._pan_from - self._x_at(position))
        elif self._swept_from is not None:
            self._mark(self._sweep, self._swept(position), self.theme.colour("base", 130))
        elif len(self.bars.samples):
            text = self._describe(int(self.bars.samples[self._bar_at(position)]))
            QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        swept = None if self._swept_from is None else self._swept(event.position())
        self._swept_from = self._pan_from = None
        self._sweep.setOpts(x0=[], width=[])
        if swept is not None:
            chosen = np.zeros(len(self._shares), bool)
            chosen[self.bars.samples[swept]] = True
            self.picked.emit(chosen, event.modifiers())

    def viewportEvent(self, event: QEvent) -> bool:
        # Qt's own tooltip, which is empty, would hide the one that names a sample.
        return event.type() == QEvent.Type.ToolTip or bool(super().viewportEvent(event))

    def _follow_view(self) -> None:
        count, (low, high) = len(self.bars.samples), self.viewRange()[0]
        columns = range(count)
        if count > _MOST_COLUMNS:
            step = 1 + int(high - low) // _MOST_COLUMNS
            columns = columns[max(int(low), 0) // step * step : int(high) + 1 : step]
        if not columns or columns == self._columns:
            return
        self._columns, bars = columns, np.arange(columns.start, columns.stop, columns.step)
        tops = self._shares[self.bars.samples[bars]].cumsum(axis=1)
        heights = np.diff(np.rint(tops / tops[:, -1:] * _LEVELS).astype(np.int64), prepend=0)
        segments = self._palette[self._is_pale[bars].astype(np.int64)].ravel()
        pixels = segments.repeat(heights.ravel()).view(np.uint8).reshape(len(bars), _LEVELS, 4)
        self.image.setImage(pixels, levels=(0, 255))
        self.image.setRect(QRectF(columns.start, 0, len(bars) * columns.step, 1))
        self._mark(self._known, self._is_known, self.theme.colour("faint"))
        self._mark(self.selected, self._is_selected, self.theme.colour("accent"))

    def _x_at(self, position: QPointF) -> float:
        return float(self.getViewBox().mapSceneToView(position).x())

    def _bar_at(self, position: QPointF) -> int:
        """The nearest bar in view."""
        low, high = self.viewRange()[0]
        return int(np.clip(self._x_at(position), low, min(high, len(self.bars.samples)) - 1e-6))

    def _swept(self, position: QPointF) -> Bools:
        first, last = sorted((self._swept_from or 0, self._bar_at(position)))
        places = np.arange(len(self.bars.samples))
        return (places >= first) & (places <= last)

    def _mark(self, strip: pg.BarGraphItem, flags: Bools, colour: QColor) -> None:
        """One rectangle for each run. Its outline keeps a lone sample among thousands in sight."""
        first, step = self._columns.start, self._columns.step
        flags = flags[first : self._columns.stop]
        flags = np.logical_or.reduceat(flags, np.arange(0, len(flags), step))
        edges = first + step * np.flatnonzero(np.diff(flags, prepend=False, append=False))
        starts, ends = edges.reshape(-1, 2).T
        strip.setOpts(x0=starts, width=ends - starts, brush=colour, pen=pen_of(colour))

    def _name_blocks(self) -> None:
        low, high = self.viewRange()[0]
        self.names.show_blocks(self.bars.names, (self.bars.edges - low) / (high - low))
