"""Text and marks on a figure, in units of a tenth of a point."""

from functools import cache
from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QTransform,
)

from algorithms.arrays import Floats
from algorithms.errors import InputError
from app.gui.figures.figure import Dots
from app.gui.plots.marks import Marker
from app.gui.plots.raster import Stamps

PER_POINT = 10  # Qt's fonts come in whole pixels, so a coarser unit would round their sizes.
PER_INCH = 72 * PER_POINT
_BAND_PIXELS = 400_000
_PIXELS_IN_EM = 14  # Marks keep the proportion to text that they have in the window.

# Journals ask for Arial or Helvetica. The next three have the same widths.
FAMILIES = ("Arial", "Helvetica", "Liberation Sans", "Arimo", "Nimbus Sans", "DejaVu Sans")


@cache
def font_family() -> str:
    installed = {name.split(" [")[0] for name in QFontDatabase.families()}
    family = next((name for name in FAMILIES if name in installed), QFont().defaultFamily())
    if not QFontMetricsF(QFont(family)).inFont("a"):
        raise InputError(
            "A figure needs a font, and none is installed. Install one, such as with\n"
            "  Debian, Ubuntu: sudo apt-get install fonts-liberation\n"
            "  Fedora: sudo dnf install liberation-sans-fonts"
        )
    return family


class Lettering:
    """Text of one size, which measures the same on every device. It is never parsed as markup."""

    def __init__(self, size: float, *, bold: bool = False) -> None:
        self.size = size
        self._font = QFont(font_family())
        self._font.setPixelSize(round(size))
        self._font.setBold(bold)
        self._font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        self._metrics = QFontMetricsF(self._font)

    def width(self, text: str) -> float:
        return self._metrics.horizontalAdvance(printable(text))

    def cut(self, text: str, room: float) -> str:
        """The end of a name often tells it from the others, so the middle goes."""
        return self._metrics.elidedText(printable(text), Qt.TextElideMode.ElideMiddle, room + 1)

    def wrap(self, text: str, room: float) -> list[str]:
        lines: list[str] = []
        for word in printable(text).split(" ") if text.strip() else ():
            if lines and self.width(longer := f"{lines[-1]} {word}") <= room:
                lines[-1] = longer
            elif word:
                lines.append(self.cut(word, room))
        return lines

    def write(
        self,
        painter: QPainter,
        text: str,
        x: float,
        y: float,
        anchor: float = 0,
        upright: bool = False,
    ) -> None:
        """(x, y) is at half the capitals' height, and the share `anchor` along the text."""
        painter.save()
        painter.setFont(self._font)
        painter.setPen(QColor("black"))
        painter.translate(x, y)
        painter.rotate(-90 * upright)
        start = QPointF(-anchor * self.width(text), self._metrics.capHeight() / 2)
        painter.drawText(start, printable(text))
        painter.restore()


def printable(text: str) -> str:
    """A control character would make an SVG file unreadable."""
    return "".join(letter if letter.isprintable() or letter == "\xa0" else " " for letter in text)


class Canvas:
    """`em` is the size of the text. `marker_scale` enlarges markers, and not lines."""

    def __init__(self, painter: QPainter, em: float, marker_scale: float) -> None:
        self.painter, self.em, self.marker_scale = painter, em, marker_scale
        self.text = Lettering(em)
        self.pixel = em / _PIXELS_IN_EM

    def use(self, pen: QPen, brush: QBrush, scale: float = 1) -> None:
        """The window's pens are as wide on any device. These grow with the figure."""
        pen = QPen(pen)
        pen.setCosmetic(False)
        pen.setWidthF((pen.widthF() or 1) * self.pixel * scale)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        self.painter.setPen(pen if pen.color().alpha() else QPen(Qt.PenStyle.NoPen))
        self.painter.setBrush(brush if brush.color().alpha() else QBrush())

    def mark(self, marker: Marker, points: Floats, scale: float) -> None:
        size = marker.size * self.pixel * scale
        shape = QTransform.fromScale(size, size).map(marker.shape)
        self.use(marker.pen, marker.brush, min(scale, 1))
        for x, y in points.tolist():
            self.painter.drawPath(shape.translated(x, y))

    def stamp(self, dots: Dots, box: QRectF, scale: float) -> None:
        """The marks of the points in `box` as one picture, with `scale` pixels to a unit."""
        pictures = [self._picture(marker, scale) for marker in dots.markers]
        margin = max(picture.width() for picture in pictures)
        area = QTransform.fromScale(scale, scale).mapRect(box).toAlignedRect()
        area.adjust(-margin, -margin, margin, margin)
        x, y = (dots.points * scale - [area.left(), area.top()]).T
        image = Stamps(pictures).image(area.size(), x, y, dots.kinds)
        self.painter.save()
        self.painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        self.painter.scale(1 / scale, 1 / scale)
        # Compressing holds the GIL, so it goes in bands. Among vectors they overlap, to hide seams.
        rows = 1 + _BAND_PIXELS // image.width()
        overlap = self.painter.paintEngine().type() != QPaintEngine.Type.Raster
        for top in range(0, image.height(), rows):
            band = image.copy(0, top, image.width(), min(rows + overlap, image.height() - top))
            self.painter.drawImage(area.left(), area.top() + top, band)
        self.painter.restore()

    def _picture(self, marker: Marker, scale: float) -> QImage:
        across = 1.3 * marker.size * self.marker_scale + (marker.pen.widthF() or 1)
        side = ceil(across * self.pixel * scale) + 2
        picture = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
        picture.fill(0)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            middle = np.full((1, 2), side / 2 / scale)
            Canvas(painter, self.em, self.marker_scale).mark(marker, middle, self.marker_scale)
        return picture

    def line(self, *corners: tuple[float, float], colour: str = "black", width: float = 1) -> None:
        path = QPainterPath(QPointF(*corners[0]))
        for corner in corners[1:]:
            path.lineTo(*corner)
        self.use(QPen(QColor(colour), width), QBrush())
        self.painter.drawPath(path)
