"""The Ancestry page: each sample's probabilities, or its fractions, as stacked bars."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtWidgets import QRadioButton

from algorithms.arrays import Floats
from app.gui.controller import Controller
from app.gui.panels.page import Page
from app.gui.plots.bars import BarPlot
from app.gui.plots.marks import style_of
from app.gui.plots.samples import sample_lines, select_samples
from app.gui.tasks import Tasks
from app.gui.theme import Theme
from app.gui.widgets import Text, as_tooltip, column, row
from app.study.results import ONLY_AUTOMATIC, Calls

_PROBABILITY = "How sure each call is. Half and half means doubt, and not a mixed genome."
_FRACTIONS = (
    "The share of each genome that is like each known class. Between close populations this is "
    "mostly noise."
)
_MOST_IN_TOOLTIP, _LEAST_IN_TOOLTIP = 5, 0.005


class AncestryPage(Page):
    def __init__(self, controller: Controller, tasks: Tasks, theme: Theme) -> None:
        super().__init__(controller, tasks, theme)
        self.probabilities = QRadioButton("Probabilities")
        self.probabilities.setToolTip(_PROBABILITY)
        self.probabilities.setChecked(True)
        self.fractions = QRadioButton("Ancestry fractions")
        self.fractions.setToolTip(_FRACTIONS)
        self.plot = BarPlot(theme, self._describe)
        self._shown: tuple[Calls, Floats] | None = None
        self._drawn_for: object = None
        key = Text("Marked above: known. Below: selected. Faded: outside.", "faint", wrap=False)
        layout = column(row(self.probabilities, self.fractions, None, key), self.plot, None)
        layout.setStretch(1, 1000)
        self.setLayout(layout)
        self.fractions.toggled.connect(lambda: self.changed.emit())
        self.plot.picked.connect(partial(select_samples, controller))
        controller.selection_changed.connect(self.changed)
        controller.study_changed.connect(self._follow_colours)

    def refresh(self) -> Iterator[str]:
        controller, study = self.controller, self.controller.study
        called, current = controller.called, controller.current
        calls = called.calls if called else None
        self.plot.setVisible(bool(calls and calls.ancestry))
        if not (called and calls and calls.ancestry):
            self._shown = self._drawn_for = None
            problem = controller.halted or (current and current.problem)
            yield ONLY_AUTOMATIC if calls else problem or "Computing…"
            return
        of_genome, labels = self.fractions.isChecked(), called.study.labels
        look = study.look.covering(calls.names)
        colours = [style_of(look, name).colour for name in calls.names]
        drawn_for = (calls, of_genome, colours, self.theme.colour("base"))
        if drawn_for != self._drawn_for:
            shares = self.plot.show_calls(calls, labels, look, of_genome=of_genome)
            self._shown, self._drawn_for = (calls, shares), drawn_for
        self.plot.show_selection(study.selection)
        yield _FRACTIONS if of_genome else _PROBABILITY
        yield "Drag to select, scroll to zoom."

    def _follow_colours(self) -> None:
        if self.controller.called:  # Otherwise a refit is under way, and its end will redraw.
            self.changed.emit()

    def _describe(self, sample: int) -> str:
        assert self._shown
        calls, shares = self._shown
        largest = np.argsort(-shares[sample], kind="stable")[:_MOST_IN_TOOLTIP]
        parts = [
            f"  {calls.names[index]}: {shares[sample, index]:.0%}"
            for index in largest
            if shares[sample, index] >= _LEAST_IN_TOOLTIP
        ]
        heading = "Fractions:" if self.fractions.isChecked() else "Probabilities:"
        return as_tooltip(*sample_lines(self.controller, sample), heading, *parts)
