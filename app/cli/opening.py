"""The options that say what to read and how, and the study that they give."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields, replace
from pathlib import Path

from app.cli.terminal import Terminal
from app.formats.readers import read_dataset
from app.formats.reading import AS_FOUND, CHOICES, Ambiguous, ReadOptions
from app.formats.sheet import has_no_ids, read_sheet, sheet_clues
from app.formats.wording import some_of
from app.study.cohort import joined, read_cohort, with_cohort
from app.study.opening import own_classes
from app.study.study import Study


def add_data_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data",
        type=Path,
        nargs="+",
        metavar="DATA",
        help="genotypes or expression: one file, or several of the same samples",
    )


def add_reading_options(parser: ArgumentParser) -> None:
    parser.add_argument("--labels", type=Path, metavar="SHEET", help="a sample sheet or CLS file")
    parser.add_argument(
        "--label-column", metavar="NAME", help="a column of the sheet, or of the data file"
    )
    group = parser.add_argument_group("reading, where a file leaves it open")
    for name, choices in CHOICES.items():
        group.add_argument(f"--{name}", choices=choices, help=", or ".join(choices.values()))
    group.add_argument("--worksheet", metavar="NAME", help="the one that holds the data")
    group.add_argument("--label-worksheet", metavar="NAME", help="the one that holds the labels")
    group.add_argument(
        "--cls-order",
        choices=("index", "appearance"),
        help="a CLS file's numbers index its names, or take them in order of appearance",
    )
    group.add_argument(
        "--structure-rows", choices=("1", "2"), help="rows for each sample in a STRUCTURE file"
    )
    group.add_argument(
        "--structure-columns", metavar="N", help="columns between its ids and its loci"
    )


def read_options(options: Namespace) -> ReadOptions:
    given = vars(options)
    return ReadOptions(**{f.name: given[f.name] for f in fields(ReadOptions) if f.name in given})


def open_study(options: Namespace, terminal: Terminal) -> Study:
    reading = read_options(options)
    study = Study.of(read_dataset(options.data, reading, terminal.progress))
    for note in study.dataset.notes:
        terminal.say(note)
    # A file without ids that has a row for each of the first samples fits only those.
    path, column = options.labels, options.label_column
    early = path and has_no_ids(path) and sheet_clues(path)[1] == study.dataset.n_samples
    if not early:
        study = _with_queries(study, options, terminal)
    if path:
        sheet = read_sheet(path, study.dataset, reading, terminal.progress)
        study, column = study.with_sheet(sheet, column)
        unknowns = set(study.dataset.sample_ids[study.dataset.n_reference :])
        unlisted = [sample for sample in sheet.not_in_sheet if sample not in unknowns]
        for note in replace(sheet, not_in_sheet=unlisted).notes:
            terminal.say(note)
    elif column:
        column = study.column_named(column)
    elif options.command == "export":
        column = own_classes(study.dataset)
    if early:
        study = _with_queries(study, options, terminal)
    if column:
        if any(study.columns[column][study.dataset.n_reference :]):
            study, note = study.importing(None, column)
            terminal.say(note)
        else:
            study = study.with_known_column(column)
        sizes = zip(study.labels.names, study.labels.sizes, strict=True)
        classes = some_of([f"{name} ({size:,})" for name, size in sizes], 12) or "none"
        terminal.say(f'Labels from "{column}": {classes}.')
    return study


def _with_queries(study: Study, options: Namespace, terminal: Terminal) -> Study:
    for path in vars(options).get("query") or ():
        # The options that settle the first file's layout may not suit the second.
        try:
            cohort = read_cohort(path, study.dataset, AS_FOUND, terminal.progress)
        except Ambiguous:
            cohort = read_cohort(path, study.dataset, read_options(options), terminal.progress)
        study = with_cohort(study, joined(study.dataset, cohort, terminal.progress))
        terminal.say(" ".join(study.dataset.notes))
    return study
