"""Asking where an export goes, and writing it in the background."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMainWindow, QWidget

from algorithms.work import Progress
from app.gui.controller import Controller, Place
from app.gui.dialogs import FileDialogs
from app.gui.exporting import Export, Writer
from app.gui.jobs import Job
from app.gui.status import NOTICE_MS

_OUTDATED = "{} holds results that are out of date: the labels or settings have changed since."


class ExportActions:
    def __init__(self, window: QMainWindow, controller: Controller, dialogs: FileDialogs) -> None:
        self._window, self._controller, self._dialogs = window, controller, dialogs
        self._complain = controller.complaint(Place.RESULTS)

    def ask(self, export: Export) -> None:
        what = export.title.lower() + " (out of date)" * _is_outdated(export)
        self.ask_save(f"Export {what}", what, "csv", partial(self.export, export))

    def ask_save(
        self,
        title: str,
        what: str,
        suffix: str,
        then: Callable[[Path], object],
        parent: QWidget | None = None,
    ) -> None:
        name = f"{self._controller.study.dataset.name}_{what}.{suffix}".replace(" ", "_")
        self._dialogs.save(title, {suffix.upper(): [f".{suffix}"]}, name, then, parent)

    def export(self, export: Export, path: Path) -> None:
        if writer := export.writer():
            self.write(writer, path, _OUTDATED.format(path.name) * _is_outdated(export))
        else:
            self._complain(f"There is nothing under {export.title} to export yet.")

    def write(self, writer: Writer, path: Path, warning: str = "") -> None:
        def work(progress: Progress) -> Iterator[object]:
            yield writer(path, progress)

        job = Job(work, lambda _: self._written(path, warning), self._complain, must_finish=True)
        self._controller.jobs.submit(f"export {path}", job)

    def _written(self, path: Path, warning: str) -> None:
        self._controller.say(Place.RESULTS, warning)
        self._window.statusBar().showMessage(f"Wrote {path}", NOTICE_MS)


def _is_outdated(export: Export) -> bool:
    return any(task.is_outdated for task in export.tasks)
