"""The Comparison page: every route's score, and one route's confusion table and ROC curve."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar

from app.gui.controller import Controller
from app.gui.expression.route_table import METRICS, RouteTable
from app.gui.panels.error_tables import CountTable
from app.gui.panels.footnotes import for_trials
from app.gui.panels.page import Page
from app.gui.plots.base import Plot
from app.gui.plots.marks import Style, style_of
from app.gui.plots.pens import pen_of
from app.gui.tasks import Tasks
from app.gui.theme import Theme
from app.gui.widgets import Chooser, Text, column, row
from app.study.expression.results import Evaluation, RouteScores
from app.study.look import Look

_MOST_POINTS = 300


class RocPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.note = "Each class against the rest, over the test samples of all trials"
        self.setToolTip(self.note)
        self.setMouseEnabled(x=False, y=False)
        self.name_axes("False positive rate", "True positive rate")
        self.setRange(xRange=(0, 1), yRange=(0, 1))

    def show_route(self, names: tuple[str, ...], scores: RouteScores, look: Look) -> None:
        self.setAccessibleName(f"ROC curve of {scores.route.title}")
        faint = pen_of(self.theme.colour("line"), style=Qt.PenStyle.DashLine)
        self.plot([0, 1], [0, 1], pen=faint)
        look, self.entries = look.covering(names), []
        # With two classes, the two curves mirror each other.
        for name, curve in list(zip(names, scores.roc, strict=True))[len(names) == 2 :]:
            if curve is not None:
                shown = np.unique(np.linspace(0, curve.shape[1] - 1, _MOST_POINTS).astype(int))
                colour = style_of(look, name).colour
                self.plot(*curve[:, shown], pen=pen_of(colour, width=2))
                self.entries.append((name, Style(colour, "s")))


class RoutesPage(Page):
    def __init__(self, controller: Controller, tasks: Tasks, theme: Theme) -> None:
        super().__init__(controller, tasks, theme)
        self._metric = next(iter(METRICS))
        self.figure = Chooser("The figure that the table shows", self._choose)
        self.figure.setMinimumContentsLength(18)
        self.table = RouteTable(theme)
        self.title = Text(kind="strong")
        self.confusion = CountTable(
            theme, "Test samples of all trials: true class in rows, call in columns"
        )
        self.confusion.horizontalHeader().setDefaultSectionSize(84)
        self.roc = RocPlot(theme)
        self.views, details = QTabBar(drawBase=False, expanding=False), QStackedWidget()
        self.views.setAccessibleName("View of the route")
        for title, view in (("Confusion", self.confusion), ("ROC", self.roc)):
            self.views.setTabToolTip(self.views.addTab(title), view.toolTip())
            details.addWidget(view)
        self.views.currentChanged.connect(details.setCurrentIndex)
        heading = row(self.views, self.title)
        heading.setStretch(1, 1)
        layout = row(column(row(self.figure, None), self.table), column(heading, details))
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        self.setLayout(layout)
        self.table.itemSelectionChanged.connect(self.changed, Qt.ConnectionType.QueuedConnection)
        self.follow(tasks.evaluation)

    def refresh(self) -> Iterator[str]:
        evaluation = self.tasks.evaluation.result
        self.figure.offer([(metric.title, name) for name, metric in METRICS.items()], self._metric)
        self.table.show_evaluation(evaluation, METRICS[self._metric])
        self.roc.clear()
        if evaluation is None:
            self.title.setText("")
            self.confusion.clear()
        else:
            cell = (self.table.currentRow(), self.table.currentColumn())
            place = self.table.routes.get(cell, len(evaluation.rows) - 1)
            yield from self._show_route(evaluation, evaluation.rows[place])
        yield from for_trials(self.tasks.evaluation)

    def _choose(self, name: str | None) -> None:
        self._metric = name or self._metric
        self.changed.emit()

    def _show_route(self, evaluation: Evaluation, scores: RouteScores) -> Iterator[str]:
        names, error = evaluation.class_names, scores.error
        self.title.setText(scores.route.title)
        self.confusion.show_counts(scores.confusion, names, [f"as {n}" for n in names], names)
        self.roc.show_route(names, scores, self.controller.study.look)
        if error.trials > 1:
            yield (
                f"{scores.route.title}: {error.mean:.1f}% wrong (95% interval {error.low:.1f} to "
                f"{error.high:.1f}), balanced accuracy {scores.balanced_accuracy.mean:.1f}%, "
                f"area under ROC {scores.auc:.1f}%."
            )
        yield scores.note
        if any(other.best for other in evaluation.rows):
            yield "★ marks the least error, which may be luck."
