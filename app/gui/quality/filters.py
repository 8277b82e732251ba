"""Histograms with their thresholds, and the count kept at each step."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHeaderView

from app.gui.controller import Controller
from app.gui.panels.error_tables import Table
from app.gui.plots.base import Plot
from app.gui.plots.pens import pen_of
from app.gui.quality.view import View
from app.gui.tasks import Tasks
from app.gui.theme import Theme
from app.study.genotypes.parameters import MARKER_HET, SAMPLE_HET
from app.study.quality import live
from app.study.quality.results import Histogram, Survey
from app.study.results import Filtering

_PLACES = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1))


class FiltersView(View[Survey]):
    def __init__(self, controller: Controller, tasks: Tasks, theme: Theme) -> None:
        super().__init__(controller, tasks, theme, tasks.survey)
        self.plots: list[Plot] = []
        self.steps = Table("What each filter takes, in the order applied", sortable=False)
        self.steps.verticalHeader().hide()
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        grid.addWidget(self.steps, 1, 2)
        for index, stretch in enumerate((2, 2, 3)):
            grid.setColumnStretch(index, stretch)
        for index in range(2):
            grid.setRowStretch(index, 1)

    def ask(self, filtering: Filtering) -> None:
        self.task.ensure(filtering, partial(live.survey, filtering))

    def draw(self, result: Survey | None) -> None:
        for plot in self.plots:
            plot.clear()
        self.steps.clear()
        self.controller.jobs.in_turns("histograms", self._draw_plots(result))
        if result is None:
            return
        rows = [
            [
                f"{step.removed:,} {step.reason}" if step.removed else f"{step.unit.title()} read",
                f"{step.left:,}",
            ]
            for step in result.steps
            if step.removed or step.reason == "read"
        ]
        self.steps.setData(rows)
        self.steps.setHorizontalHeaderLabels(["Step", "Left"])
        self.steps.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def notes(self, result: Survey) -> tuple[str, ...]:
        return (
            "Grey fails. Drag a line, or type under Filters in the Dataset panel.",
            "Only fitted samples count in a marker's rates.",
        )

    def _draw_plots(self, result: Survey | None) -> Iterator[None]:
        """One at a time: making or drawing all five would stall the window."""
        for place in _PLACES[len(self.plots) :]:
            plot = Plot(self.theme)
            plot.setMouseEnabled(x=False, y=False)
            plot.note = "Square-root scale. Grey fails. A dashed threshold lies off the scale."
            self.plots.append(plot)
            self._grid.addWidget(plot, *place)
            yield
        if result:
            for plot, histogram in zip(self.plots, result.histograms, strict=True):
                self._draw_histogram(plot, histogram)
                self._draw_thresholds(plot, histogram)
                yield

    def _draw_histogram(self, plot: Plot, histogram: Histogram) -> None:
        edges, low, high, colour = histogram.edges, histogram.low, histogram.high, self.theme.colour
        middles = (edges[:-1] + edges[1:]) / 2
        passes = (middles >= low) & (middles <= high)
        brushes = [colour("accent" if kept else "unassigned") for kept in passes]
        # The root keeps a lone outlier in sight beside a bar of thousands.
        top = int(histogram.counts.max())
        heights = np.sqrt(histogram.counts / top)
        heights = np.where(heights > 0, np.maximum(heights, 0.03), 0)
        pen = pg.mkPen(None)
        plot.addItem(
            pg.BarGraphItem(x0=edges[:-1], x1=edges[1:], height=heights, brushes=brushes, pen=pen)
        )
        ticks = [(np.sqrt(count / top), f"{count:,}") for count in {0, top // 4, top}]
        plot.getAxis("left").setTicks([ticks])
        plot.setXRange(edges[0], edges[-1], padding=0.06)
        plot.setYRange(0, 1, padding=0.06)
        limits = [f" ≥ {low:.3g}"] * (low > 0) + [f" ≤ {high:.3g}"] * (high < 1)
        plot.name_axes(histogram.title + ",".join(limits), "")
        plot.setAccessibleName(histogram.title)
        plot.setToolTip(histogram.parameter.help)

    def _draw_thresholds(self, plot: Plot, histogram: Histogram) -> None:
        parameter, edges = histogram.parameter, histogram.edges
        # Sample heterozygosity is bounded in standard deviations, which one line cannot set.
        movable = parameter != SAMPLE_HET
        if movable:
            bounds = [histogram.high if parameter == MARKER_HET else histogram.low]
        else:
            bounds = [bound for bound in (histogram.low, histogram.high) if np.isfinite(bound)]
        for bound in bounds:
            # A threshold that is off the scale waits at its edge, dashed.
            place = float(np.clip(bound, edges[0], edges[-1]))
            style = Qt.PenStyle.SolidLine if place == bound else Qt.PenStyle.DashLine
            pen = pen_of(self.theme.colour("error"), width=2, style=style)
            line = pg.InfiniteLine(place, pen=pen, movable=movable, bounds=(0, 1))
            line.sigPositionChangeFinished.connect(partial(self._set, histogram))
            plot.addItem(line, ignoreBounds=True)

    def _set(self, histogram: Histogram, line: pg.InfiniteLine) -> None:
        parameter = histogram.parameter
        value = min(round(float(line.value()), 3), parameter.high)
        recipe = self.controller.study.recipe.with_settings(**{parameter.name: value})
        self.controller.change(f"Set {parameter.title.lower()}", recipe=recipe)
