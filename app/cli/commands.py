"""The commands, as thin layers over a study."""

from argparse import Namespace
from functools import partial
from itertools import compress
from pathlib import Path

from app.cli.cluster import work
from app.cli.destinations import check_destinations
from app.cli.figures import Illustrator
from app.cli.keeping import Keeper
from app.cli.opening import open_study
from app.cli.route import with_options
from app.cli.status import exit_status
from app.cli.terminal import Terminal, with_the_last
from app.formats.dataset import ExpressionDataset, Kind
from app.formats.wording import some_of
from app.study.analysis import Analysis, analysis_of
from app.study.example import example_study
from app.study.exports import export_calls, export_fractions, export_matrix, export_projection
from app.study.expression.live import gene_list
from app.study.expression.methods import GA_KNN
from app.study.expression.results import GeneList
from app.study.expression.tables import gene_table
from app.study.genotypes.advice import advice
from app.study.scoring import score
from app.study.study import Study
from app.study.tables import write_table


def run(options: Namespace) -> int:
    """Run a command and return its exit status."""
    if options.command == "worker":
        return exit_status(partial(work, options))
    if options.command == "example":
        return exit_status(partial(_example, options.kind, options.out_dir), options.scheduler)
    if options.command == "run":
        from app.cli.rerun import rerun

        return exit_status(partial(rerun, options), options.scheduler)
    return exit_status(partial(_analyse, options), options.scheduler)


def _analyse(options: Namespace, terminal: Terminal) -> None:
    study = with_options(open_study(options, terminal), options)
    fractions_out = getattr(options, "fractions_out", None)
    check_destinations([path for path in (options.out, fractions_out) if path], study.inputs)
    keeper = Keeper(options, study, terminal)
    if options.command == "export":
        export_matrix(study, options.out, terminal.progress)
        terminal.say(f"Wrote {options.out}.")
        keeper.save()
        return
    illustrator = Illustrator(options, study, terminal)
    analysis = analysis_of(study.dataset)
    if options.command == "evaluate":
        from app.cli.evaluate import evaluate  # SciPy's statistics are slow to load.

        _report_filters(study, analysis, terminal)
        evaluate(study, analysis, options, terminal, keeper)
    elif options.command == "select":
        _select(study, analysis, options.out, terminal, keeper)
    else:
        command = _project if options.command == "project" else _assign
        command(study, analysis, options.out, terminal)
        keeper.save()
    if fractions_out:
        export_fractions(study, analysis, fractions_out, terminal.progress)
        terminal.say(f"Wrote {fractions_out}: ancestry fractions.")
    illustrator.draw(analysis, keeper.result)


def _project(study: Study, analysis: Analysis, out: Path, terminal: Terminal) -> None:
    export_projection(study, analysis, out, terminal.progress)
    _report_filters(study, analysis, terminal)
    projection = analysis.project(study.labels, study.recipe)
    for note in projection.notes:
        terminal.say(note)
    if max(projection.view) > 1:
        x, y = projection.view
        terminal.say(f"axis{x + 1} and axis{y + 1} separate the known classes best.")
    terminal.say(f"Wrote {out}: {projection.title}.")


def _assign(study: Study, analysis: Analysis, out: Path, terminal: Terminal) -> None:
    calls = export_calls(study, analysis, out, terminal.progress)
    _report_filters(study, analysis, terminal)
    for note in calls.notes:
        terminal.say(note)
    axes = f" Axes used: {calls.axes_used}." if calls.axes_used else ""
    terminal.say(f"Wrote {out}: {calls.route}.{axes}")
    if flagged := calls.flag_counts:
        terminal.say(flagged)
    for line in advice(study, calls):
        terminal.say(line)
    if calls.held_out is not None and calls.held_out.any():
        errors = score(calls, study.labels, study.labels.column).unlabelled
        terminal.say(
            f"Held out in turn, {errors.wrong} of {errors.scored} known samples are missed."
        )
    if study.truth and (
        study.dataset.n_query or calls.held_out is None or not calls.held_out.any()
    ):
        scoring = score(calls, study.labels, study.truth)
        errors = scoring.unlabelled
        who = "samples of the second data set" if study.dataset.n_query else "unlabelled samples"
        terminal.say(f"{errors.wrong} of {errors.scored} {who} are misassigned.")
        if scoring.unscored:
            terminal.say(f"Not scored, as no known sample is of their class: {scoring.unscored:,}.")


def _select(
    study: Study, analysis: Analysis, out: Path, terminal: Terminal, keeper: Keeper
) -> None:
    dataset, search = study.dataset, study.recipe.selector_name == GA_KNN
    assert isinstance(dataset, ExpressionDataset)
    _report_filters(study, analysis, terminal)

    def write(genes: GeneList) -> None:
        if genes.search or not search:
            write_table(gene_table(genes, dataset), out, study.inputs)
            terminal.say(genes.search.summary if genes.search else genes.summary)
            terminal.say(f"Wrote {out}.")
            keeper.save(genes)

    with_the_last(gene_list(search, analysis, study, terminal.progress), write)


def _example(kind: Kind, folder: Path, terminal: Terminal) -> None:
    study = example_study(kind)
    analysis = analysis_of(study.dataset)
    folder.mkdir(parents=True, exist_ok=True)
    _project(study, analysis, folder / "projection.csv", terminal)
    _assign(study, analysis, folder / "calls.csv", terminal)


def _report_filters(study: Study, analysis: Analysis, terminal: Terminal) -> None:
    filtering = analysis.filtering(study.recipe, terminal.progress)
    terminal.say(filtering.summary)
    reasons = zip(study.dataset.sample_ids, filtering.left_out, strict=True)
    unplaced = compress(reasons, ~(filtering.fitted | filtering.projected))
    if left_out := [f"{sample} ({reason})" for sample, reason in unplaced]:
        terminal.say(f"Left out: {some_of(left_out)}.")
