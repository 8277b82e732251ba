"""Saving the study, and the question before unsaved work is dropped."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMainWindow, QMessageBox

from algorithms.work import Progress
from app.formats.provenance import anchored
from app.formats.replacing import STUDY_SUFFIX, is_study
from app.gui.controller import Controller
from app.gui.dialogs import FileDialogs, ask
from app.gui.document import Document
from app.gui.jobs import Job
from app.gui.notices import Notices, Offer
from app.gui.recent import remember
from app.gui.status import NOTICE_MS
from app.study.file.saving import save_study

STUDIES = {"Studies": [STUDY_SUFFIX]}

_TOPIC = "save"
_Button = QMessageBox.StandardButton
_Then = Callable[[], object]


class Saving:
    """`then` is called only once the file is safely written."""

    def __init__(
        self,
        window: QMainWindow,
        controller: Controller,
        document: Document,
        dialogs: FileDialogs,
        notices: Notices,
    ) -> None:
        self._window, self._controller, self._document = window, controller, document
        self._dialogs, self._notices = dialogs, notices

    def save(self, then: _Then = lambda: None) -> None:
        if self._document.path:
            self.save_to(self._document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: _Then = lambda: None) -> None:
        name = self._document.name + STUDY_SUFFIX
        self._dialogs.save("Save the study", STUDIES, name, partial(self._chosen, then))

    def save_to(self, path: Path, then: _Then = lambda: None) -> None:
        path, snapshot, serial = anchored(path), self._document.snapshot(), self._document.serial

        def work(_: Progress) -> Iterator[Path]:
            save_study(snapshot, path)
            yield path

        def saved(_: Path) -> None:
            remember(path)
            self._notices.clear(_TOPIC)
            self._window.statusBar().showMessage(f"Saved {path}", NOTICE_MS)
            if self._document.serial == serial:
                self._document.set_file(path, snapshot)
                self._document.saved.emit()
                then()

        job = Job(work, saved, self._fail, quiet=True, must_finish=True, interrupts=True)
        self._controller.jobs.submit(f"save {path}", job)

    def when_safe(self, then: _Then) -> None:
        """Go on once unsaved work has been saved, or knowingly given up."""
        if not self._document.is_unsaved:
            then()
            return
        save = partial(self.save, self.unless_edited(then))
        offers = {
            _Button.Save: Offer("&Save", "Save the labels, settings and results as a study", save),
            _Button.Discard: Offer("&Discard", "Go on, and lose the changes", then),
        }
        ask(self._window, "Unsaved work", f'Save your work on "{self._document.name}"?', offers)

    def unless_edited(self, then: Callable[..., object]) -> Callable[..., object]:
        """For the end of a wait, in which the user may do work that must be asked about too.

        A result that merely grows is no such work, or the question would never end.
        """
        controller = self._controller
        before = controller.study if controller.is_open else None

        def go_on(*arguments: object) -> None:
            if controller.is_open and controller.study is not before:
                self.when_safe(partial(then, *arguments))
            else:
                then(*arguments)

        return go_on

    def _chosen(self, then: _Then, path: Path) -> None:
        # A dialog takes the end of "panel.v2" for a suffix, and adds none.
        named = path if is_study(path) else path.with_name(path.name + STUDY_SUFFIX)
        if named == path or not named.exists():
            self.save_to(named, then)
            return
        replace = Offer("&Replace", "Overwrite that study", partial(self.save_to, named, then))
        ask(self._window, "Save the study", f"{named.name} exists.", {_Button.Save: replace})

    def _fail(self, problem: str) -> None:
        elsewhere = Offer("Save as…", "Try another name or folder", self.save_as)
        self._notices.tell(_TOPIC, f"The study was not saved. {problem}", elsewhere, error=True)
