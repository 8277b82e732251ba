"""The two plots, which share one selection and one set of marks."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame

from algorithms.arrays import UNKNOWN, Bools
from app.formats.dataset import Kind
from app.gui.controller import Controller
from app.gui.guide import Guide
from app.gui.jobs import Job
from app.gui.plots import raster
from app.gui.plots.legend import Legend
from app.gui.plots.projection_view import ProjectionView
from app.gui.plots.samples import describe_sample, present_marks, select_samples
from app.gui.theme import Theme
from app.gui.widgets import Text, column, row
from app.study.colouring import Groups

_ENTRIES_IN_A_ROW = 6


class LinkedPlots(QFrame):
    """`fixed` is (kernel) PCA, which labels do not move. `live` is the chosen method."""

    def __init__(self, controller: Controller, theme: Theme) -> None:
        super().__init__()
        self.setProperty("kind", "canvas")
        self._controller, self._theme = controller, theme
        self.fixed = ProjectionView(theme, partial(describe_sample, controller))
        self.live = ProjectionView(theme, partial(describe_sample, controller))
        self.views = (self.fixed, self.live)
        self.fixed.best.hide()
        self.fixed.scatter.crosses.hide()
        self.fixed.caption.setText("Labels do not move it: lasso here.")
        self.legend = Legend()
        self._key = Text(kind="faint", wrap=False)
        self._groups = Groups((), np.zeros(0, np.int64))
        self._listed: list[int] = []  # The group of each entry in the legend.
        self._can_paint = False

        self.guide = Guide(controller)

        plots = row(*self.views)
        footer = row(self.legend, self._key)
        footer.setContentsMargins(10, 0, 10, 2)
        layout = column(self.guide, plots, footer)
        layout.setSpacing(2)
        for stretching, index in ((plots, 0), (plots, 1), (layout, 1)):
            stretching.setStretch(index, 1)
        self.setLayout(layout)

        for view in self.views:
            view.scatter.picked.connect(partial(select_samples, controller))
            controller.opened.connect(view.reset)
        self.legend.clicked.connect(self._select_group)
        self.legend.activated.connect(self._select_group)
        controller.opened.connect(self._prepare_painting)
        controller.picture_changed.connect(self._draw)
        controller.selection_changed.connect(self._draw_selection)
        theme.changed.connect(self._draw)

    def set_lassoing(self, lassoing: bool) -> None:
        for view in self.views:
            view.scatter.set_lassoing(lassoing)

    def frame(self, samples: Bools | None = None) -> None:
        for view in self.views:
            if view.scatter.isVisible():  # Otherwise its points may be those of other data.
                view.scatter.frame(samples)

    def _prepare_painting(self) -> None:
        def begin(_: None) -> None:
            self._can_paint = True
            self._draw()

        if not self._can_paint:
            self._controller.jobs.submit("painting", Job(raster.load, begin, quiet=True))

    def _draw(self) -> None:
        controller = self._controller
        if not controller.is_open:
            return
        study, current = controller.study, controller.current
        self._groups, marks = present_marks(controller, self._theme)
        titles = ("Overview", study.recipe.method.title)
        results = (controller.reference, controller.outcome)
        for view, title, result in zip(self.views, titles, results, strict=True):
            view.scatter.neighbours = controller.neighbours
            if result and result.projection and self._can_paint:
                if view.last_axes is None:
                    view.last_axes = self.fixed.last_axes  # Both plots start the same way up.
                view.show_projection(result.projection, marks, study.selection)
            else:
                view.title.setText(title)
                problem = current.problem if current else ""
                view.show_text(controller.halted or problem or "Computing…")
        self.live.caption.setText(self._caption())
        self.live.best.setVisible(study.dataset.kind == Kind.GENOTYPES)

        self._listed = self._groups_in_view()
        self.legend.show_entries([marks.entries[group] for group in self._listed])
        key = marks.key
        step = 2 if len(marks.entries) > _ENTRIES_IN_A_ROW else 3
        lines = ("   ".join(key[start : start + step]) for start in range(0, len(key), step))
        self._key.setText("\n".join(lines))

    def _groups_in_view(self) -> list[int]:
        """All but those whose members are all excluded."""
        reference, codes = self._controller.reference, self._groups.codes
        everyone = np.bincount(codes - UNKNOWN, minlength=len(self._groups.names) + 1)
        gone = np.zeros(len(everyone), bool)
        if reference:
            placed = reference.filtering.fitted | reference.filtering.projected
            excluded = np.bincount(codes[~placed] - UNKNOWN, minlength=len(everyone))
            gone = (excluded == everyone) & (everyone > 0)
        return np.flatnonzero(~gone[1:]).tolist()

    def _caption(self) -> str:
        current, study = self._controller.current, self._controller.study
        if current is None:
            return "" if self._controller.halted else "Refitting…"
        if current.projection is None:
            return ""
        if current.pending:
            return "The calls are on their way…"
        if study.recipe.method_name in study.recipe.catalogue.auto_plots:
            return "No sample is placed by its own label."
        if current.projection.steered:
            return "Known classes always separate: judge by open marks."
        if (
            current.calls
            and study.dataset.kind == Kind.EXPRESSION
            and study.recipe.method.uses_labels
        ):
            return study.recipe.method.help
        waiting = study.recipe.method.uses_labels and not current.calls
        return "Moves as you add labels." if waiting else "Labels do not move it."

    def _draw_selection(self) -> None:
        for view in self.views:
            view.show_selection(self._controller.study.selection)

    def _select_group(self, entry: QModelIndex) -> None:
        select_samples(
            self._controller,
            self._groups.codes == self._listed[entry.row()],
            QGuiApplication.keyboardModifiers(),
        )
