"""The Curves page: training error, test error and time against one setting."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from app.gui.controller import Controller
from app.gui.panels.footnotes import for_trials
from app.gui.panels.page import Page
from app.gui.plots.base import Plot
from app.gui.plots.legend import Legend
from app.gui.plots.marks import Style, numbered_style
from app.gui.plots.pens import pen_of
from app.gui.tasks import Tasks
from app.gui.theme import Theme
from app.gui.widgets import Chooser, button, column, row
from app.study.choices import NONE
from app.study.expression import live, plan
from app.study.expression.methods import PLAIN
from app.study.expression.plan import Plan
from app.study.expression.results import Evaluation
from app.study.recipe import Recipe

# Makes a plan of routes, under the protocol that the Method panel shows.
Planner = Callable[[tuple[Recipe, ...]], Plan]


class CurvePlots(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.errors, self.times = Plot(theme), Plot(theme)
        self.errors.note = "Error: solid is test, dashed is training."
        self.times.note = "Time: solid is the classifier, dashed is what comes before it."
        for plot, title in ((self.errors, "Error (%)"), (self.times, "Time for a fit (ms)")):
            plot.setMouseEnabled(x=False, y=False)
            plot.setLabel("left", title)
            plot.setAccessibleName(f"{title.split()[0]} curves")
        layout = row(self.errors, self.times)
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        self.setLayout(layout)

    def show_evaluation(self, evaluation: Evaluation | None) -> None:
        self.errors.clear()
        self.times.clear()
        self.errors.entries = self.times.entries = entries = []
        if not (evaluation and (sweep := evaluation.plan.sweep)):
            return
        for place, (title, run) in enumerate(groupby(evaluation.rows, lambda r: r.route.title)):
            rows, style = list(run), numbered_style(place)
            x = [scores.route.settings[sweep.setting] for scores in rows]
            _line(self.errors, x, [r.error.mean for r in rows], style)
            _line(self.errors, x, [r.training_error.mean for r in rows], style, dashed=True)
            _line(self.times, x, [1000 * r.classifier_seconds for r in rows], style)
            _line(self.times, x, [1000 * r.feature_seconds for r in rows], style, dashed=True)
            entries.append((title, style))
        for plot in (self.errors, self.times):
            plot.setLabel("bottom", sweep.title)


class CurvesPage(Page):
    def __init__(
        self, controller: Controller, tasks: Tasks, theme: Theme, planner: Planner
    ) -> None:
        super().__init__(controller, tasks, theme)
        self._planner, self._sweep = planner, next(iter(plan.SWEEPS))
        self.setting = Chooser("The setting to vary", self._choose)
        self.setting.setMinimumContentsLength(16)
        self.run = button("Run", "Run the Method panel's protocol at each value", self._start)
        self.plots = CurvePlots(theme)
        self.errors, self.times = self.plots.errors, self.plots.times
        self._legend = Legend()
        self._legend.setToolTip("")
        top = row(self.setting, self.run, self._legend)
        top.setStretch(2, 1)
        self.setLayout(column(top, self.plots))
        self.follow(tasks.curves)

    def refresh(self) -> Iterator[str]:
        self.setting.offer(
            [(sweep.title, name) for name, sweep in plan.SWEEPS.items()], self._sweep
        )
        evaluation = self.tasks.curves.result
        self.plots.show_evaluation(evaluation)
        if evaluation:
            yield from (self.errors.note, self.times.note)
            yield "The error at a setting that you pick from this curve is flattered."
            yield next((scores.note for scores in evaluation.rows if "Failed" in scores.note), "")
        self._legend.show_entries(self.errors.entries)
        yield from for_trials(self.tasks.curves, "Choose a setting, and press Run.")

    def _choose(self, name: str | None) -> None:
        self._sweep = name or self._sweep

    def _start(self) -> None:
        recipe = self.controller.study.recipe
        method = recipe.method_name if recipe.method_name in recipe.catalogue.methods else NONE
        routes = plan.grid(recipe, [recipe.selector_name], [method], PLAIN)
        self.tasks.curves.start(
            partial(live.evaluation, plan.swept(self._planner(routes), self._sweep))
        )


def _line(
    plot: Plot, x: Sequence[float], y: Sequence[float], style: Style, dashed: bool = False
) -> None:
    if np.isnan(y).all():  # The route failed at every value, and pyqtgraph would warn.
        return
    dashes = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    marks = {"symbol": None if dashed else style.shape, "symbolSize": 6, "symbolPen": None}
    pen = pen_of(style.colour, width=1.5, style=dashes)
    plot.plot(x, y, pen=pen, symbolBrush=style.colour, antialias=True, connect="finite", **marks)
