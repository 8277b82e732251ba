"""The CSV files of a comparison and of the live tables."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from app.formats.csv_out import csv_line, write_lines
from app.study.results import Comparison, RouteErrors, Scree
from app.study.scoring import Scoring

Table = Iterable[Sequence[str | float]]

_ROUTE = ("method", "selector", "classifier")
_SCENARIO = ("protocol", "known", "table")


def write_table(table: Table, path: Path, inputs: Sequence[Path]) -> None:
    write_lines(path, map(csv_line, table), inputs)


def summary_table(comparison: Comparison) -> Iterator[Sequence[str | float]]:
    statistics = ("mean", "sd", "trials", "p_value", "ci_low", "ci_high")
    yield *_ROUTE, "metric", *statistics, "best", *_SCENARIO, "settings", "note"
    stopped = f"Stopped after {comparison.done} of {comparison.total} trials."
    notes = [stopped * (comparison.done < comparison.total), *comparison.notes]
    for row in comparison.rows:
        for metric, s in (("error", row.unlabelled), ("error_all", row.with_known)):
            if s is not None:
                figures = (s.mean, s.sd, s.trials, s.p_value, s.low, s.high)
                best = "yes" if row.best and metric == "error" else ""
                note = " ".join(filter(None, [row.note, *notes]))
                yield (
                    *_route(row),
                    metric,
                    *figures,
                    best,
                    *_scenario(row),
                    comparison.settings,
                    note,
                )


def trials_table(comparison: Comparison) -> Iterator[Sequence[str | float]]:
    yield *_ROUTE, *_SCENARIO, "trial", "percent_known", "error", "error_all"
    for row in comparison.rows:
        with_known = row.errors_all if row.with_known else np.full_like(row.errors, np.nan)
        for number, figures in enumerate(
            zip(row.percent_known, row.errors, with_known, strict=True), 1
        ):
            yield *_route(row), *_scenario(row), number, *figures


def live_error_table(scorings: Sequence[Scoring]) -> Iterator[Sequence[str | float]]:
    yield "route", "metric", "percent", "wrong", "scored"
    for scoring in scorings:
        for metric, count in (("error", scoring.unlabelled), ("error_all", scoring.with_known)):
            percent = np.nan if count.percent is None else count.percent
            yield scoring.route, metric, percent, count.wrong, count.scored


def confusion_table(scoring: Scoring) -> Iterator[Sequence[str | float]]:
    yield "truth", *scoring.call_names
    for name, counts in zip(scoring.true_names, scoring.confusion.tolist(), strict=True):
        yield name, *counts


def scree_table(scree: Scree) -> Iterator[Sequence[str | float]]:
    yield "axis", "variance_share"
    yield from enumerate(scree.shares.tolist(), 1)


def _route(row: RouteErrors) -> tuple[str, ...]:
    return row.route.method, "none", row.route.classifier


def _scenario(row: RouteErrors) -> tuple[str, ...]:
    scenario = row.scenario
    # "2-4" would turn into a date in a spreadsheet.
    known = str(scenario.known).replace("-", " to ") if scenario.is_papers else ""
    return scenario.protocol, known, str(scenario.paper_table or "")
