"""Holds what the window shows and exports against a computation that shares no cache with it."""

import csv
from dataclasses import fields, is_dataclass, replace
from functools import cached_property, partial
from types import SimpleNamespace

import numpy as np

from algorithms.errors import InputError
from algorithms.work import silent
from app.formats.dataset import Kind
from app.gui.exporting import exports_for
from app.gui.panels.error_tables import ConfusionTable, ErrorTable
from app.gui.panels.results import Tab
from app.study import live
from app.study.analysis import analysis_of
from app.study.expression import live as expression
from app.study.genotypes.results import Comparison
from app.study.labels import decode
from app.study.quality.report import Report

_ROUNDING = 1e-4
_REFITTING, _OUTDATED = "Refitting…", "Out of date"
_NAMES_OF_VIEWS = {
    "Filters": "survey",
    "Relatives": "relatives",
    "Loadings": "diagnosis",
    "Fst": "differences",
}
# The exports that come from trials, and what they follow from.
_FROM_TRIALS = ("Comparison", "Trials", "Confusion by route", "Curves")


class Fresh:
    """The results for a study, from a new analysis."""

    def __init__(self, study):
        self.study, self.analysis = study, analysis_of(study.dataset)

    @cached_property
    def reference(self):
        return _last(self.analysis.prepare(self.study.recipe, silent))

    @cached_property
    def current(self):
        return self.run(live.refit)

    def run(self, work):
        return _last(work(self.analysis, self.study, silent))

    def again(self, result):
        """The same trials, as far as they are reproducible: only a finished run is."""
        if result is None or result.done < result.total:
            return result
        if not isinstance(result, Comparison):
            return self.run(partial(expression.evaluation, result.plan))
        scenarios = tuple(dict.fromkeys(row.scenario for row in result.rows))
        trials = max(len(row.errors) for row in result.rows)
        return self.run(partial(live.run_comparison, scenarios, trials))

    def genes(self, shown):
        if shown is None or (shown.search and not shown.search.finished):
            return shown
        genes = self.run(partial(expression.gene_list, bool(shown.search)))
        # The list is shown before its last column has been computed.
        return (
            replace(genes, frequency=shown.frequency) if np.isnan(shown.frequency).all() else genes
        )


def check_promises(window):
    """Cheap enough for every moment: old or missing results need work that will replace them."""
    controller = window.controller
    if not controller.is_open or controller.jobs.visible_jobs:
        return
    texts = [window.plots.live.caption.text(), window.results.footnote.text()]
    assert not any("…" in text for text in texts), f"No work is under way, but: {texts}"
    called = controller.called
    assert called is None or called is controller.current, "Old calls stay, and none are coming"


def check_window(window):
    """All that is not marked as old, or as on its way, must be right. True if the plots are."""
    controller = window.controller
    if not controller.is_open:
        return False
    fresh = Fresh(controller.study)
    _check_tasks(window, fresh)
    if controller.halted:
        assert not any(view.scatter.isVisible() for view in window.plots.views[1:]), "A stale plot"
        assert not any(_column(window, "Call")), "Stale calls"
        if controller.reference:
            _check_plot(window.plots.fixed, fresh.reference.projection)
        return False
    if window.plots.live.caption.text() == _REFITTING:
        return False
    _check_plot(window.plots.fixed, fresh.reference.projection)
    _check_plot(window.plots.live, fresh.current.projection)
    _same(window.dataset.kept.text().split(" Samples left")[0], fresh.reference.filtering.summary)
    _same(_column(window, "Known label"), fresh.study.labels.column, "labels")
    shown = controller.current
    if shown.problem.startswith("Cancelled"):
        assert not any(_column(window, "Call")), "Calls after a cancel"
    elif shown.pending:
        assert "on their way" in window.plots.live.caption.text(), "Stale: the calls are not marked"
    else:
        _check_calls(window, shown, fresh.current)
    return True


class Exported:
    """An export, with the study as it stood when the file was named."""

    def __init__(self, window, title, path):
        self._title, self._path, self._study = title, path, window.controller.study
        tasks = window.tasks
        self._genes = tasks.gene_list
        self._trials = {
            name: getattr(tasks, name).result for name in ("comparison", "evaluation", "curves")
        }

    def check(self, window):
        """False if there is nothing to hold it against, or it was refused or cancelled."""
        if not self._path.exists() or self._path.suffix != ".csv" or "Times" in self._title:
            return False
        fresh, tasks = Fresh(self._study), SimpleNamespace()
        if self._title == "Genes":
            tasks.gene_list = fresh.genes(self._genes)
        for name, result in self._trials.items():
            is_needed = self._title in _FROM_TRIALS and (name == "curves") == (
                self._title == "Curves"
            )
            again = fresh.again(result) if is_needed else None
            setattr(tasks, name, SimpleNamespace(result=again))
        export = next(e for e in exports_for(fresh, tasks) if e.title == self._title)
        export.writer()(twin := self._path.with_suffix(".twin.csv"), silent)
        if self._path.read_bytes() == twin.read_bytes():  # Cell by cell, a matrix takes minutes.
            return True
        ours, theirs = _cells(self._path), _cells(twin)
        # The baselines follow the first route's errors a moment later.
        theirs = theirs[: len(ours)] if self._title == "Errors" else theirs
        _same(ours, theirs, f"the export of {self._title}")
        return True


def _check_plot(view, projection):
    assert view.scatter.isVisible() == (projection is not None), "A plot is missing, or is stale"
    if projection is None:
        return
    _same(view.title.text(), projection.title, "title")
    points = view.scatter.points
    drawn = np.isfinite(points[:, 0])
    axes = projection.axes[:, [box.value() - 1 for box in view.axis_boxes]][drawn]
    # A plot keeps its orientation.
    _same(points[drawn], axes * np.sign((axes * points[drawn]).sum(axis=0)), projection.title)


def _check_calls(window, shown, fresh):
    results, calls = window.results, fresh.calls
    nobody = ("",) * fresh.study.dataset.n_samples
    _same(_column(window, "Call"), decode(calls.names, calls.best) if calls else nobody, "calls")
    _same(_column(window, "Flag"), calls.flags if calls else nobody, "flags")
    _same((shown.calls, shown.problem), (calls, fresh.problem), "outcome")
    if shown.scree:
        _same(shown.scree, fresh.scree, "scree")
    page = results.pages[results.tabs.currentIndex()]
    if page in (results.errors, results.confusion):
        twin = ErrorTable() if page is results.errors else ConfusionTable(window.theme)
        twin.show_scorings(fresh.scorings[: None if shown.scree else len(shown.scorings)])
        _same(list(page.cells()), list(twin.cells()), type(page).__name__)
        twin.deleteLater()


def _check_tasks(window, fresh):
    results, tasks = window.results, window.tasks
    tab = results.tabs.currentIndex()
    page = results.pages[tab]
    trials = {
        Tab.COMPARISON: tasks.comparison,
        Tab.TRIALS: tasks.comparison,
        Tab.ROUTES: tasks.evaluation,
        Tab.CURVES: tasks.curves,
    }
    if tab in trials and _OUTDATED not in results.caution.text():
        _same(trials[tab].result, fresh.again(trials[tab].result), "trials")
    elif window.plots.live.caption.text() == _REFITTING:
        return
    elif tab == Tab.GENES and page.table.genes.rowCount():
        genes = fresh.genes(tasks.gene_list)
        _same(tasks.gene_list, genes, "genes")
        table = page.table.genes
        change = next(column for column in table.columns if column.title == "Change")
        _same(change.order, -genes.change, "the table of genes")
    elif tab == Tab.TREE and (text := page.text.toPlainText()):
        _same(text, "\n".join(fresh.run(expression.tree)), "tree")
    elif tab == Tab.QUALITY and window.controller.settled:
        assert fresh.study.dataset.kind == Kind.GENOTYPES
        title = next(title for title, choice in page.choices.items() if choice.isChecked())
        if result := page.views[title].task.result:
            report = Report(fresh.study, fresh.analysis, silent)
            _same(result, getattr(report, _NAMES_OF_VIEWS[title]), title, skip=("projection",))


def _column(window, heading):
    model = window.results.samples.samples
    return tuple(model.columns[model.headings.index(heading)])


def _last(results):
    try:
        *_, last = results
    except InputError as error:
        raise AssertionError(f"A result is shown where a new analysis refuses: {error}") from error
    return last


def _cells(path):
    def value(cell):
        try:
            return float(cell)
        except ValueError:
            return cell

    with path.open(encoding="utf-8", newline="") as file:
        return [list(map(value, row)) for row in csv.reader(file)]


def _same(ours, fresh, where="", skip=()):
    """Equal all the way down, but for rounding and for timings."""
    if ours is fresh:
        return
    stale = f"Stale: {where}"
    if is_dataclass(ours) and type(ours) is type(fresh):
        for name in (field.name for field in fields(ours)):
            if name not in skip and not name.endswith("seconds"):
                _same(getattr(ours, name), getattr(fresh, name), f"{where}.{name}")
    elif isinstance(ours, list | tuple) and isinstance(fresh, list | tuple):
        assert len(ours) == len(fresh), f"{stale} has {len(ours)} parts, and not {len(fresh)}"
        for place, pair in enumerate(zip(ours, fresh, strict=True)):
            _same(*pair, f"{where}[{place}]")
    elif isinstance(ours, np.ndarray | float) and isinstance(fresh, np.ndarray | float):
        ours, fresh = np.asarray(ours, float), np.asarray(fresh, float)
        scale = np.abs(fresh[np.isfinite(fresh)]).max(initial=1e-3)
        np.testing.assert_allclose(ours, fresh, atol=_ROUNDING * scale, err_msg=stale)
    else:
        assert ours == fresh, f"{stale} is {ours!r}, and not {fresh!r}"
