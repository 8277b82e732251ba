"""Holds the open study and its undo history. Every change to it goes through here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from algorithms.errors import InputError
from app.gui.refits import Place, Refits, same_fit
from app.study.analysis import Analysis
from app.study.colouring import styled
from app.study.study import Study

__all__ = ["Controller", "Place"]

_UNDO_STEPS = 500


class _Edit(QUndoCommand):
    def __init__(self, controller: Controller, text: str, after: tuple[Study, Analysis]) -> None:
        super().__init__(text)
        self._controller, self._after = controller, after
        self._before = controller.study, controller.analysis

    def redo(self) -> None:
        self._controller.show_study(*self._after)

    def undo(self) -> None:
        self._controller.show_study(*self._before)


class Controller(Refits):
    """Views read from here, listen to the signals, and change the study through `edit`."""

    replaced = Signal()  # By another study. `opened` follows.
    opened = Signal()  # The data is other than it was.
    imported = Signal(object)  # The last edit came from a file. Gives the study before it.
    study_changed = Signal()
    selection_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self, undoLimit=_UNDO_STEPS)

    def adopt(self, study: Study, analysis: Analysis) -> None:
        """Replace the open study."""
        self.history.clear()
        self._open = styled(study), analysis
        self.replaced.emit()
        self._show_other_data()

    def edit(self, text: str, study: Study, *, from_file: bool = False) -> None:
        """One undo step. What comes `from_file` can be had again, so it alone needs no saving."""
        before = self.study
        self.edit_data(text, study, self.analysis)
        if from_file:
            self.imported.emit(before)

    def edit_data(self, text: str, study: Study, analysis: Analysis) -> None:
        """One undo step that may change the data too, and so its analysis."""
        self.history.push(_Edit(self, text, (styled(study), analysis)))

    def attempt(self, text: str, change: Callable[[], Study], *, from_file: bool = False) -> None:
        """An edit of the labels that may be refused."""
        try:
            self.edit(text, change(), from_file=from_file)
        except InputError as error:
            self.say(Place.LABELING, str(error), error=True)
            self.study_changed.emit()

    def change(self, text: str, **fields: object) -> None:
        self.edit(text, replace(self.study, **fields))  # type: ignore[arg-type]

    def show_study(self, study: Study, analysis: Analysis) -> None:
        before, self._open = self.study, (study, analysis)
        if study.dataset is not before.dataset:
            self._show_other_data()
            return
        refits = not same_fit(before, study)
        self.study_changed.emit()
        if study.selection is not before.selection:
            self.selection_changed.emit()
        if refits:
            self.refit()
        elif study.look != before.look or study.columns is not before.columns:
            self.picture_changed.emit()

    def _show_other_data(self) -> None:
        self._forget_results()
        for place in Place:
            self.say(place)
        self.opened.emit()
        self.study_changed.emit()
        self.selection_changed.emit()
        self.refit()  # Not sooner: its threads would make that work take twice as long.
        self._announce()
