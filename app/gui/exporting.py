"""What the Export menu offers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from algorithms.work import Progress
from app.gui.comparer import Comparer
from app.gui.controller import Controller
from app.study import exports, tables

# Writes a file from the results as they stood when it was made.
Writer = Callable[[Path, Progress], object]


@dataclass(frozen=True)
class Export:
    """`writer` gives None while there is nothing to write."""

    title: str
    tip: str
    writer: Callable[[], Writer | None]
    key: str = ""


def exports_for(controller: Controller, comparer: Comparer) -> list[Export]:
    def by_sample(export: Callable[..., object]) -> Callable[[], Writer]:
        return lambda: partial(export, controller.study, controller.analysis)

    def of_table(make: Callable[[], tables.Table | None]) -> Callable[[], Writer | None]:
        def writer() -> Writer | None:
            table, inputs = make(), controller.study.inputs
            return (
                None if table is None else lambda path, _: tables.write_table(table, path, inputs)
            )

        return writer

    def errors() -> tables.Table | None:
        now = controller.current
        return tables.live_error_table(now.scorings) if now and now.scorings else None

    def confusion() -> tables.Table | None:
        now = controller.current
        return tables.confusion_table(now.scorings[0]) if now and now.scorings else None

    def comparison() -> tables.Table | None:
        return tables.summary_table(comparer.comparison) if comparer.comparison else None

    def trials() -> tables.Table | None:
        return tables.trials_table(comparer.comparison) if comparer.comparison else None

    def scree() -> tables.Table | None:
        now = controller.current
        return tables.scree_table(now.scree) if now and now.scree else None

    return [
        Export("Calls", "Each sample's call", by_sample(exports.export_calls), "Ctrl+E"),
        Export(
            "Projection",
            "The right-hand plot's axes",
            by_sample(exports.export_projection),
            "Ctrl+Shift+E",
        ),
        Export("Genotypes", "Allele counts as read", by_sample(exports.export_matrix)),
        Export("Errors", "The errors of the present calls", of_table(errors)),
        Export("Confusion", "True classes against calls", of_table(confusion)),
        Export("Comparison", "Each method's error over the trials", of_table(comparison)),
        Export("Trials", "The error in every trial", of_table(trials)),
        Export("Scree", "The variance on each axis", of_table(scree)),
    ]
