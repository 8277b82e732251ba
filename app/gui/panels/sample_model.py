"""The rows of the sample table."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from algorithms.arrays import UNKNOWN, Bools, Ints
from algorithms.work import Progress, silent
from app.formats.dataset import Column, Kind
from app.gui.controller import Controller
from app.gui.jobs import Job
from app.gui.panels.cells import Cells, arrange
from app.gui.theme import Theme
from app.study.results import Calls, Flag, Reference

_Index = QModelIndex | QPersistentModelIndex
_Table = list[tuple[str, Cells]]
_ROOT = QModelIndex()
_CALL = 2
_MOST_AT_ONCE = 3000  # A longer table is sorted and filtered by a worker.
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
        self.columns: list[Cells] = []
        self.rows: Ints = np.zeros(0, np.int64)  # The sample in each row.
        self._kept: dict[int, Cells] = {}  # By the identity of their texts, with their sort order.
        self._of_reference: tuple[Reference | None, _Table, _Table] = None, [], []
        self._job: Job[Ints] | None = None
        self._wrong: Bools | None = None
        self._sort = (-1, False)
        self._filter, self._selected_only = "", False

    def refresh(self) -> None:
        controller = self._controller
        study, current = controller.study, controller.called
        calls = current.calls if current else None
        kept, self._kept = self._kept, {}

        def lasting(texts: Column) -> Cells:
            return self._kept.setdefault(id(texts), kept.get(id(texts)) or Cells.of(texts))

        if controller.reference is not self._of_reference[0]:
            reference = controller.reference
            self._of_reference = reference, _roles(reference), _rates(reference, study.dataset.kind)
        _, roles, rates = self._of_reference
        table = [
            ("Sample", lasting(study.dataset.sample_ids)),
            ("Known label", Cells.known(study.labels)),
            *_calls(calls, study.dataset.n_samples),
            *roles,
            *(
                (name, lasting(texts))
                for name, texts in _truth_first(study.columns, study.truth_name)
            ),
            *rates,
        ]
        self._wrong = current.scorings[0].wrong if current and current.scorings else None
        self._arrange([heading for heading, _ in table], [cells for _, cells in table])

    def show_selection(self) -> None:
        if self._selected_only:
            self._arrange(self.headings, self.columns)
        else:
            self._repaint()

    def filter(self, text: str, selected_only: bool) -> None:
        self._filter, self._selected_only = text.strip().casefold(), selected_only
        self._arrange(self.headings, self.columns)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sort = (column, order == Qt.SortOrder.DescendingOrder)
        self._arrange(self.headings, self.columns)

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

    def _arrange(self, headings: list[str], columns: list[Cells]) -> None:
        if self._job:
            self._job.cancelled = True
        if not columns:
            return
        listed = self._controller.study.selection | (not self._selected_only)
        place, descending = self._sort
        sort = (columns[place], descending) if 0 <= place < len(columns) else None
        rows = partial(arrange, columns, listed, self._filter, sort)
        if len(listed) <= _MOST_AT_ONCE or not (sort or self._filter):
            self._show(headings, columns, rows(silent))
            return

        def work(progress: Progress) -> Iterator[Ints]:
            yield rows(progress)

        # The cells are new at once, and the rows keep their order until the worker has one.
        same_samples = self.columns and self.columns[0] is columns[0]
        self._show(headings, columns, self.rows if same_samples else np.flatnonzero(listed))
        self._job = Job(work, partial(self._show, headings, columns), quiet=True)
        self._controller.jobs.submit("sample table", self._job)

    def _show(self, headings: list[str], columns: list[Cells], rows: Ints) -> None:
        if headings == self.headings and np.array_equal(rows, self.rows):
            self.columns = columns
            self._repaint()
        else:
            self.beginResetModel()
            self.headings, self.columns, self.rows = headings, columns, rows
            self.endResetModel()

    def _repaint(self) -> None:
        if len(self.rows):
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(self.rows) - 1, len(self.headings) - 1)
            )


def _calls(calls: Calls | None, n_samples: int) -> _Table:
    if calls is None:
        empty = Cells.named((), np.full(n_samples, UNKNOWN))
        return [("Call", empty), ("Runner-up", empty), ("Flag", empty)]
    table = [("Call", Cells.named(calls.names, calls.best))]
    if calls.probability is not None:
        table.append(("Probability", Cells.percent(calls.probability, 0)))
    table.append(("Runner-up", Cells.named(calls.names, calls.runner_up)))
    table.append(("Flag", Cells([flag.text for flag in Flag], calls.flag)))
    if calls.ancestry and any(calls.ancestry.remarks):
        table.append(("Remark", Cells.of(calls.ancestry.remarks)))
    return table


def _roles(reference: Reference | None) -> _Table:
    if reference is None or reference.filtering.fitted.all():
        return []
    roles, notes = reference.filtering.roles, reference.filtering.left_out
    return [("Role", Cells.of(roles)), *[("Note", Cells.of(notes))] * any(notes)]


def _rates(reference: Reference | None, kind: Kind) -> _Table:
    heading = "Call rate" if kind == Kind.GENOTYPES else "Measured"
    return [(heading, Cells.percent(reference.filtering.call_rate, 1))] if reference else []


def _truth_first(columns: Mapping[str, Column], truth: str | None) -> list[tuple[str, Column]]:
    named = [("Truth" if name == truth else name, v) for name, v in columns.items()]
    return sorted(named, key=lambda item: item[0] != "Truth")
