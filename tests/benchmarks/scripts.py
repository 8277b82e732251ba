"""What is done in the window. Each script has a process of its own, and a `Probe`.

Nothing here loads numba or SciPy before the window does.
"""

import resource
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from app.gui.exporting import exports_for
from app.gui.panels.results import Tab
from tests.benchmarks.harness import Failure, Table, duration

TRIALS, CHANGES = 5, 5
_STALLS = "In brackets is the window's longest stall, in ms."
_FEATURES = (
    "One run each. A command is a whole process that starts from the file; the window goes on from "
    f"the open study. Comparisons have {TRIALS} trials. {_STALLS}"
)

RESPONSES = Table(
    "The window",
    "Size",
    "A label change is timed from the edit until the new LLDA plot is painted, and until the "
    f"automatic calls are, as the median of {CHANGES}, with 25 classes. The cancel is the slowest "
    f"of three, spread over a change of the filters. Reopened is a new process. {_STALLS}",
)
LARGE_TABLE = Table("A large expression table in the window", "Size", _STALLS)
GENOTYPE_FEATURES = Table("Every feature on genotypes", "1% missing", _FEATURES)
EXPRESSION_FEATURES = Table("Every feature on expression", "Four classes", _FEATURES)
FIRST_RUN = Table(
    "The first run after an install",
    "500 × 100,000, 1% missing",
    f"Each command, and the window, starts with nothing compiled. {_STALLS}",
)
BIOBANK = Table(
    "A biobank",
    "100,000 × 50,000",
    "In the window, three continents are lassoed with the mouse, and each is made a class. "
    f"`assign` is given 40 samples of each of 25 populations. {_STALLS}",
)


def opening(probe, data):
    return probe.until_plots("Open", partial(probe.window.files.open_data, Path(data)))


def opening_with(probe, data, sheet):
    action = partial(probe.window.files.open_data, Path(data), Path(sheet))
    return probe.until_calls("Open and assign", action)


def changing(probe, recipe):
    return partial(probe.controller.change, "", recipe=recipe)


def labelling(probe, row, bed, nominal):
    probe.where, put = row, partial(probe.run.cells, RESPONSES, row)
    opened = opening(probe, bed)
    put({"Open to plots": opened})
    rest = probe.step("After opening")
    for share in (0.1, 0.5):
        plots, calls = label_changes(probe, share)
        probe.run.figure(f"label {nominal} {share}", ours=calls)
        put({f"Plot / calls, {share:.0%} known": f"{duration(plots)} / {duration(calls)}"})
    cancels = []
    for turn, share in enumerate((0.15, 0.5, 0.85)):
        recipe = probe.controller.study.recipe.with_settings(maf=0.02 + turn / 100)
        end = time.perf_counter() + share * (opened.seconds + rest.seconds)
        probe.step("Filter", changing(probe, recipe), lambda end=end: time.perf_counter() > end)
        cancels.append(probe.cancel(f"{share:.0%} into new filters"))
    put({"Cancel": duration(max(cancels))})


def label_changes(probe, share):
    """The median seconds to the plot and to the calls. The last change makes `share` known."""
    controller, times = probe.controller, []
    study = controller.study.with_truth("FID").coloured_by(None)
    truth = np.array(study.truth)
    rank = np.empty(len(truth), int)
    for name in np.unique(truth):
        rank[truth == name] = np.arange((truth == name).sum())
    chosen, everyone = np.argsort(rank, kind="stable")[: int(share * len(truth))], range(len(truth))
    labels = study.labels.with_column(study.truth, np.isin(everyone, chosen[:-CHANGES]))
    # With a truth to score against, every change would also fit the baselines.
    study = replace(study, labels=labels).with_truth(None)
    probe.step("Label many", partial(controller.edit, "", study))
    for sample in chosen[-CHANGES:]:
        study = controller.study.selecting(np.isin(everyone, sample))
        edit = partial(controller.edit, "", study.labelling_selection(str(truth[sample])))
        plots = calls = probe.until_plots("Label", edit).seconds
        if controller.current.pending:
            calls += probe.until_calls("Calls").seconds
        times.append((plots, calls))
        probe.step("After the calls")
    return map(median, zip(*times, strict=True))


def reopening(probe, row, bed):
    probe.where = f"{row}, reopened"
    probe.run.cells(RESPONSES, row, {"Reopened": opening(probe, bed)})


def first_run(probe, column, bed, sheet):
    probe.where = column.lower()
    if column == "First run":
        probe.run.figure("first launch", ours=probe.launch)
    probe.run.cells(FIRST_RUN, "Launch", {column: duration(probe.launch)})
    probe.run.cells(FIRST_RUN, "Open to plots", {column: opening(probe, bed)})
    labelled = probe.until_calls("Label", partial(probe.window.files.import_sheet, Path(sheet)))
    probe.run.cells(FIRST_RUN, "Labels to calls", {column: labelled})


def six_tables(probe, bed, sheet):
    probe.where, window = Path(bed).stem, probe.window
    probe.step("Open", partial(window.files.open_data, Path(bed), Path(sheet), "population"))
    task, button = window.tasks.comparison, window.method.evaluation.six_tables
    first = probe.step("Six tables", button.click, lambda: task.result)
    probe.run.figure("first figures", ours=first.seconds)
    probe.cancel("the six tables")


def large_table(probe, row, table, sheet):
    probe.where, window, tasks = row, probe.window, probe.window.tasks

    def put(name, *step):
        probe.run.cells(LARGE_TABLE, row, {name: probe.step(name, *step)})

    put(
        "Open to a plot",
        partial(window.files.open_data, Path(table)),
        lambda: probe.controller.reference,
    )
    calls = probe.until_calls("Label", partial(window.files.import_sheet, Path(sheet)))
    probe.run.cells(LARGE_TABLE, row, {"Labels to calls": calls})
    put(
        "Gene list",
        partial(window.results.tabs.setCurrentIndex, Tab.GENES),
        lambda: tasks.gene_list,
    )
    put(
        "Table 2's first figures",
        window.method.routes.tables[2].click,
        lambda: tasks.evaluation.result,
    )
    probe.run.cells(LARGE_TABLE, row, {"Cancel": duration(probe.cancel("Table 2"))})


def lasso(probe, samples):
    """Draw a loop around most of `samples` in the left plot, and make a class of what it holds."""
    scatter, left = probe.window.plots.fixed.scatter, Qt.MouseButton.LeftButton
    pixels, view = scatter.pixels()[samples], scatter.viewport()
    centre = np.median(pixels, axis=0)
    radius = max(8, np.median(np.hypot(*(pixels - centre).T)))
    angles = np.linspace(0, 2 * np.pi, 20)
    loop = centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    points = [QPoint(round(x), round(y)) for x, y in loop]

    def draw():
        QTest.mousePress(view, left, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(view, point)
            probe.pause(0.01)
        QTest.mouseRelease(view, left, pos=points[-1])

    drawn = probe.step("Lasso", draw, lambda: True)
    if not probe.controller.study.selection.any():
        raise Failure("The lasso caught nothing.")
    return drawn, probe.until_plots("New class", probe.window.menus.actions["New class"].trigger)


def biobank(probe, bed):
    probe.where, controller, start = "biobank", probe.controller, time.perf_counter()

    def put(row, cost):
        gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
        probe.run.cells(BIOBANK, row, {"Time": cost, "Memory": f"{gb:.2f} GB"})
        return gb

    put("Open to plots", opening(probe, bed))
    continent = np.array([int(name[3:]) // 5 for name in controller.study.columns["FID"]])
    pixels = probe.window.plots.fixed.scatter.pixels()
    centres = np.array([np.median(pixels[continent == one], axis=0) for one in range(5)])
    room = np.sort(np.linalg.norm(centres[:, None] - centres, axis=2))[:, 1]
    chosen = np.argsort(-room)[:3]  # Those that stand clearest on these two axes.
    for number, one in enumerate(chosen, 1):
        drawn, plotted = lasso(probe, continent == one)
        put(f"Lasso {number}", drawn)
        put(f"To the new plot, with {controller.study.labels.known.sum():,} known", plotted)
    put("From there to the calls", probe.until_calls("Calls"))
    seconds, calls = time.perf_counter() - start, controller.current.calls
    others = np.isin(continent, chosen) & ~controller.study.labels.known
    right = np.mean(calls.best[others] == (continent[others, None] == chosen).argmax(axis=1))
    gb = put(f"In all; {right:.1%} of those continents' others called right", duration(seconds))
    probe.run.figure("biobank window", ours=seconds, gb=gb)


class Tour:
    """The features that both kinds of data have."""

    def __init__(self, probe, table, size, data, sheet, folder):
        self.probe, self.window, self.controller = probe, probe.window, probe.controller
        self.table, self.column, self.folder = table, f"Window, {size}", Path(folder)
        probe.where = size
        probe.run.cells(table, "Open and assign", {self.column: opening_with(probe, data, sheet)})
        probe.step("After opening")

    def put(self, name, *actions, done=None):
        """Each action in turn, to the end of its work."""

        def act():
            for action in actions[:-1]:
                action()
                self.probe.wait(self.probe.idle)
            actions[-1]()

        step = self.probe.step(name, act, done)
        tasks = [task for task in vars(self.window.tasks).values() if hasattr(task, "problem")]
        if problems := [task.problem for task in tasks if task.problem]:
            raise Failure(f"{name}: {problems[0]}")
        self.probe.run.cells(self.table, name, {self.column: step})

    def showing(self, tab):
        return partial(self.window.results.tabs.setCurrentIndex, tab)

    def methods(self):
        recipe = self.controller.study.recipe
        for name in [*recipe.catalogue.methods, *recipe.catalogue.auto_plots]:
            self.put(f"Method `{name}`", changing(self.probe, recipe.with_method(name)))
            if not self.controller.current.projection:
                raise Failure(f"{name}: {self.controller.current.problem}")
        self.probe.step("Method `auto`", changing(self.probe, recipe))

    def files(self, query):
        window, tabs, study = self.window, self.window.results.tabs, self.folder / "w.stratiscope"
        pages = [self.showing(tab) for tab in Tab if tabs.isTabVisible(tab)]
        self.put("Every page of results", *pages, self.showing(Tab.SAMPLES))
        exports = {
            export.title: partial(window.exports.export, export, self.folder / "export.csv")
            for export in exports_for(self.controller, window.tasks)
            if export.kind in (None, self.controller.study.dataset.kind) and export.writer()
        }
        self.put("Export the matrix", exports.pop("Matrix"))
        self.put("Every other export", *exports.values())
        self.pictures()
        self.put("Save the study", partial(window.saving.save_to, study))
        before = self.controller.study

        def reopened():
            return self.controller.study is not before and self.probe.idle()

        self.put("Open or `run` it", partial(window.files.open_data, study), done=reopened)
        self.put("A second data set", partial(window.files.query_chosen.emit, Path(query)))

    def pictures(self):
        from app.gui.figures.dialog import FigureDialog

        window, actions = self.window, self.window.menus.actions
        # The file dialog is answered at once.
        window.dialogs.save = lambda _, __, name, then, parent=None: then(self.folder / name)
        self.put(
            "Figure", actions["Figure"].trigger, lambda: window.findChild(FigureDialog).save.click()
        )
        window.findChild(FigureDialog).reject()
        report = partial(self.folder.glob, "*_report.html")
        self.put("Report", actions["Report"].trigger, done=lambda: any(report()))


def genotypes_features(probe, size, bed, sheet, query, folder):
    tour = Tour(probe, GENOTYPE_FEATURES, size, bed, sheet, folder)
    window, controller = probe.window, probe.controller
    tour.methods()

    def choosing(title):
        return lambda: window.results.pages[Tab.QUALITY].choices[title].click()

    tour.put("Quality", tour.showing(Tab.QUALITY), *map(choosing, ("Relatives", "Loadings", "Fst")))
    probe.step("Leave Quality", tour.showing(Tab.SAMPLES))
    recipe = controller.study.recipe
    tour.put("Prune", changing(probe, recipe.with_settings(prune=True)))
    probe.step("Undo", controller.history.undo)
    probe.step("Set the truth", partial(controller.edit, "", controller.study.with_truth("FID")))
    window.method.evaluation.trials.setValue(TRIALS)
    tour.put("Six tables", window.method.evaluation.six_tables.click)
    tour.files(query)


def expression_features(probe, size, table, sheet, query, folder):
    tour, window = Tour(probe, EXPRESSION_FEATURES, size, table, sheet, folder), probe.window
    tour.methods()

    def viewing(view):
        return lambda: window.results.pages[Tab.GENES].views.setCurrentIndex(view)

    tour.put("Gene list", tour.showing(Tab.GENES), *map(viewing, range(3)))
    end = time.perf_counter() + 2
    search = window.results.pages[Tab.GENES].search
    probe.step("GA/kNN", search.click, lambda: time.perf_counter() > end)
    probe.cancel("GA/kNN")
    window.method.routes.splits.setValue(TRIALS)
    tour.put("Table 2", window.method.routes.tables[2].click)
    tour.files(query)
