"""The CSV files. The window and the command line both write them through here."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from algorithms.arrays import UNKNOWN, Floats
from algorithms.errors import InputError
from algorithms.work import Progress, silent
from app.formats.csv_out import csv_line, write_lines
from app.formats.matrix_out import matrix_lines
from app.study.analysis import Analysis
from app.study.labels import Origin, decode
from app.study.results import ONLY_AUTOMATIC, Calls, Flag
from app.study.study import SAVED_COLUMNS, Study


def export_projection(study: Study, analysis: Analysis, path: Path, progress: Progress) -> None:
    axes = analysis.project(study.labels, study.recipe, progress).axes
    header = [f"axis{number}" for number in range(1, axes.shape[1] + 1)]
    left_out = analysis.filtering(study.recipe, progress).left_out
    _write_by_sample(study, path, header, _rows([], axes), left_out, progress)


def export_calls(study: Study, analysis: Analysis, path: Path, progress: Progress) -> Calls:
    calls = analysis.assign(study.labels, study.recipe, progress)
    best, runner_up = decode(calls.names, calls.best), decode(calls.names, calls.runner_up)
    probability = np.full(len(best), np.nan) if calls.probability is None else calls.probability
    header = ["call", "probability", "runner_up", "flag"]
    columns: list[Sequence[str | float]] = [best, probability.tolist(), runner_up, calls.flags]
    if ancestry := calls.ancestry:
        header += ["new_group", "label_doubted", *(f"probability_{name}" for name in calls.names)]
        columns.append(decode(ancestry.group_names, ancestry.groups))
        columns.append(["yes" if doubted else "" for doubted in ancestry.doubted])
    rows = _rows(columns, ancestry.probabilities if ancestry else np.empty((len(best), 0)))
    left_out = analysis.filtering(study.recipe, progress).left_out
    _write_by_sample(study, path, header, rows, left_out, progress)
    return calls


def export_fractions(study: Study, analysis: Analysis, path: Path, progress: Progress) -> None:
    """The flag is there because an outside sample's fractions mean little."""
    calls = analysis.assign(study.labels, study.recipe, progress)
    if calls.ancestry is None:
        raise InputError(ONLY_AUTOMATIC)
    header = ["flag", *(f"fraction_{name}" for name in calls.names)]
    flags = ["" if flag == Flag.UNCERTAIN.text else flag for flag in calls.flags]
    rows = _rows([flags], calls.ancestry.fractions)
    left_out = analysis.filtering(study.recipe, progress).left_out
    _write_by_sample(study, path, header, rows, left_out, progress)


def export_matrix(study: Study, path: Path, progress: Progress) -> None:
    write_lines(path, matrix_lines(study.dataset, study.labels.column, progress), study.inputs)


def export_labels(study: Study, path: Path, progress: Progress = silent) -> None:
    """A sample sheet that brings the known labels back, with their origin."""
    labels = study.labels
    origins = np.where(labels.known, labels.origin.astype(np.int64), UNKNOWN)
    rows = zip(decode((origin.name.lower() for origin in Origin), origins))
    _write_by_sample(study, path, SAVED_COLUMNS[1:], rows, (), progress)


def _rows(columns: Sequence[Sequence[str | float]], table: Floats) -> Iterator[list[str | float]]:
    """One at a time: millions of Python floats would take much memory, and hold the GIL."""
    for sample, row in enumerate(table):
        yield [*(cells[sample] for cells in columns), *row.tolist()]


def _write_by_sample(
    study: Study,
    path: Path,
    header: Sequence[str],
    rows: Iterable[Sequence[str | float]],
    notes: Sequence[str],
    progress: Progress,
) -> None:
    noted, ids, labels = any(notes), study.dataset.sample_ids, study.labels.column

    def lines() -> Iterator[str]:
        yield csv_line(["sample", "label", *header, *["note"] * noted])
        for sample, row in enumerate(rows):
            progress("Writing", sample / len(ids))
            yield csv_line([ids[sample], labels[sample], *row, *notes[sample : sample + noted]])

    write_lines(path, lines(), study.inputs)
