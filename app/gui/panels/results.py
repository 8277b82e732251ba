"""The Results panel: samples, errors and confusion."""

from collections.abc import Iterator

from PySide6.QtWidgets import QCheckBox, QLineEdit, QStackedWidget, QTabBar

from app.gui.controller import Controller, Place
from app.gui.panels.base import Panel
from app.gui.panels.error_tables import ConfusionTable, ErrorTable, error_text
from app.gui.panels.samples import SampleTable
from app.gui.theme import Theme
from app.gui.widgets import Text, column, row
from app.study.live import Outcome

SAMPLES, ERRORS, CONFUSION = range(3)


class ResultsPanel(Panel):
    def __init__(self, controller: Controller, theme: Theme) -> None:
        super().__init__(controller, Place.RESULTS)
        self.samples = SampleTable(controller, theme)
        self.errors = ErrorTable()
        self.confusion = ConfusionTable(theme)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setUsesScrollButtons(False)
        self._pages = QStackedWidget()
        for title, tip, page in (
            ("Samples", "Each sample's label and call", self.samples),
            ("Errors", "How often the calls differ from the truth", self.errors),
            ("Confusion", "Which true classes are taken for which", self.confusion),
        ):
            self.tabs.setTabToolTip(self.tabs.addTab(title), tip)
            self._pages.addWidget(page)
        self.headline = Text(kind="strong")
        self.headline.setWordWrap(False)
        self.footnote = Text(kind="faint")
        self.filter = QLineEdit(placeholderText="Filter rows", clearButtonEnabled=True)
        self.filter.setToolTip("Show only the rows that hold this text")
        self.filter.setFixedWidth(130)
        self.selected_only = QCheckBox("Selected")
        self.selected_only.setToolTip("Show only the selected samples")

        top = row(self.tabs, self.headline, self.selected_only, self.filter)
        top.setStretch(1, 1)
        top.insertSpacing(1, 8)
        layout = column(top, self.message, self._pages, self.footnote)
        layout.setContentsMargins(8, 2, 8, 4)
        layout.setSpacing(3)
        layout.setStretch(2, 1)
        self.setLayout(layout)

        self.filter.textChanged.connect(self._filter)
        self.selected_only.toggled.connect(self._filter)
        self.tabs.currentChanged.connect(self._refresh)
        controller.scores_changed.connect(self._refresh)
        theme.changed.connect(self._refresh)

    def _filter(self) -> None:
        self.samples.samples.filter(self.filter.text(), self.selected_only.isChecked())

    def _refresh(self) -> None:
        if not self.controller.is_open:
            return
        tab, outcome = self.tabs.currentIndex(), self.controller.current
        self._pages.setCurrentIndex(tab)
        self.filter.setVisible(tab == SAMPLES)
        self.selected_only.setVisible(tab == SAMPLES)
        scorings = outcome.scorings if outcome else ()
        # Only the table in view is filled: with 50 classes, filling takes longer than the refit.
        if tab != SAMPLES:
            (self.errors if tab == ERRORS else self.confusion).show_scorings(scorings)
        scored = scorings and scorings[0].unlabelled.scored
        self.headline.setText(
            f"Error on unlabelled: {error_text(scorings[0].unlabelled)}" if scored else ""
        )
        self.footnote.setText("  ".join(_footnotes(outcome, tab)) if outcome else "")


def _footnotes(outcome: Outcome, tab: int) -> Iterator[str]:
    if outcome.calls is None:
        yield outcome.why_no_calls
        return
    if tab == SAMPLES and (outside := outcome.calls.outside.sum()):
        yield f"Flagged outside, as far from every known class: {outside:,}."
    if not outcome.scorings:
        if tab != SAMPLES:
            yield "To score the calls, choose a column as Truth in the Labeling panel."
        return
    scoring = outcome.scorings[0]
    if outcome.study.labels.any_drawn:
        yield "Lassoed classes are separable by construction, which can flatter the error."
    if scoring.unscored and tab != SAMPLES:
        yield f"Not scored: {scoring.unscored:,} samples whose true class has no known member."
    if tab != SAMPLES:
        pairs = zip(scoring.call_names, scoring.meanings, strict=True)
        yield from [
            f"{call} is scored as {true}." for call, true in pairs if true and call != true
        ][:4]
    if tab == CONFUSION:
        yield "Rows are true classes and columns are calls, for unlabelled samples."
