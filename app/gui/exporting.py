"""What the Export menu offers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from algorithms.work import Progress
from app.formats.dataset import ExpressionDataset, Kind
from app.gui.controller import Controller
from app.gui.tasks import Task, Tasks
from app.study import exports, tables
from app.study.choices import AUTO
from app.study.expression import tables as for_expression
from app.study.expression.results import GeneList
from app.study.genotypes import tables as for_genotypes
from app.study.quality.report import export_check
from app.study.scoring import Scoring

Result = TypeVar("Result")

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
    def by_sample(export: Callable[..., object]) -> Callable[[], Writer]:
        return lambda: partial(export, controller.study, controller.analysis)

    def of(
        result: Callable[[], Result | None], make: Callable[[Result], tables.Table]
    ) -> Callable[[], Writer | None]:
        def writer() -> Writer | None:
            if not (now := result()):
                return None
            table, inputs = make(now), controller.study.inputs
            return lambda path, _: tables.write_table(table, path, inputs)

        return writer

    def either(*writers: Callable[[], Writer | None]) -> Callable[[], Writer | None]:
        return lambda: next(filter(None, (writer() for writer in writers)), None)

    def scorings() -> tuple[Scoring, ...]:
        return controller.current.scorings if controller.current else ()

    def fractions() -> Writer | None:
        automatic = controller.study.recipe.classifier_name == AUTO
        return by_sample(exports.export_fractions)() if automatic else None

    def check(name: str) -> Callable[[], Writer]:
        return by_sample(partial(export_check, name))

    def gene_table(genes: GeneList) -> tables.Table:
        assert isinstance(controller.study.dataset, ExpressionDataset)
        return for_expression.gene_table(genes, controller.study.dataset)

    of_comparison = partial(of, lambda: tasks.comparison.result)
    of_evaluation = partial(of, lambda: tasks.evaluation.result)
    of_curves = partial(of, lambda: tasks.curves.result)
    genotypes, expression = Kind.GENOTYPES, Kind.EXPRESSION
    compared, swept = (tasks.comparison, tasks.evaluation), (tasks.curves,)
    # fmt: off
    return [
        Export("Calls", "Each sample's call", by_sample(exports.export_calls), key="Ctrl+E"),
        Export("Projection", "The right-hand plot's axes", by_sample(exports.export_projection),
               key="Ctrl+Shift+E"),
        Export("Matrix", "The data as read",
               lambda: partial(exports.export_matrix, controller.study)),
        Export("Labels", "The known labels, as a sheet that can be imported again",
               lambda: partial(exports.export_labels, controller.study)),
        Export("Fractions", "Each sample's ancestry fractions, from the automatic classifier",
               fractions, genotypes),
        Export("Genes", "Every gene, best first, as on the Genes page",
               of(lambda: tasks.gene_list, gene_table), expression),
        Export("Errors", "The errors of the present calls",
               of(scorings, tables.live_error_table), genotypes),
        Export("Confusion", "True classes against calls",
               of(lambda: next(iter(scorings()), None), tables.confusion_table)),
        Export("Comparison", "Each route's error over the trials",
               either(of_comparison(for_genotypes.summary_table),
                      of_evaluation(for_expression.summary_table)), tasks=compared),
        Export("Trials", "The error in every trial",
               either(of_comparison(for_genotypes.trials_table),
                      of_evaluation(for_expression.trials_table)), tasks=compared),
        Export("Confusion by route", "Each compared route's confusion table",
               of_evaluation(for_expression.confusions_table), expression, tasks=compared),
        Export("Times by route", "Each compared route's time",
               of_evaluation(for_expression.times_table), expression, tasks=compared),
        Export("Curves", "Training and test error at each value",
               of_curves(for_expression.summary_table), expression, tasks=swept),
        Export("Times along curves", "The time at each value",
               of_curves(for_expression.times_table), expression, tasks=swept),
        Export("Sample quality", "Each sample's role, call rate and heterozygosity",
               check("samples"), genotypes),
        Export("Filter counts", "What each filter takes, and what it leaves", check("steps"),
               genotypes),
        Export("Relatives", "The kinship of duplicates and relatives", check("kinship"), genotypes),
        Export("Loadings", "Each marker's loading on the principal axes", check("loadings"),
               genotypes),
        Export("Fst", "Hudson's Fst between the classes that colour the plots", check("fst"),
               genotypes),
        Export("Scree", "The variance on each axis",
               of(lambda: controller.current.scree if controller.current else None,
                  tables.scree_table)),
    ]
    # fmt: on
