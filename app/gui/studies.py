"""Opening a study, or recovering one, with the questions about moved and changed data."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMessageBox

from algorithms.work import Progress
from app.formats.provenance import anchored
from app.gui.autosave import Copy, orphans
from app.gui.controller import Place
from app.gui.dialogs import ask
from app.gui.notices import Offer
from app.gui.recent import remember
from app.gui.view_state import show_view
from app.study.file.loading import Loaded, load_study
from app.study.file.places import AS_SAVED, Moved, Whereabouts

if TYPE_CHECKING:
    from app.gui.window import MainWindow

_TOPIC = "recovery"
_Button = QMessageBox.StandardButton


class Studies:
    def __init__(self, window: MainWindow) -> None:
        self._window, self._controller = window, window.controller

    def open(self, path: Path) -> None:
        # Asked first, since saving may change the very file that is to be opened.
        self._window.saving.when_safe(partial(self._load, path, None, AS_SAVED))

    def recover(self, copy: Copy) -> None:
        self._window.saving.when_safe(partial(self._load, copy.path, copy, AS_SAVED))

    def offer_recovery(self) -> None:
        """Of the newest work that a crash left. It stays on offer until recovered or discarded."""
        notices = self._window.notices
        notices.clear(_TOPIC)
        if copies := orphans():
            more = f" File > Recover lists {len(copies) - 1} more." * (len(copies) > 1)
            notices.tell(
                _TOPIC,
                f"Stratiscope closed with unsaved work: {copies[0].title}.{more}",
                Offer("Recover", "Open that work as it was", partial(self.recover, copies[0])),
                Offer("Discard…", "Delete that work", partial(self._ask_discard, copies[0])),
            )

    def _ask_discard(self, copy: Copy) -> None:
        def discard() -> None:
            if copy.is_free():  # Another window may have recovered it since.
                copy.remove()
            self.offer_recovery()

        offers = {_Button.Discard: Offer("&Discard", "It cannot be brought back", discard)}
        ask(self._window, "Unsaved work", f"Delete the unsaved work on {copy.title}?", offers)

    def _load(self, path: Path, copy: Copy | None, whereabouts: Whereabouts) -> None:
        adopt = self._window.saving.unless_edited(
            partial(self._adopt, path=path, copy=copy, moved=whereabouts is not AS_SAVED)
        )

        def work(progress: Progress) -> Iterator[Loaded | Moved]:
            try:
                yield load_study(path, whereabouts, progress)
            except Moved as moved:
                yield moved

        def take(outcome: Loaded | Moved) -> None:
            if isinstance(outcome, Moved):
                found = partial(whereabouts.with_file, outcome.was)
                self._ask_where(outcome, lambda now: self._load(path, copy, found(now)))
            elif outcome.change:
                self._ask_about_change(outcome.change, partial(adopt, outcome))
            else:
                adopt(outcome)

        self._window.files.reader.run(work, take)

    def _ask_where(self, moved: Moved, then: Callable[[Path], object]) -> None:
        kinds = {"The same kind": [Path(moved.name).suffix]}
        locate = partial(self._window.dialogs.open_one, f"Find {moved.name}", kinds, then)
        text = f"The study's data, {moved.name}, is no longer at\n{moved.was}"
        offers = {_Button.Open: Offer("&Find it…", "Show where the file is now", locate)}
        ask(self._window, "The data has moved", text, offers)

    def _ask_about_change(self, change: str, then: Callable[[], object]) -> None:
        text = (
            f"{change}\n\nIt can be opened as a new study, with the labels matched by id, and "
            "without the saved results. The study's file stays as it is."
        )
        offers = {_Button.Open: Offer("&Open as new", "Use the data as it is now", then)}
        ask(self._window, "The data has changed", text, offers)

    def _adopt(self, loaded: Loaded, path: Path, copy: Copy | None, moved: bool) -> None:
        window, snapshot = self._window, loaded.snapshot
        file = snapshot.belongs_to if copy else anchored(path)
        notes = [loaded.change, *snapshot.study.dataset.notes]
        if copy and file and copy.is_older_than(file):  # Save must not overwrite the later work.
            notes.insert(0, f"{file.name} was saved after this work, which is now a new study.")
            file = None
        window.files.forget_table()
        self._controller.adopt(snapshot.study, loaded.analysis)
        if loaded.change:
            window.document.set_file(None, None)
        else:
            window.tasks.restore(snapshot.results)
            window.document.set_file(file, None if copy or moved else window.document.snapshot())
        show_view(window, snapshot.view)
        self._controller.say(Place.DATASET, " ".join(filter(None, notes)))
        if copy is None:
            remember(path)
            window.dialogs.folder = anchored(path).parent
            return
        window.notices.clear(_TOPIC)
        if not loaded.change:  # Otherwise it holds more than could be opened.
            window.autosave.inherit(copy)
