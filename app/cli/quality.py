"""The quality command."""

import shlex
from argparse import Namespace
from functools import partial

from algorithms.errors import InputError
from app.cli.destinations import check_destinations
from app.cli.keeping import Keeper
from app.cli.opening import open_study
from app.cli.options import QUALITY_FILES
from app.cli.route import with_options
from app.cli.status import exit_status
from app.cli.terminal import Terminal
from app.cli.values import flag_of
from app.formats.dataset import Kind
from app.study.analysis import analysis_of
from app.study.quality.report import Report
from app.study.quality.results import NO_NOTICE, Notice
from app.study.tables import write_table


def run_quality(options: Namespace) -> int:
    return exit_status(partial(_check, options), options.scheduler)


def _check(options: Namespace, terminal: Terminal) -> None:
    study = open_study(options, terminal)
    if study.dataset.kind != Kind.GENOTYPES:
        raise InputError(f"The data holds {study.dataset.kind}, and quality is for genotypes.")
    study = with_options(study, options)
    asked = {name: getattr(options, f"{name}_out") for name in QUALITY_FILES}
    paths = {"samples": options.out} | {name: path for name, path in asked.items() if path}
    check_destinations(list(paths.values()), study.inputs)
    keeper = Keeper(options, study, terminal)

    report = Report(study, analysis_of(study.dataset), terminal.progress)
    terminal.say(report.filtering.summary)
    # All the work comes first, so that a refusal leaves no files behind.
    tables = {path: report.table(name) for name, path in paths.items()}
    notes = [*report.relatives.notes, *(report.differences.notes if "fst" in paths else ())]
    notes += report.diagnosis.projection.notes
    notices = [f"{notice.text} Try {_options(notice)}" for notice in report.diagnosis.notices]
    for note in notes + (notices or [NO_NOTICE]):
        terminal.say(note)
    for path, table in tables.items():
        write_table(table, path, study.inputs)
        terminal.say(f"Wrote {path}.")
    keeper.save()


def _options(notice: Notice) -> str:
    words = ["--project-only", ",".join(notice.samples)] * bool(notice.samples)
    for name, value in notice.settings.items():
        words += [flag_of(name)] if value is True else [flag_of(name), str(value)]
    return shlex.join(words)
