"""What the pages of the Results panel that are made on demand have in common."""

from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from app.gui.controller import Controller
from app.gui.tasks import Task, Tasks
from app.gui.theme import Theme


class Page(QWidget):
    """It emits `changed` when it wants to be refreshed, which happens only while it is in view."""

    changed = Signal()

    def __init__(self, controller: Controller, tasks: Tasks, theme: Theme) -> None:
        super().__init__()
        self.controller, self.tasks, self.theme = controller, tasks, theme
        self._followed: tuple[Task[Any], ...] = ()

    def refresh(self) -> Iterator[str]:
        """Show the latest results, and yield what a reader must know about them."""
        raise NotImplementedError

    def follow(self, *tasks: Task[Any]) -> None:
        self._followed = tasks
        for task in tasks:
            task.changed.connect(self.changed)

    def showEvent(self, event: QShowEvent) -> None:
        """Coming back to a page takes up its work that was cancelled."""
        for task in self._followed:
            task.allow_retry()
