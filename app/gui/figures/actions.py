"""The window's Figure and Report commands."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from shiboken6 import isValid

from algorithms.work import Progress
from app.gui.controller import Place
from app.gui.figures.capture import capture
from app.gui.figures.dialog import FigureDialog
from app.gui.figures.figure import Figure
from app.gui.figures.output import write_figure
from app.gui.figures.report import write_illustrated
from app.gui.figures.standard import standard_figures
from app.gui.jobs import Job
from app.gui.plots.base import Plot
from app.study.figures import FORMATS, USUAL_LAYOUT
from app.study.findings import Findings

if TYPE_CHECKING:
    from app.gui.window import MainWindow

_POLL_MS = 100


class FigureActions:
    """The layout of one figure is kept for the next, so that a paper's figures match."""

    def __init__(self, window: MainWindow) -> None:
        self._window, self._controller = window, window.controller
        self._settings = {**USUAL_LAYOUT, "format": FORMATS[0]}

    def ask_figure(self) -> None:
        if not (figures := self._figures_in_view()):
            self._complain("There is no plot to export yet.")
            return
        jobs = self._controller.jobs
        dialog = FigureDialog(self._window, jobs, figures, self._settings, self._ask_file)
        self._settings = dialog.settings
        dialog.open()

    def ask_report(self) -> None:
        self._window.exports.ask_save("Export a report", "report", "html", self._start_report)

    def _figures_in_view(self) -> list[Figure]:
        """The likeliest first: a page that was opened, then the right plot, then the left."""
        views = [view.scatter for view in self._window.plots.views[::-1]]
        others = [plot for plot in self._window.findChildren(Plot) if plot not in views]
        figures = (capture(plot) for plot in (*others, *views) if plot.isVisible())
        return [figure for figure in figures if figure.layers]

    def _ask_file(self, dialog: FigureDialog) -> None:
        what = "".join(filter(lambda c: c.isalnum() or c == " ", dialog.figure.title)) or "figure"
        then = partial(self._write_figure, dialog)
        suffix = dialog.settings["format"]
        self._window.exports.ask_save("Save the figure", what.lower()[:40], suffix, then, dialog)

    def _write_figure(self, dialog: FigureDialog, path: Path) -> None:
        """The dialog stays open, for another format or plot, and a refusal loses no typing."""
        inputs = self._controller.study.inputs
        write = partial(write_figure, dialog.figure, dict(dialog.settings), inputs, path)

        def work(progress: Progress) -> Iterator[str]:
            yield write(progress)

        def tell(text: str, error: bool) -> None:
            if isValid(dialog):
                dialog.message.tell(text, error)
            else:
                self._controller.say(Place.RESULTS, text, error=error)

        def written(warning: str) -> None:
            tell(f"Wrote {path.name}. {warning}", error=False)

        job = Job(work, written, partial(tell, error=True), must_finish=True)
        dialog.message.tell(f"Writing {path.name}…")
        self._controller.jobs.submit(f"export {path}", job)

    def _start_report(self, path: Path) -> None:
        controller, tasks = self._controller, self._window.tasks
        outcome = controller.current
        # The scree is the last part of a refit.
        if not (outcome and outcome.scree) and controller.jobs.visible_jobs:
            QTimer.singleShot(_POLL_MS, controller, partial(self._start_report, path))
            return
        if not (outcome and controller.reference):
            self._complain(f"There are no results to report. {controller.halted}")
            return
        findings = Findings(
            controller.study,
            controller.reference,
            outcome,
            tasks.comparison.current,
            tasks.evaluation.current,
            tasks.curves.current,
            tasks.gene_list,
        )
        makers = standard_figures(findings, self._window.theme)
        # These two are taken from the window, with the axes and the zoom that were chosen there.
        for name, view in zip(("overview", "projection"), self._window.plots.views, strict=True):
            if name in makers:
                makers[name] = partial(lambda figure: figure, capture(view.scatter))
        steps = self._draw_report(findings, makers.values(), path)
        controller.jobs.in_turns(f"report {path}", steps)

    def _draw_report(
        self, findings: Findings, makers: Iterable[Callable[[], Figure]], path: Path
    ) -> Iterator[None]:
        drawn = []
        for make in makers:
            drawn.append(make())
            yield
        self._window.exports.write(partial(write_illustrated, findings, drawn, USUAL_LAYOUT), path)

    def _complain(self, text: str) -> None:
        self._controller.say(Place.RESULTS, text, error=True)
