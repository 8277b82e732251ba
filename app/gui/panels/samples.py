"""The sample table. Rows that the user picks become the study's selection."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QTableView

from algorithms.arrays import Bools
from app.gui.controller import Controller
from app.gui.panels.sample_model import SampleModel
from app.gui.panels.table_look import make_sortable_list
from app.gui.theme import Theme
from app.gui.widgets import add_copy_action

_PADDING = 20
_WIDTHS = (80, 260)


class SampleTable(QTableView):
    """The model tints the selected rows, as Qt's own selection is slow with thousands of ranges."""

    def __init__(self, controller: Controller, theme: Theme) -> None:
        super().__init__()
        self._controller = controller
        self._picked = self._foreign = False
        self._longest: list[str] = []
        self.samples = SampleModel(controller, theme)
        self.setModel(self.samples)
        self.setToolTip("Pick rows to select samples. Click a heading to sort.")
        make_sortable_list(self)
        self.horizontalHeader().setStretchLastSection(True)
        # To see whether its column is selected, a heading would ask the model about every row.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self.samples, self))
        add_copy_action(self, self._cells)
        controller.opened.connect(self._refresh)
        controller.picture_changed.connect(self._refresh)
        controller.selection_changed.connect(self._follow_selection)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        self._picked = True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._commit(event.modifiers())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        self._commit(event.modifiers())

    def _refresh(self) -> None:
        self.samples.refresh()
        # Qt's own fitting would ask the model for thousands of cells.
        columns = zip(self.samples.headings, self.samples.columns, strict=True)
        longest = [max(f"{heading}  ", cells.longest, key=len) for heading, cells in columns]
        if longest != self._longest:
            self._longest = longest
            for place, text in enumerate(longest):
                width = self.fontMetrics().horizontalAdvance(text) + _PADDING
                self.setColumnWidth(place, int(np.clip(width, *_WIDTHS)))

    def _own_selection(self) -> Bools:
        chosen = np.zeros_like(self._controller.study.selection)
        for span in self.selectionModel().selection():  # type: ignore[attr-defined]
            chosen[self.samples.rows[span.top() : span.bottom() + 1]] = True
        return chosen

    def _commit(self, keys: Qt.KeyboardModifier) -> None:
        """At the end of a gesture, so that it is one undo step."""
        if not self._picked:
            return
        self._picked = False
        study, chosen = self._controller.study, self._own_selection()
        extends = keys & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
        # Qt knows nothing of a selection that was made elsewhere, so it is extended here.
        if extends and self._foreign and chosen.sum() == 1:
            chosen = study.selection ^ chosen
        self._controller.edit("Select", study.selecting(chosen))

    def _follow_selection(self) -> None:
        self._foreign = bool((self._own_selection() != self._controller.study.selection).any())
        if self._foreign:
            self.selectionModel().select(QItemSelection(), QItemSelectionModel.SelectionFlag.Clear)
            self._picked = False
        self.samples.show_selection()

    def _cells(self) -> Iterator[list[str]]:
        """The selected rows, or all rows if none is selected."""
        model, selection = self.samples, self._controller.study.selection
        headings, columns, rows = model.headings, model.columns, model.rows
        yield headings
        for sample in (rows[selection[rows]] if selection[rows].any() else rows).tolist():
            yield [cells[sample] for cells in columns]
