"""Adding a second cohort to the open study."""

from pathlib import Path

from algorithms.work import Progress
from app.formats.dataset import Dataset
from app.formats.reading import AS_FOUND, ReadOptions
from app.gui.controller import Controller, Place
from app.gui.reader import Reader
from app.gui.tasks import Tasks
from app.study.analysis import Analysis, analysis_of
from app.study.cohort import joined, read_cohort, with_cohort
from app.study.file.snapshot import Results

_SET_ASIDE = "Earlier comparisons and rankings are set aside, and not saved. Undo brings them back."


def add_cohort(controller: Controller, reader: Reader, tasks: Tasks, path: Path) -> None:
    first = controller.study.dataset

    def read(options: ReadOptions, progress: Progress) -> tuple[Dataset, Analysis]:
        both = joined(first, read_cohort(path, first, options, progress), progress)
        return both, analysis_of(both)

    def take(opened: tuple[Dataset, Analysis], _: ReadOptions) -> None:
        # The study as it is now, with any label that was given while the file was read.
        if controller.study.dataset is first:
            both, analysis = opened
            study = with_cohort(controller.study, both)
            had_results = tasks.results != Results()
            controller.edit_data("Add a data set", study, analysis)
            controller.say(Place.DATASET, " ".join([*both.notes, *[_SET_ASIDE] * had_results]))

    reader.read(read, [path], AS_FOUND, take)
