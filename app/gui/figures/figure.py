"""What a plot showed at one moment, apart from its widget, its size and the theme."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QBrush, QPainterPath, QPen

from algorithms.arrays import Floats, Ints
from app.gui.plots.marks import Marker


@dataclass(frozen=True, eq=False)
class Dots:
    """`points` is (n, 2), and `kinds`, (n,), indexes `markers`."""

    points: Floats
    kinds: Ints
    markers: tuple[Marker, ...]


@dataclass(frozen=True, eq=False)
class Outline:
    """A curve, or bars, in the data's coordinates."""

    path: QPainterPath
    pen: QPen
    brush: QBrush


@dataclass(frozen=True, eq=False)
class Cells:
    """A grid of colours, (across, up, RGBA), that fills the box between two `corners`."""

    colours: NDArray[np.uint8]
    corners: Floats


Layer = Dots | Outline | Cells


@dataclass(frozen=True)
class Axis:
    """It runs from `start`, at the left or bottom, to `end`.

    `names` stand in place of numbers. Where they crowd, the earlier ones are kept.
    """

    title: str
    start: float
    end: float
    names: tuple[tuple[float, str], ...] | None = None


@dataclass(frozen=True, eq=False)
class Entry:
    """A line of the legend. `centre` is where its samples lie, if it has any."""

    name: str
    marker: Marker
    centre: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False)
class Figure:
    """`layers` run from the bottom up. `note` says what the kinds of marks or lines mean."""

    title: str
    x: Axis
    y: Axis
    layers: tuple[Layer, ...]
    entries: tuple[Entry, ...] = ()
    note: str = ""
