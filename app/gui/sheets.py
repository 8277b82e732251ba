"""Bringing in the labels of a sample sheet, or of one of the data's own columns."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path

from PySide6.QtWidgets import QWidget

from algorithms.errors import InputError
from algorithms.work import Progress
from app.formats.preview import corner
from app.formats.reading import ReadOptions
from app.formats.sheet import Sheet, read_sheet
from app.formats.sheet_layout import NamesFeatures
from app.gui.controller import Controller, Place
from app.gui.import_preview import LABEL_COLUMN, Choice
from app.gui.reader import Reader
from app.study.labels import encode


class Sheets:
    def __init__(self, window: QWidget, controller: Controller) -> None:
        self._controller = controller
        self._reader = Reader(window, controller, "sheet", Place.LABELING)

    def read(
        self,
        path: Path,
        column: str | None,
        options: ReadOptions,
        turn: Callable[[], object] | None,
    ) -> None:
        """`turn` reads the open table the other way round, should the sheet name its features."""
        dataset = self._controller.study.dataset

        def read(options: ReadOptions, progress: Progress) -> Sheet | None:
            try:
                sheet = read_sheet(path, dataset, options, progress)
            except NamesFeatures:
                if turn:
                    return None
                raise
            if name := column or sheet.evident_column:
                encode(sheet.columns.get(name, ()))  # Here, so that the window finds it parsed.
            return sheet

        def take(sheet: Sheet | None, _: ReadOptions) -> None:
            if self._controller.study.dataset is not dataset:
                return
            if sheet is None:
                assert turn
                turn()
            elif column or sheet.evident_column:
                self.take_labels(sheet, column)
            else:
                self._ask_column(sheet)

        self._reader.read(read, [path], options, take)

    def take_labels(self, sheet: Sheet | None, column: str | None) -> None:
        before = self._controller.study
        try:
            study, note = before.importing(sheet, column)
        except InputError as error:
            self._reader.complain(str(error))
            return
        self._controller.edit("Import labels", study, from_file=True)
        self._controller.say(Place.LABELING, " ".join([note, *(sheet.notes if sheet else [])]))

    def _ask_column(self, sheet: Sheet) -> None:
        rows = zip(self._controller.study.dataset.sample_ids, *sheet.columns.values(), strict=True)
        self._reader.ask(
            "Which column holds the labels?",
            {sheet.path.name: corner(chain([("sample", *sheet.columns)], rows))},
            [Choice(LABEL_COLUMN, {name: name for name in sheet.columns}, sheet.label_column)],
            lambda answers: self.take_labels(sheet, answers[LABEL_COLUMN]),
        )
