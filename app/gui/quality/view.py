"""What the views of the Quality page have in common."""

from collections.abc import Iterator
from typing import Generic, TypeVar

from app.gui.controller import Controller
from app.gui.panels.page import Page
from app.gui.tasks import Task, Tasks
from app.gui.theme import Theme
from app.study.results import Filtering

Result = TypeVar("Result")


class View(Page, Generic[Result]):
    """Shows one task's result, and runs the task while it is in view."""

    def __init__(
        self, controller: Controller, tasks: Tasks, theme: Theme, task: Task[Result]
    ) -> None:
        super().__init__(controller, tasks, theme)
        self.task = task
        self._drawn_for: object = None
        self.follow(task)

    def ask(self, filtering: Filtering) -> None:
        raise NotImplementedError

    def draw(self, result: Result | None) -> None:
        raise NotImplementedError

    def notes(self, result: Result) -> tuple[str, ...]:
        raise NotImplementedError

    def refresh(self) -> Iterator[str]:
        reference, task = self.controller.settled, self.task
        if reference:
            self.ask(reference.filtering)
        result = task.result if reference else None
        if (drawn_for := (result, self.theme.colour("base"))) != self._drawn_for:
            self._drawn_for = drawn_for
            self.draw(result)
        if result:
            yield from self.notes(result)
        elif reference:
            yield task.why_missing("Computing…")
        else:
            yield self.controller.halted or "Computing…"
