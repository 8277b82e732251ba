"""The rows of the sample table."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from algorithms.arrays import Bools
from app.formats.dataset import Column, Kind
from app.formats.sorting import natural_order
from app.gui.controller import Controller
from app.gui.theme import Theme
from app.study.labels import decode
from app.study.results import Calls, Reference

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_CALL = 2
# Looked up once: Qt asks for each role of each cell at every paint.
_DISPLAY, _BACKGROUND, _FOREGROUND = (
    int(Qt.ItemDataRole[f"{role}Role"]) for role in ("Display", "Background", "Foreground")
)


class SampleModel(QAbstractTableModel):
    """Sorts and filters by itself, as a proxy model would call into Python for every comparison."""

    def __init__(self, controller: Controller, theme: Theme) -> None:
        super().__init__(controller)
        self._controller, self._theme = controller, theme
        self.headings: list[str] = []
        self.columns: list[Column] = []
        self.rows: list[int] = []  # The sample in each row.
        self._wrong: Bools | None = None
        self._sort = (-1, False)
        self._filter, self._selected_only = "", False

    def refresh(self) -> None:
        controller = self._controller
        study, current = controller.study, controller.called
        calls = current.calls if current else None
        empty = ("",) * study.dataset.n_samples
        table = [
            ("Sample", study.dataset.sample_ids),
            ("Known label", study.labels.column),
            ("Call", decode(calls.names, calls.best) if calls else empty),
            *_probabilities(calls),
            ("Runner-up", decode(calls.names, calls.runner_up) if calls else empty),
            ("Flag", calls.flags if calls else empty),
            *_remarks(calls),
            *_roles(controller.reference),
            *_truth_first(study.columns, study.truth_name),
        ]
        if controller.reference:
            filtering = controller.reference.filtering
            rates = tuple(map("{:.1%}".format, filtering.call_rate.tolist()))
            table.append(
                ("Call rate" if study.dataset.kind == Kind.GENOTYPES else "Measured", rates)
            )
        self._wrong = current.scorings[0].wrong if current and current.scorings else None
        self._show([heading for heading, _ in table], [values for _, values in table])

    def show_selection(self) -> None:
        if self._selected_only:
            self._show(self.headings, self.columns)
        else:
            self._repaint()

    def filter(self, text: str, selected_only: bool) -> None:
        self._filter, self._selected_only = text.strip().casefold(), selected_only
        self._show(self.headings, self.columns)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sort = (column, order == Qt.SortOrder.DescendingOrder)
        self._show(self.headings, self.columns)

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if role == _DISPLAY and orientation == Qt.Orientation.Horizontal:
            return self.headings[section]
        return None

    def data(self, index: _Index, role: int = _DISPLAY) -> object:
        if role == _DISPLAY:
            return self.columns[index.column()][self.rows[index.row()]]
        if role == _BACKGROUND and self._controller.study.selection[self.rows[index.row()]]:
            return self._theme.colour("selected")
        if role == _FOREGROUND and self._wrong is not None and index.column() == _CALL:
            return self._theme.colour("error") if self._wrong[self.rows[index.row()]] else None
        return None

    def _show(self, headings: list[str], columns: list[Column]) -> None:
        rows = self._arrange(columns) if columns else []
        if headings == self.headings and rows == self.rows:
            self.columns = columns
            self._repaint()
        else:
            self.beginResetModel()
            self.headings, self.columns, self.rows = headings, columns, rows
            self.endResetModel()

    def _arrange(self, columns: list[Column]) -> list[int]:
        selection = self._controller.study.selection
        rows: list[int] = np.flatnonzero(selection | (not self._selected_only)).tolist()
        if self._filter:
            lines = ["\t".join(cells).casefold() for cells in zip(*columns, strict=True)]
            rows = [row for row in rows if self._filter in lines[row]]
        place, descending = self._sort
        if 0 <= place < len(columns):
            rank = _ranks(columns[place])
            rows.sort(key=lambda row: rank[columns[place][row]], reverse=descending)
        return rows

    def _repaint(self) -> None:
        if self.rows:
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(self.rows) - 1, len(self.headings) - 1)
            )


def _probabilities(calls: Calls | None) -> list[tuple[str, Column]]:
    if calls is None or calls.probability is None:
        return []
    return [
        ("Probability", tuple(f"{p:.0%}" if p == p else "" for p in calls.probability.tolist()))
    ]


def _remarks(calls: Calls | None) -> list[tuple[str, Column]]:
    remarks = calls.ancestry.remarks if calls and calls.ancestry else ()
    return [("Remark", remarks)] * any(remarks)


def _roles(reference: Reference | None) -> list[tuple[str, Column]]:
    if reference is None or reference.filtering.fitted.all():
        return []
    notes = reference.filtering.left_out
    return [("Role", reference.filtering.roles), *[("Note", notes)] * any(notes)]


def _truth_first(columns: Mapping[str, Column], truth: str | None) -> list[tuple[str, Column]]:
    named = [("Truth" if name == truth else name, v) for name, v in columns.items()]
    return sorted(named, key=lambda item: item[0] != "Truth")


def _ranks(column: Column) -> dict[str, int]:
    """Numbers sort as numbers, and empty cells come last."""
    values = set(column) - {""}
    try:
        ordered = sorted(values, key=lambda value: float(value.removesuffix("%")))
    except ValueError:
        ordered = sorted(values, key=natural_order)
    return {value: rank for rank, value in enumerate([*ordered, ""])}
