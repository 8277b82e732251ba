"""The items of a plot that hold a mark for each sample."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter, QTransform

from algorithms.arrays import Floats, Ints
from app.gui.plots.marks import Marker, picture_of
from app.gui.plots.raster import Stamps, outline


class Cloud(pg.GraphicsObject):
    """`points`, (n, 2), from the bottom up. `kinds`, (n,), indexes `markers`.

    It is painted as one image, which is kept until the view moves.
    """

    def __init__(self) -> None:
        super().__init__()
        self.markers: tuple[Marker, ...] = ()
        self._stamps: tuple[float, Stamps] | None = None
        self._painted: tuple[object, QImage] | None = None
        self.points: Floats = np.empty((0, 2))
        self.kinds: Ints = np.zeros(0, np.int64)
        self._bounds: list[tuple[float | None, float | None]] = [(None, None)] * 2
        self._padding = 0.0

    def show_points(self, points: Floats, kinds: Ints | None = None) -> None:
        kinds = np.zeros(len(points), np.int64) if kinds is None else kinds
        if np.array_equal(points, self.points) and np.array_equal(kinds, self.kinds):
            return
        self.points, self.kinds = np.asfortranarray(points), kinds
        self._bounds = [(a.min(), a.max()) if len(a) else (None, None) for a in self.points.T]
        self._painted = None
        self.informViewBoundsChanged()
        self.update()

    def show_markers(self, markers: tuple[Marker, ...]) -> None:
        if markers != self.markers:
            self.markers, self._stamps, self._painted = markers, None, None
            self._padding = 0.7072 * max((m.size + m.pen.widthF() for m in markers), default=0)
            self.informViewBoundsChanged()
            self.update()

    def dataBounds(self, axis: int, *_: object, **__: object) -> tuple[float | None, float | None]:
        return self._bounds[axis]

    def pixelPadding(self) -> float:
        """Keeps the outermost marks whole when the view fits them."""
        return self._padding

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def paint(self, painter: QPainter, *_: object) -> None:
        if not len(self.points):
            return
        ratio = painter.device().devicePixelRatioF()
        place = painter.transform() * QTransform.fromScale(ratio, ratio)
        box = place.mapRect(self.boundingRect()).toAlignedRect()
        if box.isEmpty():
            return
        if self._painted is None or self._painted[0] != (place, box):
            x = self.points[:, 0] * place.m11() + (place.dx() - box.left())
            y = self.points[:, 1] * place.m22() + (place.dy() - box.top())
            self._painted = (place, box), self._image(box.size(), x, y, ratio)
        painter.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
        painter.drawImage(box.topLeft(), self._painted[1])

    def _image(self, size: QSize, x: Floats, y: Floats, ratio: float) -> QImage:
        if self._stamps is None or self._stamps[0] != ratio:
            self._stamps = ratio, Stamps([picture_of(marker, ratio) for marker in self.markers])
        return self._stamps[1].image(size, x, y, self.kinds)


class Rings(Cloud):
    """One round marker. In a crowd they are `merging`, or their rims would black out the rest."""

    merging = False

    def _image(self, size: QSize, x: Floats, y: Floats, ratio: float) -> QImage:
        if not self.merging:
            return super()._image(size, x, y, ratio)
        [ring] = self.markers
        rim, fill = ring.pen.color(), ring.brush.color()
        fill.setAlphaF(2 * fill.alphaF())  # It is laid on once, and not for each sample.
        return outline(size, x, y, ring.size * ratio / 2, ring.pen.widthF(), rim, fill)
