"""The Split page: one trial's training samples, and its test samples true against called."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QSpinBox

from algorithms.arrays import UNKNOWN
from app.gui.controller import Controller
from app.gui.panels.page import Page
from app.gui.plots.legend import Legend
from app.gui.plots.marks import split_marks, style_of
from app.gui.plots.samples import describe_neighbours, select_samples
from app.gui.plots.scatter import Scatter
from app.gui.tasks import Tasks
from app.gui.theme import Theme
from app.gui.widgets import Chooser, as_tooltip, column, labelled, row
from app.study.expression import live
from app.study.expression.results import SplitView
from app.study.labels import decode


class SplitPage(Page):
    def __init__(self, controller: Controller, tasks: Tasks, theme: Theme) -> None:
        super().__init__(controller, tasks, theme)
        self._chosen: str | None = None
        self.route = Chooser("The route, from the last comparison", self._choose)
        self.route.setMinimumContentsLength(22)
        self.trial = QSpinBox(minimum=1)
        self.trial.setKeyboardTracking(False)
        self.trial.setToolTip("Which of the comparison's trials to show")
        self.scatter = Scatter(theme, self._describe)
        self.scatter.setAccessibleName("One split")
        self._legend = Legend()
        self._legend.setToolTip("")
        self._shown: SplitView | None = None
        top = row(self.route, labelled("Trial", self.trial), self.trial, self._legend)
        top.setStretch(3, 1)
        self.setLayout(column(top, self.scatter))
        self.trial.valueChanged.connect(lambda: self.changed.emit())
        self.scatter.picked.connect(partial(select_samples, controller))
        controller.selection_changed.connect(self.changed)
        self.follow(tasks.evaluation, tasks.split)

    def refresh(self) -> Iterator[str]:
        evaluation, ran_on, task = (
            self.tasks.evaluation.result,
            self.tasks.evaluation.ran_on,
            self.tasks.split,
        )
        if evaluation is None:
            self.route.offer([("", None)], None)
            self.scatter.clear_samples()
            self._legend.show_entries([])
            yield "Press Compare methods, in the Method panel, and then look at any of its splits."
            return
        routes = {route.title: route for route in evaluation.plan.routes}
        title = self._chosen if self._chosen in routes else next(iter(routes))
        self.route.offer([(name, name) for name in routes], title)
        self.trial.setMaximum(evaluation.total)
        plan, number = replace(evaluation.plan, routes=(routes[title],)), self.trial.value() - 1
        task.ensure((plan, number, ran_on), partial(live.split_view, plan, number), ran_on)
        if task.result is None:
            self.scatter.clear_samples()
            yield task.why_missing("Fitting…")
        else:
            yield from self._draw(task.result)

    def _choose(self, title: str | None) -> None:
        self._chosen = title
        self.changed.emit()

    def _draw(self, view: SplitView) -> Iterator[str]:
        study = self.controller.study
        n, look = study.dataset.n_samples, study.look.covering(view.class_names)
        styles = [style_of(look, name) for name in view.class_names]
        self._legend.show_entries(list(zip(view.class_names, styles, strict=True)))
        points, neighbours = (
            np.full((n, 2), np.nan),
            np.full((n, view.neighbours.shape[1]), UNKNOWN),
        )
        points[view.samples], neighbours[view.samples] = view.points, view.samples[view.neighbours]
        self.scatter.neighbours = neighbours
        self.scatter.draw(points, split_marks(n, view, styles))
        self.scatter.ring(study.selection)
        self.scatter.name_axes(f"{view.axis_name} 1", f"{view.axis_name} 2")
        if view is not self._shown:
            self._shown = view
            self.scatter.frame()

        truth = np.full(n, UNKNOWN)
        truth[view.samples] = view.truth
        wrong, tested = (view.called != view.truth).sum(), len(view.samples) - view.n_training
        yield f"{wrong} of {tested} test samples are wrong (×)."
        yield describe_neighbours(study, neighbours, decode(view.class_names, truth)) or (
            "Training samples are solid. A test sample's outline is its true class, and its tint "
            "the call. Click one for its nearest training samples."
        )

    def _describe(self, sample: int) -> str:
        view = self._shown
        assert view
        place = view.samples.tolist().index(sample)
        role = (
            "Training"
            if place < view.n_training
            else f"Called {view.class_names[view.called[place]]}"
        )
        name = self.controller.study.dataset.sample_ids[sample]
        return as_tooltip(name, f"True class: {view.class_names[view.truth[place]]}", role)
