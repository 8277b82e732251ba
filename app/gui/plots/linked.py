"""The two plots, which share one selection and one set of marks."""

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame

from algorithms.arrays import UNKNOWN, Bools
from app.gui.controller import Controller
from app.gui.plots.legend import Legend
from app.gui.plots.marks import group_styles, marks_for
from app.gui.plots.projection_view import ProjectionView
from app.gui.theme import Theme
from app.gui.widgets import Text, as_tooltip, column, row
from app.study.colouring import Groups, groups_for
from app.study.labels import Origin

_Keys = Qt.KeyboardModifier
_MOST_COLUMNS_IN_TOOLTIP = 6
_ENTRIES_IN_A_ROW = 6


class LinkedPlots(QFrame):
    """`fixed` is kernel PCA, which labels do not move. `live` is the chosen method."""

    def __init__(self, controller: Controller, theme: Theme) -> None:
        super().__init__()
        self.setProperty("kind", "canvas")
        self._controller, self._theme = controller, theme
        self.fixed = ProjectionView(theme, self._describe)
        self.live = ProjectionView(theme, self._describe)
        self.views = (self.fixed, self.live)
        self.fixed.best.hide()
        self.fixed.scatter.crosses.hide()
        self.fixed.caption.setText("Labels do not move it: lasso here.")
        self.legend = Legend()
        self._key = Text(kind="faint", wrap=False)
        self._groups = Groups((), np.zeros(0, np.int64))

        plots = row(*self.views)
        footer = row(self.legend, self._key)
        footer.setContentsMargins(10, 0, 10, 2)
        layout = column(plots, footer)
        for stretching, index in ((plots, 0), (plots, 1), (layout, 0)):
            stretching.setStretch(index, 1)
        self.setLayout(layout)

        for view in self.views:
            view.scatter.picked.connect(self._select)
            controller.opened.connect(view.reset)
        self.legend.clicked.connect(self._select_group)
        self.legend.activated.connect(self._select_group)
        controller.picture_changed.connect(self._draw)
        controller.selection_changed.connect(self._draw_selection)
        theme.changed.connect(self._draw)

    def set_lassoing(self, lassoing: bool) -> None:
        for view in self.views:
            view.scatter.set_lassoing(lassoing)

    def frame(self, samples: Bools | None = None) -> None:
        for view in self.views:
            view.scatter.frame(samples)

    def _draw(self) -> None:
        controller = self._controller
        if not controller.is_open:
            return
        study, current = controller.study, controller.current
        self._groups = groups_for(study, current.calls if current else None)
        wrong = np.zeros(study.dataset.n_samples, bool)
        if current and current.scorings:
            wrong = current.scorings[0].wrong
        outside = current.calls.outside if current and current.calls else np.zeros_like(wrong)
        marks = marks_for(study, self._groups, wrong, outside, self._theme)

        titles = ("Kernel PCA", study.recipe.method.title)
        results = (controller.reference, controller.outcome)
        for view, title, result in zip(self.views, titles, results, strict=True):
            if result and result.projection:
                if view.last_axes is None:
                    view.last_axes = self.fixed.last_axes  # Both plots start the same way up.
                view.show_projection(result.projection, marks, study.selection)
            else:
                view.title.setText(title)
                problem = current.problem if current else ""
                view.show_text(controller.halted or problem or "Computing…")
        self.live.caption.setText(self._caption())

        styles = group_styles(study.look, self._groups)
        self.legend.show_entries(list(zip(self._groups.names, styles, strict=True)))
        key = ["● known", "○ unlabelled"] * bool(study.labels.known.any())
        key += ["· outside"] * bool(outside.any())
        key += ["× misassigned"] * bool(wrong.any())
        self._key.setText(("\n" if len(styles) > _ENTRIES_IN_A_ROW else "   ").join(key))

    def _caption(self) -> str:
        current, study = self._controller.current, self._controller.study
        if current is None:
            return "" if self._controller.halted else "Refitting…"
        if current.projection is None:
            return ""
        if current.projection.steered:
            return "Known classes always separate: judge by open marks."
        waiting = study.recipe.method.uses_labels and not study.labels.known.any()
        return "Moves as you add labels." if waiting else "Labels do not move it."

    def _draw_selection(self) -> None:
        for view in self.views:
            view.show_selection(self._controller.study.selection)

    def _select_group(self, entry: QModelIndex) -> None:
        self._select(self._groups.codes == entry.row(), QGuiApplication.keyboardModifiers())

    def _select(self, samples: Bools, keys: _Keys) -> None:
        study = self._controller.study
        # Many Linux desktops take Alt+drag for themselves, so Ctrl removes too.
        if keys & (_Keys.AltModifier | _Keys.ControlModifier):
            samples = study.selection & ~samples
        elif keys & _Keys.ShiftModifier:
            samples = study.selection | samples
        if (samples != study.selection).any():
            self._controller.edit("Select", study.selecting(samples, Origin.DRAWN))

    def _describe(self, sample: int) -> str:
        study, current = self._controller.study, self._controller.current
        lines = [study.dataset.sample_ids[sample]]
        if study.labels.known[sample]:
            lines.append(f"Known: {study.labels.column[sample]}")
        if current and current.calls and current.calls.best[sample] != UNKNOWN:
            far = ", but far from every class" * bool(current.calls.outside[sample])
            lines.append(f"Call: {current.calls.names[current.calls.best[sample]]}{far}")
        columns = sorted(study.columns.items(), key=lambda item: item[0] != study.truth_name)
        for name, values in columns[:_MOST_COLUMNS_IN_TOOLTIP]:
            lines += [f"{name}: {values[sample]}"] * bool(values[sample])
        return as_tooltip(*lines)
