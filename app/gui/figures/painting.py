"""Paints a figure on any device, as vectors. It touches no widget, so any thread may."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QTransform

from algorithms.work import Progress
from app.gui.figures.axes import paint_axes, to_box
from app.gui.figures.canvas import PER_INCH, PER_POINT, Canvas, Lettering
from app.gui.figures.figure import Cells, Dots, Figure
from app.gui.figures.legends import paint_centres, paint_legend
from app.study.figures import BELOW, CENTRES, MM_PER_INCH, NO_LEGEND
from app.study.parameters import Settings

_STAGE = "Drawing the figure"
_MOST_LINES = 3
_MOST_SHAPES = 20_000  # A file with more is slow to open, so they become one picture.
_MOST_PIXELS = 40_000_000
_COLUMNS_IN_A_PATH = 200  # Filling one path holds the GIL, so none may be huge.


def size_of(layout: Settings) -> QSizeF:
    return QSizeF(layout["figure_width"], layout["figure_height"]) * (PER_INCH / MM_PER_INCH)


def may_have_pixels(figure: Figure) -> bool:
    """Whether the resolution can matter in an SVG or PDF file too."""
    return any(isinstance(one, Dots) and len(one.points) > _MOST_SHAPES for one in figure.layers)


def paint(painter: QPainter, figure: Figure, layout: Settings, progress: Progress) -> str:
    """Return a warning if classes had to go unnamed."""
    canvas = Canvas(painter, layout["text_size"] * PER_POINT, layout["marker_size"] / 100)
    page, margin = QRectF(0, 0, *size_of(layout).toTuple()), canvas.em / 2
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(page, QColor("white"))
    room = _paint_words(canvas, figure, page.adjusted(margin, margin, -margin, -margin))

    legend, unnamed = layout["legend"], 0
    at_centres = legend == CENTRES and any(entry.centre for entry in figure.entries)
    if figure.entries and legend != NO_LEGEND and not at_centres:
        room, unnamed = paint_legend(canvas, figure.entries, room, below=legend == BELOW)
    box = paint_axes(canvas, figure.x, figure.y, room)
    place = to_box(figure.x, figure.y, box)
    for layer in figure.layers:
        progress(_STAGE, None)
        if isinstance(layer, Dots):
            _paint_dots(canvas, layer, box, place, layout["dpi"], progress)
            continue
        painter.save()
        painter.setClipRect(box)
        if isinstance(layer, Cells):
            _paint_cells(canvas, layer, place, progress)
        else:
            canvas.use(layer.pen, layer.brush)
            painter.drawPath(place.map(layer.path))
        painter.restore()
    if at_centres:
        unnamed = paint_centres(canvas, figure.entries, box, place)
    warning = f"{unnamed:,} names do not fit. Make the figure larger, or its text smaller."
    return warning if unnamed else ""


def _paint_words(canvas: Canvas, figure: Figure, room: QRectF) -> QRectF:
    """The title above and the note below. Return the room between them."""
    bold, small = Lettering(1.15 * canvas.em, bold=True), Lettering(0.9 * canvas.em)
    for line in bold.wrap(figure.title, room.width())[:_MOST_LINES]:
        bold.write(canvas.painter, line, room.left(), room.top() + 0.6 * bold.size)
        room.adjust(0, 1.35 * bold.size, 0, 0)
    for line in small.wrap(figure.note, room.width())[:_MOST_LINES][::-1]:
        small.write(canvas.painter, line, room.left(), room.bottom() - 0.55 * small.size)
        room.adjust(0, 0, 0, -1.35 * small.size)
    return room


def _paint_dots(
    canvas: Canvas, dots: Dots, box: QRectF, place: QTransform, dpi: float, progress: Progress
) -> None:
    """Markers outside the view are left out of the file, and the others are never cut."""
    points = dots.points * [place.m11(), place.m22()] + [place.dx(), place.dy()]
    low, high = [box.left() - 1, box.top() - 1], [box.right() + 1, box.bottom() + 1]
    seen = ((points >= low) & (points <= high)).all(axis=1)
    points, kinds = points[seen], dots.kinds[seen]
    if len(points) > _MOST_SHAPES:
        scale = min(dpi / PER_INCH, (_MOST_PIXELS / box.width() / box.height()) ** 0.5)
        canvas.stamp(Dots(points, kinds, dots.markers), box, scale)
        return
    runs = np.flatnonzero(np.diff(kinds, prepend=-1, append=-1)).tolist()
    for start, end in pairwise(runs):
        progress(_STAGE, None)
        canvas.mark(dots.markers[kinds[start]], points[start:end], canvas.marker_scale)


def _paint_cells(canvas: Canvas, cells: Cells, place: QTransform, progress: Progress) -> None:
    """A rectangle for each run up a column. Those of a colour share a path, which hides seams."""
    codes = np.ascontiguousarray(cells.colours).view(np.uint32)[..., 0]
    (left, bottom), (right, top) = cells.corners.tolist()
    across, up = (right - left) / codes.shape[0], (top - bottom) / codes.shape[1]
    place = QTransform(across, 0, 0, up, left, bottom) * place
    for first in range(0, len(codes), _COLUMNS_IN_A_PATH):
        progress(_STAGE, None)
        paths: dict[tuple[int, ...], QPainterPath] = {}
        for x, column in enumerate(codes[first : first + _COLUMNS_IN_A_PATH], first):
            starts = np.flatnonzero(np.append(True, column[1:] != column[:-1]))
            heights, colours = np.diff(starts, append=len(column)), cells.colours[x, starts]
            for y, height, colour in zip(
                starts.tolist(), heights.tolist(), colours.tolist(), strict=True
            ):
                paths.setdefault(tuple(colour), QPainterPath()).addRect(x, y, 1, height)
        for colour, path in paths.items():
            path.setFillRule(Qt.FillRule.WindingFill)
            canvas.use(QPen(Qt.PenStyle.NoPen), QBrush(QColor(*colour)))
            canvas.painter.drawPath(place.map(path))
