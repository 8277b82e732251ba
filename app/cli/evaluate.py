"""The `evaluate` command."""

from argparse import Namespace

from algorithms.errors import InputError
from app.cli.options import SIX_TABLES
from app.cli.terminal import Terminal
from app.formats.csv_out import check_destination
from app.study import tables
from app.study.analysis import Analysis
from app.study.comparison import compare
from app.study.plan import DEFAULT_METHODS, Scenario, six_tables
from app.study.results import Comparison
from app.study.study import Study


def evaluate(study: Study, analysis: Analysis, options: Namespace, terminal: Terminal) -> None:
    if options.trials_out:
        check_destination(options.trials_out, study.inputs)
        if options.trials_out.resolve() == options.out.resolve():
            raise InputError("--out and --trials-out name the same file.")
    methods = options.methods or DEFAULT_METHODS
    if options.protocol == SIX_TABLES:
        scenarios = six_tables(options.known, methods, options.classifiers)
    else:
        scenarios = (Scenario.of(options.protocol, options.known, methods, options.classifiers),)

    latest: Comparison | None = None
    try:
        for so_far in compare(
            analysis, study.labels, study.recipe, scenarios, options.trials, terminal.progress
        ):
            latest = so_far
    finally:
        # Also after Ctrl+C, so that the finished trials are kept.
        if latest:
            _write(latest, study, options, terminal)


def _write(comparison: Comparison, study: Study, options: Namespace, terminal: Terminal) -> None:
    tables.write_table(tables.summary_table(comparison), options.out, study.inputs)
    if options.trials_out:
        tables.write_table(tables.trials_table(comparison), options.trials_out, study.inputs)
    for row in comparison.rows:
        paper = f" ({row.with_known.mean:.1f}% with the known too)" if row.with_known else ""
        figure = f"{row.unlabelled.mean:.1f}%{paper}" if row.unlabelled.trials else ""
        terminal.say(f"{row.scenario.title}, {row.route.title}: {figure} {row.note}".rstrip())
    for note in comparison.notes:
        terminal.say(note)
    terminal.say(f"Wrote {options.out}: {comparison.done:,} of {comparison.total:,} trials.")
