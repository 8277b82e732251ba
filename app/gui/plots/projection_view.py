"""One plot with its title and its choice of axes."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QSpinBox, QStackedWidget, QWidget

from algorithms.arrays import Bools, Floats
from app.gui.plots.marks import CROWD, Marks
from app.gui.plots.scatter import Scatter
from app.gui.theme import Theme
from app.gui.widgets import Text, column, labelled, row
from app.study.results import Projection


class ProjectionView(QWidget):
    """Shows the projection's own choice of axes until the user picks others."""

    def __init__(self, theme: Theme, describe: Callable[[int], str]) -> None:
        super().__init__()
        self.scatter = Scatter(theme, describe)
        self.title = Text(kind="strong")
        self.caption = Text(kind="faint")
        self.axis_boxes = [self._axis_box(name) for name in ("horizontal", "vertical")]
        self.best = QCheckBox("Best")
        self.best.setToolTip("Follow the two axes that separate the known classes best")
        self.best.clicked.connect(self._redraw)
        self._placeholder = Text(kind="faint")
        self._placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._placeholder)
        self._pages.addWidget(self.scatter)
        self._shown: tuple[Projection, Marks] | None = None
        self._selection = np.zeros(0, bool)
        self._view: tuple[str, int, int, int] | None = None
        self.last_axes: Floats | None = None  # Of enough samples to tell their signs.

        x, y = self.axis_boxes
        header = row(self.title, self.best, labelled("x", x), x, labelled("y", y), y)
        header.setStretch(0, 1)
        heading = column(header, self.caption)
        heading.setContentsMargins(10, 6, 10, 0)
        heading.setSpacing(0)
        layout = column(heading, self._pages)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def reset(self) -> None:
        """Forget the last data set."""
        self._shown = self._view = self.last_axes = None
        self.best.setChecked(True)

    def show_text(self, text: str) -> None:
        self._shown = None
        self._placeholder.setText(text)
        self._pages.setCurrentWidget(self._placeholder)

    def show_projection(self, projection: Projection, marks: Marks, selection: Bools) -> None:
        self._shown, self._selection = (projection, marks), selection
        self.title.setText(projection.title)
        self.scatter.setAccessibleName(projection.title)
        self._pages.setCurrentWidget(self.scatter)
        self._redraw()

    def show_selection(self, selection: Bools) -> None:
        self._selection = selection
        if self._shown:
            self.scatter.ring(selection)

    def _axis_box(self, name: str) -> QSpinBox:
        box = QSpinBox(minimum=1)
        box.setKeyboardTracking(False)
        box.setToolTip(f"The axis to show as the {name} one")
        box.valueChanged.connect(self._choose_by_hand)
        return box

    def _choose_by_hand(self) -> None:
        self.best.setChecked(False)
        self._redraw()

    def _redraw(self) -> None:
        if self._shown is None:
            return
        projection, marks = self._shown
        for box, best in zip(self.axis_boxes, projection.view, strict=True):
            with QSignalBlocker(box):
                box.setMaximum(projection.axes.shape[1])
                if self.best.isChecked():
                    box.setValue(best + 1)
        x, y = (box.value() - 1 for box in self.axis_boxes)
        # An axis with a title of its own, such as a gene, has a direction that means something.
        axes = projection.axes
        signs = np.ones(axes.shape[1]) if projection.axis_titles else self._signs(axes)
        points = np.array([axes[:, x] * signs[x], axes[:, y] * signs[y]]).T
        self.scatter.draw(points, marks)
        self.scatter.ring(self._selection)
        self.scatter.name_axes(projection.axis_title(x), projection.axis_title(y))
        # A zoom means nothing on other axes, nor after a refit on other samples.
        view = (projection.axis_name, x, y, int(np.isfinite(points[:, 0]).sum()))
        if self._view != view:
            self._view = view
            self.scatter.frame()
        # Left to the paint, a change of range would ask for a second one.
        self.scatter.getViewBox().prepareForPaint()

    def _signs(self, axes: Floats) -> Floats:
        """An axis's sign is arbitrary, so keep the one that agrees with the last picture."""
        signs, some = np.ones(axes.shape[1]), axes[:: 1 + len(axes) // CROWD]
        if self.last_axes is not None:
            shared = min(axes.shape[1], self.last_axes.shape[1])
            agreement = np.nansum(some[:, :shared] * self.last_axes[:, :shared], axis=0)
            signs[:shared] = np.where(agreement < 0, -1, 1)
        self.last_axes = some * signs
        return signs
