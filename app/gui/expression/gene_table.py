"""The ranked table of genes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from algorithms.arrays import Ints
from app.formats.dataset import ExpressionDataset
from app.gui.panels.table_look import make_sortable_list
from app.gui.widgets import add_copy_action
from app.study.expression.results import GeneList

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DISPLAY, _TOOLTIP = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.ToolTipRole)
_MOST_COPIED = 5000


@dataclass(frozen=True, eq=False)
class _Column:
    """`order` has a sort key for each gene, least first. Only cells in view are made text."""

    title: str
    tip: str
    text: Callable[[int], str]
    order: NDArray[Any] | Sequence[str]
    width: int = 52


def _columns(genes: GeneList, dataset: ExpressionDataset) -> list[_Column]:
    def numbers(
        title: str, tip: str, values: NDArray[Any], form: str, order: NDArray[Any]
    ) -> _Column:
        return _Column(
            title, tip, lambda g: "" if np.isnan(values[g]) else format(values[g], form), order
        )

    ranks, search = np.argsort((genes.search or genes).ranked) + 1, genes.search
    ids, names = dataset.feature_ids, (*genes.class_names, "")
    columns = [
        _Column("#", "The rank", lambda gene: str(ranks[gene]), ranks, 36),
        _Column("Gene", "The id in the file", ids.__getitem__, ids, 92),
        numbers(
            genes.statistic_name,
            "Welch's statistic",
            genes.statistic,
            ".1f",
            -np.abs(genes.statistic),
        ),
        numbers("FDR", "The false discovery rate", genes.fdr, ".1g", genes.fdr),
        numbers("Change", genes.change_title.capitalize(), genes.change, ".2f", -genes.change),
        _Column(
            "Higher in",
            "The class with the highest mean",
            lambda g: names[genes.highest[g]],
            genes.highest,
            74,
        ),
        numbers(
            "Kept",
            "How often the t-test keeps it, when a fifth of the samples is left out",
            genes.frequency,
            ".0%",
            -genes.frequency,
        ),
    ]
    if search:
        stable = search.stable
        columns[2:2] = [
            numbers(
                "In sets",
                "The share of GA/kNN's kept sets that hold it",
                search.frequency,
                ".1%",
                ranks,
            ),
            _Column(
                "Stable",
                "In the top 100 of every repeat",
                lambda g: "yes" * bool(stable[g]),
                ~stable,
                50,
            ),
        ]
    if about := dataset.descriptions:
        columns.append(_Column("Description", "As in the file", about.__getitem__, about, 240))
    return columns


def _sorted(keys: NDArray[Any] | Sequence[str]) -> Ints:
    if isinstance(keys, np.ndarray):
        return np.argsort(keys, kind="stable")
    return np.array(sorted(range(len(keys)), key=keys.__getitem__))  # NumPy would pad every text.


class GeneModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: list[_Column] = []
        self.rows: Ints = np.zeros(0, np.int64)  # The gene in each row.
        self._shown: tuple[GeneList, ExpressionDataset] | None = None
        self._sort, self._filter = (0, False), ""

    def show_genes(self, genes: GeneList | None, dataset: ExpressionDataset, text: str) -> None:
        if genes is not (self._shown and self._shown[0]) or text != self._filter:
            self._shown, self._filter = (genes, dataset) if genes else None, text
            self._arrange()

    def forget(self) -> None:
        """Out of view nothing refreshes it, and it would keep the last data in memory."""
        self._shown = None
        self._arrange()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sort = (column, order == Qt.SortOrder.DescendingOrder)
        self._arrange()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if orientation == Qt.Orientation.Horizontal and role in (_DISPLAY, _TOOLTIP):
            return self.columns[section].title if role == _DISPLAY else self.columns[section].tip
        return None

    def data(self, index: _Index, role: int = _DISPLAY) -> object:
        if role == _DISPLAY:
            return self.columns[index.column()].text(int(self.rows[index.row()]))
        return None

    def _arrange(self) -> None:
        columns, rows = (_columns(*self._shown) if self._shown else []), self.rows[:0]
        if self._shown:
            place, descending = self._sort
            rows = _sorted(columns[place if place in range(len(columns)) else 0].order)
            rows = rows[::-1] if descending else rows
            if wanted := self._filter.strip().casefold():
                dataset, found = self._shown[1], np.zeros(len(rows), bool)
                for texts in filter(None, (dataset.feature_ids, dataset.descriptions)):
                    found |= [wanted in text.casefold() for text in texts]
                rows = rows[found[rows]]
        if len(rows) and (len(rows), len(columns)) == (len(self.rows), len(self.columns)):
            self.columns, self.rows = columns, rows  # In place, so the view keeps its position.
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(columns) - 1))
        else:
            self.beginResetModel()
            self.columns, self.rows = columns, rows
            self.endResetModel()


class GeneTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.genes = GeneModel(self)
        self.setModel(self.genes)
        self.setToolTip("Pick one or two rows to plot those genes. Click a heading to sort.")
        make_sortable_list(self)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # Classes often differ at the end.
        add_copy_action(self, self._cells)
        self.genes.modelReset.connect(self._size_columns)

    def picked(self, most: int) -> list[int]:
        """The genes of the first selected rows."""
        spans = self.selectionModel().selection()
        rows = (self.genes.rows[span.top() : span.bottom() + 1][:most] for span in spans)  # type: ignore[attr-defined]
        return [gene for genes in rows for gene in genes.tolist()][:most]

    def _size_columns(self) -> None:
        for place, shown in enumerate(self.genes.columns):
            self.setColumnWidth(place, shown.width * self.fontMetrics().height() // 15)

    def _cells(self) -> Iterator[list[str]]:
        """The selected rows, or else the first ones. Export has them all."""
        yield [shown.title for shown in self.genes.columns]
        for gene in self.picked(_MOST_COPIED) or self.genes.rows[:_MOST_COPIED].tolist():
            yield [shown.text(gene) for shown in self.genes.columns]
