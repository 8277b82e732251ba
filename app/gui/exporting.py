"""What the Export menu offers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from algorithms.work import Progress
from app.formats.dataset import Kind
from app.gui.controller import Controller
from app.gui.tasks import Task, Tasks
from app.study.outputs import CALLS, OUTPUTS, PROJECTION, Computed, Output, Source
from app.study.tables import write_table

_KEYS = {CALLS: "Ctrl+E", PROJECTION: "Ctrl+Shift+E"}

# Writes a file from the results as they stood when it was made.
Writer = Callable[[Path, Progress], object]


@dataclass(frozen=True)
class Export:
    """`writer` gives None while there is nothing to write. `kind` is None for any data."""

    title: str
    tip: str
    writer: Callable[[], Writer | None]
    kind: Kind | None = None
    key: str = ""
    tasks: tuple[Task[Any], ...] = ()  # Those that it is written from, which can be out of date.


def exports_for(controller: Controller, tasks: Tasks) -> list[Export]:
    held: dict[Source, Callable[[], object]] = {
        Source.SCORINGS: lambda: controller.current and controller.current.scorings,
        Source.SCREE: lambda: controller.current and controller.current.scree,
        Source.GENES: lambda: tasks.gene_list,
        Source.COMPARISON: lambda: tasks.comparison.result or tasks.evaluation.result,
        Source.CURVES: lambda: tasks.curves.result,
    }
    run_by: dict[Source, tuple[Task[Any], ...]] = {
        Source.COMPARISON: (tasks.comparison, tasks.evaluation),
        Source.CURVES: (tasks.curves,),
    }

    def writer(output: Output) -> Writer | None:
        study, how = controller.study, output.how
        if not output.suits(study):
            return None
        if isinstance(how, Computed):
            return partial(how.write, study, controller.analysis)
        if not (result := held[how.source]()):
            return None
        return lambda path, _: write_table(how.table(result, study), path, study.inputs)

    return [
        Export(
            output.title,
            output.tip,
            partial(writer, output),
            output.kind,
            _KEYS.get(output, ""),
            () if isinstance(output.how, Computed) else run_by.get(output.how.source, ()),
        )
        for output in OUTPUTS
    ]
