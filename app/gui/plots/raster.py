"""Points as one image, which is many times faster than drawing them one by one."""

from collections.abc import Iterator, Sequence
from importlib import import_module

import numpy as np
from pyqtgraph.functions import ndarray_from_qimage
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QColor, QImage

from algorithms.arrays import Bools, Floats, Ints
from algorithms.work import Progress

_SLOPE = 8  # Levels to a pixel, on the heaps that make an outline.


def load(_: Progress) -> Iterator[None]:
    """A job to run before the first paint, which would otherwise wait for numba."""
    import_module("app.gui.plots.blending")
    yield None


class Stamps:
    """The inked pixels of some small, square `pictures`, in premultiplied ARGB."""

    def __init__(self, pictures: Sequence[QImage]) -> None:
        grids = [ndarray_from_qimage(picture).view(np.uint32)[..., 0] for picture in pictures]
        self._sides = np.array([len(grid) for grid in grids])
        self._starts = np.cumsum([0, *map(np.count_nonzero, grids)])
        self._rows, self._columns = np.hstack([np.nonzero(grid) for grid in grids])
        self._colours = np.concatenate([grid[grid != 0] for grid in grids])

    def image(self, size: QSize, x: Floats, y: Floats, kinds: Ints) -> QImage:
        """The picture of each kind, centred on its pixel. Later ones lie on top."""
        from app.gui.plots.blending import blend

        sheet = _Sheet(size, int(self._sides.max()), QImage.Format.Format_ARGB32_Premultiplied)
        places, seen = sheet.places(x, y, self._sides[kinds])
        pixels, offsets = sheet.bytes.view(np.uint32), self._rows * sheet.width + self._columns
        blend(pixels, places, kinds[seen], self._starts, offsets, self._colours)
        return sheet.cropped()


def outline(
    size: QSize, x: Floats, y: Floats, radius: float, width: float, rim: QColor, fill: QColor
) -> QImage:
    """A ring round each point. Where rings overlap, they merge into one shape."""
    from app.gui.plots.blending import raise_to

    # Each point raises a cone, and the colour follows from the height.
    side = 2 * int(np.ceil(radius + width / 2 + 0.5))
    along = np.arange(side) - (side - 1) / 2
    heights = (side / 2 - np.hypot(along[:, None], along)) * _SLOPE
    sheet = _Sheet(size, side, QImage.Format.Format_Indexed8)
    taken = np.zeros(len(sheet.bytes), bool)
    taken[sheet.places(x, y, side)[0]] = True
    heap = heights.round().clip(0, 255).astype(np.uint8)
    raise_to(sheet.bytes, np.flatnonzero(taken), np.arange(side) * sheet.width, heap)

    depth = np.arange(256) / _SLOPE - (side / 2 - radius)
    on_rim = (width / 2 + 0.5 - abs(depth)).clip(0, 1) * rim.alphaF()
    inside = (depth > 0) * fill.alphaF() * (1 - on_rim)
    alpha = on_rim + inside
    mixed = np.outer(on_rim, rim.getRgb()[:3]) + np.outer(inside, fill.getRgb()[:3])  # type: ignore[index]
    channels = np.column_stack([255 * alpha, mixed / alpha.clip(1e-9)[:, None]]).round()
    image = sheet.cropped()
    image.setColorTable((channels.astype(np.int64) @ [1 << 24, 1 << 16, 1 << 8, 1]).tolist())
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


class _Sheet:
    """A clear image of `size`, and a margin that spares the loops all clipping."""

    def __init__(self, size: QSize, margin: int, kind: QImage.Format) -> None:
        self._size, self._margin = size, margin
        self._image = QImage(size + QSize(2 * margin, 2 * margin), kind)
        if self._image.isNull():
            raise MemoryError
        self._image.fill(0)
        self.bytes = np.frombuffer(self._image.bits(), np.uint8)
        self.width = self._image.bytesPerLine() * 8 // self._image.depth()

    def places(self, x: Floats, y: Floats, sides: Ints | int) -> tuple[Ints, Bools]:
        """Where the squares about these points begin, for those that can be seen; and which can."""
        shift = self._margin + 0.5 - sides / 2
        left, top = x + shift, y + shift
        seen = (left >= 0) & (left < self._size.width() + self._margin)
        seen &= (top >= 0) & (top < self._size.height() + self._margin)
        return top[seen].astype(np.int64) * self.width + left[seen].astype(np.int64), seen

    def cropped(self) -> QImage:
        return self._image.copy(QRect(QPoint(self._margin, self._margin), self._size))
