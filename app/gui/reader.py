"""Reads files in the background, and asks in a preview about what they leave open."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from algorithms.work import Progress
from app.formats.preview import Corner
from app.formats.reading import ReadOptions
from app.gui.controller import Controller, Place
from app.gui.import_preview import Answers, Choice, ImportPreview, answered
from app.gui.jobs import Job
from app.study.opening import Question, Reading, read_or_ask

Value = TypeVar("Value")


class Reader:
    """It reads one thing at a time, the newest, and reports a refusal in the panel of `place`."""

    def __init__(self, window: QWidget, controller: Controller, lane: str, place: Place) -> None:
        self._window, self._jobs, self._lane = window, controller.jobs, lane
        self.complain = controller.complaint(place)

    def run(
        self, work: Callable[[Progress], Iterable[Value]], then: Callable[[Value], object]
    ) -> None:
        self._jobs.submit(self._lane, Job(work, then, self.complain, interrupts=True))

    def read(
        self,
        read: Reading[Value],
        paths: Sequence[Path],
        options: ReadOptions,
        then: Callable[[Value, ReadOptions], object],
    ) -> None:
        """Where `paths` are ambiguous, ask, and read them again."""

        def again(answers: Answers) -> None:
            self.read(read, paths, answered(options, answers), then)

        def take(outcome: Value | Question) -> None:
            if not isinstance(outcome, Question):
                then(outcome, options)
                return
            doubt, shown = outcome.doubt, outcome.corners
            if options.worksheet in shown and not doubt.option.endswith("worksheet"):
                shown = {options.worksheet: shown[options.worksheet]}
            self.ask(doubt.cause, shown, [Choice.settling(doubt)], again)

        self.run(partial(read_or_ask, read, paths, options), take)

    def ask(
        self,
        question: str,
        shown: Mapping[str, Corner],
        choices: Sequence[Choice],
        then: Callable[[Answers], object],
    ) -> None:
        ImportPreview(self._window, question, shown, choices, then).open()
