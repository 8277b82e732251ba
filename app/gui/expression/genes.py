"""The Genes page: the ranked table, beside one of four views of it."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import zip_longest

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar

from app.formats.dataset import ExpressionDataset
from app.gui.controller import Controller
from app.gui.expression.gene_plots import HeatMap, Volcano
from app.gui.expression.gene_table import GeneTable
from app.gui.panels.error_tables import Table
from app.gui.panels.page import Page
from app.gui.plots.samples import describe_sample, present_marks, select_samples
from app.gui.plots.scatter import Scatter
from app.gui.tasks import Tasks
from app.gui.theme import Theme
from app.gui.widgets import button, column, row
from app.study.expression import live
from app.study.expression.results import GeneList

_MOST_COMPARED = 500


class GenesPage(Page):
    def __init__(
        self, controller: Controller, tasks: Tasks, theme: Theme, filter_text: Callable[[], str]
    ) -> None:
        super().__init__(controller, tasks, theme)
        self._filter_text = filter_text
        self.table = GeneTable()
        self.heat_map, self.volcano = HeatMap(theme), Volcano(theme)
        self.pair = Scatter(theme, partial(describe_sample, controller))
        self.pair.setAccessibleName("Two genes")
        self.overlap = Table("The top genes of the two selectors", sortable=False)
        self.overlap.verticalHeader().hide()
        self.views, self._stack = QTabBar(drawBase=False, expanding=False), QStackedWidget()
        self.views.setAccessibleName("View of the genes")
        self._drawers = (self._show_heat, self._show_volcano, self._show_pair, self._show_overlap)
        for title, view, tip in (
            ("Heat map", self.heat_map, "The table's first genes, in the known samples"),
            ("Volcano", self.volcano, "Each gene's change against its p-value"),
            ("Two genes", self.pair, "The samples, by the two picked genes"),
            ("Overlap", self.overlap, "The t-test's list against GA/kNN's"),
        ):
            self.views.setTabToolTip(self.views.addTab(title), tip)
            self._stack.addWidget(view)
        self.search = button(
            "Run GA/kNN",
            "Rank the genes by a genetic search. It takes minutes, and Cancel keeps what it has.",
            lambda: tasks.search.start(partial(live.gene_list, True)),
        )
        layout = row(column(row(self.search, None), self.table), column(self.views, self._stack))
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)

        self.views.currentChanged.connect(self._stack.setCurrentIndex)
        self.pair.picked.connect(partial(select_samples, controller))
        self.volcano.clicked.connect(self._pick)
        for signal in (
            self.views.currentChanged,
            self.table.selectionModel().selectionChanged,
            self.table.horizontalHeader().sortIndicatorChanged,
            controller.selection_changed,
            controller.picture_changed,
        ):
            signal.connect(self.changed, Qt.ConnectionType.QueuedConnection)
        self.follow(tasks.genes, tasks.search)
        controller.opened.connect(self.table.genes.forget)

    @property
    def _dataset(self) -> ExpressionDataset:
        dataset = self.controller.study.dataset
        assert isinstance(dataset, ExpressionDataset)
        return dataset

    def resizeEvent(self, event: object) -> None:
        self.changed.emit()  # The heat map shows as many genes as fit.

    def refresh(self) -> Iterator[str]:
        study, task, search = self.controller.study, self.tasks.genes, self.tasks.search
        task.ensure((study.labels, study.recipe.gene_list_key), partial(live.gene_list, False))
        genes = self.tasks.gene_list
        self.table.genes.show_genes(genes, self._dataset, self._filter_text())
        self._stack.setVisible(genes is not None)
        # A second search would only find the same again, and a cancel would then lose the first.
        is_done = bool(genes and genes.search and genes.search.finished)
        self.search.setEnabled(not is_done and (not search.running or search.is_outdated))
        if genes is None:
            yield task.why_missing("Testing genes…")
            return
        yield genes.search.summary if genes.search else genes.summary
        if search.is_outdated:
            yield "GA/kNN's ranking is for other labels or settings, and Undo brings it back."
        yield search.problem
        yield self._drawers[self.views.currentIndex()](genes)

    def _pick(self, gene: int) -> None:
        for place in np.flatnonzero(self.table.genes.rows == gene).tolist():
            self.table.selectRow(place)

    def _show_heat(self, genes: GeneList) -> str:
        shown = self.table.genes.rows[: self.heat_map.rows_that_fit]
        self.heat_map.show_genes(genes, shown, self._dataset)
        return f"Red is high. {self.heat_map.note}"

    def _show_volcano(self, genes: GeneList) -> str:
        self.volcano.show_genes(genes, self.table.picked(100), self._dataset)
        return f"{self.volcano.note} Click one to find it in the table."

    def _show_pair(self, genes: GeneList) -> str:
        best = (genes.search or genes).ranked[:2].tolist()
        pair = (list(dict.fromkeys(self.table.picked(2) + best)) * 2)[:2]
        points = genes.values[:, pair]
        fitted = self.controller.reference.filtering.fitted if self.controller.reference else True
        points[np.isnan(points).any(axis=1) | ~np.asarray(fitted)] = np.nan
        self.pair.draw(points, present_marks(self.controller, self.theme)[1])
        self.pair.ring(self.controller.study.selection)
        self.pair.name_axes(*(self._dataset.feature_ids[gene] for gene in pair))
        self.pair.frame()
        return "Pick genes in the table, the second with Ctrl."

    def _show_overlap(self, genes: GeneList) -> str:
        self.overlap.clear()
        if genes.search is None:
            return "Press Run GA/kNN, for a second list to compare."
        count = min(
            self.controller.study.recipe.settings["genes"], len(genes.ranked), _MOST_COMPARED
        )
        one, other = genes.ranked[:count], genes.search.ranked[:count]
        shared = np.isin(one, other)
        lists = {
            "t-test only": one[~shared],
            "Both": one[shared],
            "GA/kNN only": other[~np.isin(other, one)],
        }
        names = ([self._dataset.feature_ids[gene] for gene in part] for part in lists.values())
        self.overlap.setData([list(cells) for cells in zip_longest(*names, fillvalue="")])
        self.overlap.setHorizontalHeaderLabels([f"{t} ({len(part)})" for t, part in lists.items()])
        self.overlap.resizeColumnsToContents()
        chance = count**2 / len(genes.ranked)
        return f"The top {count} share {shared.sum()} genes, where chance would give {chance:.1f}."
