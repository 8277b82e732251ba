"""The Results panel: the samples, the live scores, and a comparison of methods."""

from enum import IntEnum

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QStackedWidget, QTabBar

from app.gui.comparer import Comparer
from app.gui.controller import Controller, Place
from app.gui.panels import footnotes
from app.gui.panels.base import Panel
from app.gui.panels.error_tables import ComparisonTable, ConfusionTable, ErrorTable, error_text
from app.gui.panels.samples import SampleTable
from app.gui.plots.scree import ScreePlot
from app.gui.plots.trials import TrialPlots
from app.gui.theme import Theme
from app.gui.widgets import Message, Text, column, row

_ROWS_THAT_FIT = 5


class Tab(IntEnum):
    SAMPLES = 0
    ERRORS = 1
    CONFUSION = 2
    COMPARISON = 3
    TRIALS = 4
    SCREE = 5


class ResultsPanel(Panel):
    wants_room = Signal(bool)

    def __init__(self, controller: Controller, comparer: Comparer, theme: Theme) -> None:
        super().__init__(controller, Place.RESULTS)
        self._comparer = comparer
        self.samples = SampleTable(controller, theme)
        self.errors = ErrorTable()
        self.confusion = ConfusionTable(theme)
        self.comparison = ComparisonTable(theme)
        self.trials = TrialPlots(theme)
        self.scree = ScreePlot(theme)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setUsesScrollButtons(False)
        self._pages = QStackedWidget()
        for tab, page, tip in (
            (Tab.SAMPLES, self.samples, "Each sample's label and call"),
            (Tab.ERRORS, self.errors, "How often the calls differ from the truth"),
            (Tab.CONFUSION, self.confusion, "Which true classes are taken for which"),
            (Tab.COMPARISON, self.comparison, "Each method's error over many trials"),
            (Tab.TRIALS, self.trials, "The spread of those trials, and error by the share known"),
            (Tab.SCREE, self.scree, "The variance on each axis, and the number of groups"),
        ):
            self.tabs.setTabToolTip(self.tabs.addTab(tab.name.capitalize()), tip)
            self._pages.addWidget(page)
        self.outdated = Message()
        self.footnote = Text(kind="faint")
        self.filter = QLineEdit(placeholderText="Filter rows", clearButtonEnabled=True)
        self.filter.setToolTip("Show only the rows that hold this text")
        self.filter.setFixedWidth(130)
        self.selected_only = QCheckBox("Selected")
        self.selected_only.setToolTip("Show only the selected samples")

        top = row(self.tabs, None, self.selected_only, self.filter)
        layout = column(top, self.message, self.outdated, self._pages, self.footnote)
        layout.setContentsMargins(8, 4, 8, 4)
        layout.setSpacing(3)
        layout.setStretch(3, 1)
        self.setLayout(layout)

        self.filter.textChanged.connect(self._filter)
        self.selected_only.toggled.connect(self._filter)
        self.confusion.cellClicked.connect(self._select_cell)
        self.confusion.cellActivated.connect(self._select_cell)
        self.tabs.currentChanged.connect(self._refresh)
        self.tabs.currentChanged.connect(self._ask_room)
        controller.opened.connect(self.filter.clear)
        controller.scores_changed.connect(self._refresh)
        comparer.changed.connect(self._refresh)
        comparer.started.connect(self._show_comparison)
        theme.changed.connect(self._refresh)

    def _filter(self) -> None:
        self.samples.samples.filter(self.filter.text(), self.selected_only.isChecked())

    def _show_comparison(self) -> None:
        if self.tabs.currentIndex() != Tab.TRIALS:
            self.tabs.setCurrentIndex(Tab.COMPARISON)
        self.wants_room.emit(True)

    def _ask_room(self, tab: int) -> None:
        many_rows = tab == Tab.CONFUSION and self.confusion.rowCount() > _ROWS_THAT_FIT
        self.wants_room.emit(tab >= Tab.COMPARISON or many_rows)

    def _select_cell(self, row: int, place: int) -> None:
        study, current = self.controller.study, self.controller.current
        if current and current.scorings:
            chosen = current.scorings[0].cells == row * self.confusion.columnCount() + place
            if not np.array_equal(chosen, study.selection):
                self.controller.edit("Select", study.selecting(chosen))

    def _refresh(self) -> None:
        if not self.controller.is_open:
            return
        tab, outcome = self.tabs.currentIndex(), self.controller.current
        scorings = outcome.scorings if outcome else ()
        self._pages.setCurrentIndex(tab)
        self.filter.setVisible(tab == Tab.SAMPLES)
        self.selected_only.setVisible(tab == Tab.SAMPLES)
        scored = scorings and scorings[0].unlabelled.scored
        self.headline.setText(
            f"Error on unlabelled: {error_text(scorings[0].unlabelled)}" if scored else ""
        )
        outdated = tab in (Tab.COMPARISON, Tab.TRIALS) and self._comparer.is_outdated
        self.outdated.tell("Out of date: the labels or settings have changed since." * outdated)
        # Only the page in view is filled: with 50 classes, filling takes longer than the refit.
        match tab:
            case Tab.SAMPLES:
                notes = footnotes.for_samples(outcome)
            case Tab.ERRORS:
                self.errors.show_scorings(scorings)
                notes = footnotes.for_errors(outcome)
            case Tab.CONFUSION:
                self.confusion.show_scorings(scorings)
                notes = footnotes.for_confusion(outcome)
            case Tab.COMPARISON | Tab.TRIALS:
                page = self.comparison if tab == Tab.COMPARISON else self.trials
                page.show_comparison(self._comparer.comparison)
                notes = footnotes.for_comparison(self._comparer, table=tab == Tab.COMPARISON)
            case _:
                self.scree.show_scree(outcome.scree if outcome else None)
                notes = footnotes.for_scree(outcome)
        self.footnote.setText("  ".join(notes))
