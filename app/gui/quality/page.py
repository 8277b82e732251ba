"""The Quality page: the filters, the relatives, the loadings and Fst."""

from collections.abc import Callable, Iterator
from typing import Any

from PySide6.QtWidgets import QRadioButton, QSizePolicy, QStackedWidget

from app.gui.accessible import name_controls
from app.gui.controller import Controller
from app.gui.panels.page import Page
from app.gui.quality.filters import FiltersView
from app.gui.quality.fst import FstView
from app.gui.quality.loadings import LoadingsView
from app.gui.quality.relatives import RelativesView
from app.gui.quality.view import View
from app.gui.tasks import Tasks
from app.gui.theme import Theme
from app.gui.widgets import column, row

_VIEWS: dict[str, tuple[Callable[[Controller, Tasks, Theme], View[Any]], str]] = {
    "Filters": (FiltersView, "Histograms of what the filters act on, and what each one takes"),
    "Relatives": (RelativesView, "Duplicates, and relatives up to the third degree"),
    "Loadings": (LoadingsView, "Which markers drive an axis"),
    "Fst": (FstView, "How far apart the classes are"),
}


class QualityPage(Page):
    def __init__(self, controller: Controller, tasks: Tasks, theme: Theme) -> None:
        super().__init__(controller, tasks, theme)
        self.choices = {title: QRadioButton(title) for title in _VIEWS}
        self.views: dict[str, View[Any]] = {}
        self._stack = QStackedWidget()
        # Else its needs would hold the panel open under the other pages too.
        self._stack.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setLayout(column(row(*self.choices.values(), None), self._stack))
        self.choices["Filters"].setChecked(True)
        for title, choice in self.choices.items():
            choice.setToolTip(_VIEWS[title][1])
            choice.toggled.connect(lambda: self.changed.emit())
        controller.study_changed.connect(self.changed)

    def refresh(self) -> Iterator[str]:
        title = next(title for title, choice in self.choices.items() if choice.isChecked())
        if title not in self.views:
            view = self.views[title] = _VIEWS[title][0](self.controller, self.tasks, self.theme)
            view.changed.connect(self.changed)
            self._stack.addWidget(view)
            name_controls(view)
        self._stack.setCurrentWidget(self.views[title])
        return self.views[title].refresh()
