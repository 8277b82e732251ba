"""The commands that open files: what each file is, and where it goes. None of them blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow

from algorithms.work import Progress
from app.formats.dataset import Kind
from app.formats.dropped import sort_dropped
from app.formats.genotype_readers import GENOTYPE_SUFFIXES
from app.formats.preview import Corner, corners
from app.formats.provenance import anchored
from app.formats.reading import AS_FOUND, ReadOptions
from app.formats.replacing import STUDY_SUFFIX, is_study
from app.formats.tables.formats import TABLE_SUFFIXES, is_plain_table
from app.formats.wording import some_of
from app.formats.workbook import WORKBOOK_SUFFIXES
from app.gui.controller import Controller, Place
from app.gui.dialogs import FileDialogs
from app.gui.import_preview import (
    Answers,
    all_choices,
    answered,
)
from app.gui.reader import Reader
from app.gui.recent import remember
from app.gui.saving import STUDIES, Saving
from app.gui.sheets import Sheets
from app.study.analysis import Analysis
from app.study.opening import open_study, own_classes
from app.study.study import Study

_DATA = {
    "Tables and expression": [*TABLE_SUFFIXES, ".gz"],
    "Genotype formats": list(GENOTYPE_SUFFIXES),
}
_ANY_DATA = list(dict.fromkeys(chain(*_DATA.values())))
_SHEETS = [".csv", ".tsv", ".txt", ".pop", ".popmap", ".cls", ".Q", *WORKBOOK_SUFFIXES]


class FileActions(QObject):
    query_chosen = Signal(Path)
    study_chosen = Signal(Path)

    def __init__(
        self, window: QMainWindow, controller: Controller, dialogs: FileDialogs, saving: Saving
    ) -> None:
        super().__init__(window)
        self._controller, self._dialogs, self._saving = controller, dialogs, saving
        self.reader = Reader(window, controller, "open", Place.DATASET)
        self._sheets = Sheets(window, controller)
        self._last_tried: tuple[Sequence[Path], ReadOptions] | None = None

    def forget_table(self) -> None:
        """A study has been opened, whose data must be read as it was."""
        self._last_tried = None

    def ask_data(self) -> None:
        kinds = {"Data and studies": [STUDY_SUFFIX, *_ANY_DATA], **STUDIES, **_DATA}
        self._dialogs.open_several("Open data or a study", kinds, self._open_chosen)

    def ask_query(self) -> None:
        kinds = {"All data": _ANY_DATA, **_DATA}
        self._dialogs.open_one("Open a second cohort", kinds, self.query_chosen.emit)

    def ask_sheet(self) -> None:
        kinds = {"Sample sheets": _SHEETS}
        self._dialogs.open_one("Import a sample sheet", kinds, self.import_sheet)

    def ask_reading(self) -> None:
        """Preview the table that was last opened, or refused, and read it with other choices."""
        if self._last_tried is None:
            self.reader.complain("Open a table first.")
            return
        paths, options = self._last_tried

        def look(progress: Progress) -> Iterator[dict[str, Corner]]:
            yield corners(paths[0], progress) if is_plain_table(paths[0], progress) else {}

        def show(shown: dict[str, Corner]) -> None:
            if not shown:
                self._controller.say(
                    Place.DATASET, f"The format of {paths[0].name} leaves nothing to choose."
                )
                return
            choices = all_choices(list(shown), options)
            question = f"How should {paths[0].name} be read?"
            if self._open_table():
                question += f" As found: {self._controller.study.dataset.notes[0]}"
            self.reader.ask(question, shown, choices, reopen)

        def reopen(answers: Answers) -> None:
            self.open_data(paths, options.labels, None, answered(options, answers))

        self.reader.run(look, show)

    def open_dropped(
        self,
        paths: Sequence[Path],
        *,
        as_data: bool = False,
        column: str | None = None,
        options: ReadOptions = AS_FOUND,
    ) -> None:
        """Data, sheets, or both. With `as_data`, no file is taken as a sheet for the open data."""
        if any(map(is_study, paths)):
            self.open_data(paths)
            return
        is_open = self._controller.is_open and not as_data
        dataset = self._controller.study.dataset if is_open else None

        def sort(progress: Progress) -> Iterator[tuple[list[Path], list[Path]]]:
            yield sort_dropped(paths, dataset, progress)

        def take(parts: tuple[list[Path], list[Path]]) -> None:
            data, sheets = parts
            if len(sheets) > 1:
                names = some_of([sheet.name for sheet in sheets])
                self.reader.complain(f"Give one sample sheet at a time, not {names}.")
            elif data:
                self.open_data(data, sheets[0] if sheets else None, column, options)
            elif sheets:
                self.import_sheet(sheets[0])

        self.reader.run(sort, take)

    def open_data(
        self,
        path: Path | Sequence[Path] | Kind,
        sheet: Path | None = None,
        column: str | None = None,
        options: ReadOptions = AS_FOUND,
    ) -> None:
        """Open files, or the example of a kind. The open study stays until that has worked."""
        source = [path] if isinstance(path, Path) else path
        paths = [] if isinstance(source, Kind) else source
        if len(paths) == 1 and is_study(paths[0]):
            self.study_chosen.emit(paths[0])
            return
        options = replace(options, labels=sheet)
        self._last_tried = (paths, options) if paths else None

        def adopt(study: Study, analysis: Analysis, used: ReadOptions) -> None:
            self._last_tried = (paths, used) if paths else None
            self._controller.adopt(study, analysis)
            self._controller.say(Place.DATASET, " ".join(study.dataset.notes))
            if len(paths) == 1:  # One of several files would reopen as other data.
                remember(study.dataset.provenance[0].opened[0])
            if paths:
                self._dialogs.folder = anchored(paths[0]).parent
            if sheet:
                self.import_sheet(sheet, column, used)
            elif name := column or (paths and own_classes(study.dataset)):
                self._sheets.take_labels(None, name)

        def take(opened: tuple[Study, Analysis], used: ReadOptions) -> None:
            self._saving.when_safe(partial(adopt, *opened, used))

        self.reader.read(partial(open_study, source), paths, options, take)

    def import_sheet(
        self, path: Path, column: str | None = None, options: ReadOptions = AS_FOUND
    ) -> None:
        table, turn = self._open_table(), None
        if table and table[1].orientation is None and table[1].labels != path:
            # Read with the sheet, the table runs the way that its ids show.
            turn = partial(self.open_data, table[0], path, column, table[1])
        self._sheets.read(path, column, options, turn)

    def _open_table(self) -> tuple[Sequence[Path], ReadOptions] | None:
        """What was last tried, if that is what is open."""
        sources = self._controller.study.dataset.sources if self._controller.is_open else ()
        return self._last_tried if self._last_tried and self._last_tried[0][0] in sources else None

    def _open_chosen(self, paths: Sequence[Path]) -> None:
        if len(paths) > 1:
            self.open_dropped(paths, as_data=True)
        else:
            self.open_data(paths)
