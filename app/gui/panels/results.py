"""The Results panel: the samples, the live scores, and a comparison of methods."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSizePolicy, QStackedWidget, QTabBar, QWidget

from app.formats.dataset import Kind
from app.gui.accessible import name_controls
from app.gui.controller import Controller, Place
from app.gui.expression.curves import CurvesPage, Planner
from app.gui.expression.genes import GenesPage
from app.gui.expression.routes import RoutesPage
from app.gui.expression.split import SplitPage
from app.gui.expression.tree import TreePage
from app.gui.genotypes.ancestry import AncestryPage
from app.gui.panels import footnotes
from app.gui.panels.base import Panel
from app.gui.panels.caution import Caution
from app.gui.panels.cells import Cells
from app.gui.panels.error_tables import ComparisonTable, ConfusionTable, ErrorTable, error_text
from app.gui.panels.page import Page
from app.gui.panels.runs import RunChooser
from app.gui.panels.samples import SampleTable
from app.gui.plots.samples import describe_neighbours
from app.gui.plots.scree import ScreePlot
from app.gui.plots.trials import TrialPlots
from app.gui.quality.notice import NoticeBox
from app.gui.quality.page import QualityPage
from app.gui.tasks import Task, Tasks
from app.gui.theme import Theme
from app.gui.widgets import Text, column, row

_ROWS_THAT_FIT = 5
_LEAST_LINES = 8


class Tab(IntEnum):
    """Studies store these names, so they must stay."""

    SAMPLES = 0
    ERRORS = 1
    CONFUSION = 2
    ANCESTRY = 3
    GENES = 4
    COMPARISON = 5
    TRIALS = 6
    ROUTES = 7
    SPLIT = 8
    CURVES = 9
    TREE = 10
    SCREE = 11
    QUALITY = 12


# Each tab's title, the kind of data that it is for, and its tooltip.
_TABS = {
    Tab.SAMPLES: ("Samples", None, "Each sample's label and call"),
    Tab.ERRORS: ("Errors", Kind.GENOTYPES, "How often the calls differ from the truth"),
    Tab.CONFUSION: ("Confusion", None, "Which true classes are taken for which"),
    Tab.ANCESTRY: ("Ancestry", Kind.GENOTYPES, "Probabilities and ancestry fractions, as bars"),
    Tab.GENES: ("Genes", Kind.EXPRESSION, "The genes that tell the classes apart"),
    Tab.COMPARISON: ("Comparison", Kind.GENOTYPES, "Each method's error over many trials"),
    Tab.TRIALS: ("Trials", Kind.GENOTYPES, "Their spread, and error by the share known"),
    Tab.ROUTES: ("Comparison", Kind.EXPRESSION, "Each route's score over many trials"),
    Tab.SPLIT: ("Split", Kind.EXPRESSION, "The training and test samples of one trial"),
    Tab.CURVES: ("Curves", Kind.EXPRESSION, "Error and time against a setting"),
    Tab.TREE: ("Tree", Kind.EXPRESSION, "C4.5's decision tree"),
    Tab.SCREE: ("Scree", None, "The variance on each axis, and the number of groups"),
    Tab.QUALITY: ("Quality", Kind.GENOTYPES, "Filters, relatives, loadings and Fst"),
}


class ResultsPanel(Panel):
    wants_room = Signal(bool)

    def __init__(
        self, controller: Controller, tasks: Tasks, theme: Theme, planner: Planner
    ) -> None:
        super().__init__(controller, Place.RESULTS)
        self._tasks = tasks
        self._refreshing = False
        self.samples = SampleTable(controller, theme)
        self.errors = ErrorTable()
        self.confusion = ConfusionTable(theme)
        self.comparison = ComparisonTable(theme)
        self.trials = TrialPlots(theme)
        self.scree = ScreePlot(theme)
        self.filter = QLineEdit(placeholderText="Filter rows", clearButtonEnabled=True)
        self.filter.setToolTip("Show only the rows that hold this text")
        self.filter.setFixedWidth(130)
        self.pages: dict[Tab, QWidget] = {
            Tab.SAMPLES: self.samples,
            Tab.ERRORS: self.errors,
            Tab.CONFUSION: self.confusion,
            Tab.COMPARISON: self.comparison,
            Tab.TRIALS: self.trials,
            Tab.SCREE: self.scree,
        }
        # These are made when first shown, as their plots would slow the launch.
        self._makers: dict[Tab, Callable[[], Page]] = {
            Tab.ANCESTRY: partial(AncestryPage, controller, tasks, theme),
            Tab.QUALITY: partial(QualityPage, controller, tasks, theme),
            Tab.GENES: partial(GenesPage, controller, tasks, theme, self.filter.text),
            Tab.ROUTES: partial(RoutesPage, controller, tasks, theme),
            Tab.SPLIT: partial(SplitPage, controller, tasks, theme),
            Tab.CURVES: partial(CurvesPage, controller, tasks, theme, planner),
            Tab.TREE: partial(TreePage, controller, tasks, theme),
        }
        self._shown_tasks: dict[Tab, Task[Any]] = {
            Tab.COMPARISON: tasks.comparison,
            Tab.TRIALS: tasks.comparison,
            Tab.ROUTES: tasks.evaluation,
            Tab.SPLIT: tasks.evaluation,
            Tab.CURVES: tasks.curves,
        }
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setAccessibleName("Page of results")
        for tab, (title, only_for, tip) in _TABS.items():
            self.tabs.setTabToolTip(self.tabs.addTab(title), tip)
            self.tabs.setTabVisible(tab, only_for is None)
        self._pages = QStackedWidget()
        for page in self.pages.values():
            self._pages.addWidget(page)
        self.caution = Caution(controller)
        self.notice = NoticeBox(controller, tasks)
        self.footnote = Text(kind="faint")
        self.selected_only = QCheckBox("Selected")
        self.selected_only.setToolTip("Show only the selected samples")
        self.runs = RunChooser()

        top = row(self.tabs, None, self.runs, self.selected_only, self.filter)
        layout = column(self.notice, top, self.message, self.caution, self._pages, self.footnote)
        layout.setContentsMargins(8, 4, 8, 4)
        layout.setSpacing(3)
        layout.setStretch(4, 1)
        self.setLayout(layout)
        # A banner takes its room from the page, and never by making the window taller.
        self._pages.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(_LEAST_LINES * self.fontMetrics().height())

        self.filter.textChanged.connect(self._filter)
        self.selected_only.toggled.connect(self._filter)
        self.confusion.cellClicked.connect(self._select_cell)
        self.confusion.cellActivated.connect(self._select_cell)
        self.tabs.currentChanged.connect(self._refresh)
        self.tabs.currentChanged.connect(self._ask_room)
        controller.opened.connect(self._start_afresh)
        controller.scores_changed.connect(self._refresh)
        controller.selection_changed.connect(partial(self._refresh_if, Tab.SAMPLES))
        tasks.comparison.changed.connect(self._refresh)
        tasks.comparison.started.connect(partial(self._show_trials, Tab.COMPARISON, Tab.TRIALS))
        tasks.evaluation.started.connect(partial(self._show_trials, Tab.ROUTES))
        for task in set(self._shown_tasks.values()):
            task.started.connect(partial(self._note_start, task))
        theme.changed.connect(self._refresh)

    def _start_afresh(self) -> None:
        self.filter.clear()
        kind = self.controller.study.dataset.kind
        if _TABS[Tab(self.tabs.currentIndex())][1] not in (None, kind):
            self.tabs.setCurrentIndex(Tab.SAMPLES)
        for tab, (_, only_for, _) in _TABS.items():
            self.tabs.setTabVisible(tab, only_for in (None, kind))
        # Qt lays the tabs out anew only if the last of those calls changed one. This forces it.
        self.tabs.setIconSize(self.tabs.iconSize())

    def _filter(self) -> None:
        self.samples.samples.filter(self.filter.text(), self.selected_only.isChecked())
        self._refresh_if(Tab.GENES)

    def _show_trials(self, *tabs: Tab) -> None:
        if self.tabs.currentIndex() not in tabs:
            self.tabs.setCurrentIndex(tabs[0])
        self.wants_room.emit(True)

    def _note_start(self, task: Task[Any]) -> None:
        self.caution.note_start(task, self.tabs.currentIndex())

    def _ask_room(self, tab: int) -> None:
        many_rows = tab == Tab.CONFUSION and self.confusion.rowCount() > _ROWS_THAT_FIT
        self.wants_room.emit(tab > Tab.CONFUSION or many_rows)

    def _select_cell(self, row: int, place: int) -> None:
        study, current = self.controller.study, self.controller.called
        if current and current.scorings:
            chosen = current.scorings[0].cells == row * self.confusion.columnCount() + place
            if not np.array_equal(chosen, study.selection):
                self.controller.edit("Select", study.selecting(chosen))

    def _refresh_if(self, tab: Tab) -> None:
        if self.tabs.currentIndex() == tab:
            self._refresh()

    def _refresh(self) -> None:
        # A page may start work while it refreshes, which asks for a refresh in turn.
        if not self.controller.is_open or self._refreshing:
            return
        tab, kind = Tab(self.tabs.currentIndex()), self.controller.study.dataset.kind
        if _TABS[tab][1] not in (None, kind):
            return  # Other data has just been opened, and the tabs have yet to follow.
        self._refreshing = True
        try:
            self._pages.setCurrentWidget(self._page(tab))
            self.footnote.setText("  ".join(filter(None, self._fill(tab))))
        finally:
            self._refreshing = False
        self.filter.setVisible(tab in (Tab.SAMPLES, Tab.GENES))
        self.selected_only.setVisible(tab == Tab.SAMPLES)
        outcome = self.controller.called
        errors = outcome.scorings[0].unlabelled if outcome and outcome.scorings else None
        who = "unlabelled" if kind == Kind.GENOTYPES else "held-out samples"
        self.headline.setText(
            f"Error on {who}: {error_text(errors)}" if errors and errors.scored else ""
        )
        self.runs.show_for(self._shown_tasks.get(tab))
        self.caution.show_for(self._shown_tasks.get(tab), tab)

    def _page(self, tab: Tab) -> QWidget:
        if tab not in self.pages:
            page = self.pages[tab] = self._makers[tab]()
            page.changed.connect(partial(self._refresh_if, tab))
            self._pages.addWidget(page)
            name_controls(page)
        return self.pages[tab]

    def _fill(self, tab: Tab) -> Iterable[str]:
        """Only the page in view is filled: with 50 classes, filling takes longer than the refit."""
        study, page = self.controller.study, self.pages[tab]
        outcome = self.controller.called or self.controller.current
        scorings, comparison = outcome.scorings if outcome else (), self._tasks.comparison
        if isinstance(page, Page):
            return page.refresh()
        match tab:
            case Tab.SAMPLES:
                nearest = describe_neighbours(
                    study, self.controller.neighbours, Cells.known(study.labels)
                )
                return [nearest] if nearest else footnotes.for_samples(outcome)
            case Tab.ERRORS:
                self.errors.show_scorings(scorings)
                return footnotes.for_errors(outcome)
            case Tab.CONFUSION:
                self.confusion.show_scorings(scorings)
                return footnotes.for_confusion(outcome)
            case Tab.COMPARISON | Tab.TRIALS:
                shown = self.comparison if tab == Tab.COMPARISON else self.trials
                shown.show_comparison(comparison.result)
                return footnotes.for_comparison(comparison, table=tab == Tab.COMPARISON)
            case _:
                self.scree.show_scree(outcome.scree if outcome else None)
                return footnotes.for_scree(outcome)
