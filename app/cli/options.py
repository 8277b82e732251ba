"""The command line's grammar. Method options come from their declarations."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from algorithms.errors import InputError
from app import __version__
from app.cli.cluster import add_scheduler_option, add_worker_options
from app.cli.conflicts import conflict
from app.cli.figures import add_figure_options, figure_conflict
from app.cli.opening import add_data_argument, add_reading_options
from app.cli.roles import add_role_options
from app.cli.studies import add_run_options, add_save_option
from app.cli.values import add_parameters, flag_of, names_from, number
from app.formats.dataset import Kind
from app.formats.replacing import is_study
from app.study.choices import AUTO, NONE, Catalogue
from app.study.expression import plan as expression_plan
from app.study.expression.methods import BIASED_SELECTORS, SELECTORS
from app.study.expression.parameters import (
    DIMENSION,
    FOLD_SETS,
    GENE_LIST,
    RULE,
    TRANSFORM,
    VARIANCE,
)
from app.study.genotypes import plan
from app.study.genotypes.parameters import FILTERS, KERNEL
from app.study.parameters import DIMS, SEED, Parameter
from app.study.recipe import CATALOGUES

_COMMANDS = {
    "export": "write the data as read, unfiltered and untransformed",
    "project": "write each sample's place on the axes of a projection",
    "assign": "write each sample's call",
    "select": "write the genes, best first",
    "evaluate": "hide some labels, many times over, and write each method's error",
    "quality": "write each sample's quality, and check genotypes for relatives and suspect axes",
    "run": "compute a saved study again, and write its CSV files",
    "example": "run project and assign on a simulated example",
    "worker": "lend this machine to a cluster, for commands that are given --scheduler",
}
SIX_TABLES = "six-tables"
EXTRA_FILES = {
    "trials_out": "every trial",
    "confusion_out": "each expression route's confusion table",
    "times_out": "the time that each expression route takes",
}
QUALITY_FILES = {
    "steps": "what each filter takes",
    "kinship": "the pairs of duplicates and relatives",
    "fst": "Hudson's Fst between the labelled classes",
    "loadings": "each marker's loading on each axis",
}

_METHODS = list(dict.fromkeys(name for c in CATALOGUES.values() for name in c.methods))
_PLOTS = list(dict.fromkeys(name for c in CATALOGUES.values() for name in c.plots))
_CLASSIFIERS = list(dict.fromkeys(name for c in CATALOGUES.values() for name in c.classifiers))
_TRIALS = Parameter(
    "trials",
    "",
    f"Default: {plan.DEFAULT_TRIALS} draws, or {expression_plan.DEFAULT_SPLITS} splits.",
    default=0,
    low=1,
    high=plan.MOST_TRIALS,
)
_FOLDS = Parameter(
    "folds", "", f"For expression. Default: {expression_plan.DEFAULT_FOLDS}.", 0, 2, 1000
)


def parse(arguments: Sequence[str]) -> Namespace:
    """The options. `command` is None for the window."""
    if arguments and arguments[0] in _COMMANDS:
        return _parse_command(arguments[0], arguments[1:])
    commands = "\n".join(f"  {name:9}{summary}" for name, summary in _COMMANDS.items())
    parser = ArgumentParser(
        "stratiscope",
        usage="stratiscope [FILE ...] [options]\n       stratiscope COMMAND [options]",
        description="Without a command, opens the window.",
        epilog=f"commands, each with its own --help:\n{commands}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="a study, or data and perhaps its sheet"
    )
    parser.add_argument(
        "--example",
        nargs="?",
        const=Kind.GENOTYPES,
        type=Kind,
        choices=list(Kind),
        help="open a simulated example",
    )
    parser.add_argument("--version", action="version", version=f"stratiscope {__version__}")
    add_reading_options(parser)
    parser.set_defaults(command=None)
    options, extra = parser.parse_known_args(arguments)
    first = options.files[0] if options.files else None
    if first and (extra or options.files[1:]) and not first.exists():
        close = get_close_matches(str(first), _COMMANDS, 1) or _COMMANDS
        parser.error(f"{first} is not a command. Try: {', '.join(close)}")
    if extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    if options.example and first:
        parser.error("give FILE or --example, not both")
    if (options.labels or options.label_column) and first and is_study(first):
        parser.error("a study has its own labels; import others in the window")
    if (options.labels or options.label_column) and not first:
        parser.error("labels need a FILE of data")
    return options


def _parse_command(command: str, arguments: Sequence[str]) -> Namespace:
    parser = ArgumentParser(f"stratiscope {command}", description=_COMMANDS[command].capitalize())
    parser.set_defaults(command=command, scheduler=None)
    if command == "worker":
        return add_worker_options(parser).parse_args(arguments)
    if command != "export":
        add_scheduler_option(parser)
    if command == "run":
        return add_run_options(parser).parse_args(arguments)
    if command == "example":
        parser.add_argument(
            "kind", nargs="?", default=Kind.GENOTYPES, type=Kind, choices=list(Kind)
        )
        folder = Path("stratiscope-example")
        parser.add_argument("--out-dir", type=Path, default=folder, help=f"default: {folder}")
        return parser.parse_args(arguments)

    add_data_argument(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="CSV", help="the file to write")
    add_save_option(parser)
    add_reading_options(parser)
    if command in ("project", "assign"):
        _add_route_options(parser, command)
    elif command == "select":
        parser.add_argument("--selector", required=True, choices=SELECTORS)
    elif command == "evaluate":
        _add_evaluation_options(parser)
    elif command == "quality":
        _add_quality_options(parser)
    if command not in ("export", "select"):
        add_role_options(parser)
    if command in ("assign", "evaluate"):
        parser.add_argument(
            "--group-column",
            metavar="NAME",
            help="expression: samples that share a value here, such as a patient, stay together",
        )
    add_parameters(parser, [SEED, *[DIMS] * (command in ("project", "quality"))])
    for kind, catalogue in CATALOGUES.items():
        add_parameters(parser.add_argument_group(f"for {kind}"), _settings(command, catalogue))
    add_figure_options(parser, command)
    options = parser.parse_args(arguments)
    if problem := conflict(command, vars(options)) or figure_conflict(vars(options)):
        parser.error(problem)
    return options


def _settings(command: str, catalogue: Catalogue) -> list[Parameter]:
    """Those that act on this command's result."""
    selecting = [p for choice in catalogue.selectors.values() for p in choice.parameters]
    projecting = [p for choice in catalogue.methods.values() for p in choice.parameters]
    if command == "export":
        return [TRANSFORM] * (TRANSFORM in catalogue.preparation)
    if command == "quality":
        return [*FILTERS, *KERNEL] if catalogue.preparation == FILTERS else []
    if command == "select":
        wanted = [*catalogue.preparation, *selecting] if selecting else []
        return [p for p in dict.fromkeys(wanted) if p != FOLD_SETS]
    unused = {DIMS, SEED, *GENE_LIST}
    if command == "project":
        unused |= set(catalogue.parameters) - {*catalogue.preparation, *selecting, *projecting}
        unused |= {DIMENSION, VARIANCE, RULE}
    return [parameter for parameter in catalogue.parameters if parameter not in unused]


def _add_route_options(parser: ArgumentParser, command: str) -> None:
    projects = command == "project"
    parser.add_argument(
        "--method",
        choices=_PLOTS if projects else _METHODS,
        help="default: llda for genotypes, and pca for expression" if projects else None,
    )
    parser.add_argument("--selector", choices=[NONE, *SELECTORS], help="for expression")
    if not projects:
        parser.add_argument(
            "--classifier",
            choices=[AUTO, *_CLASSIFIERS],
            help="default: auto; with --method, nearest-mean for genotypes and svm for expression",
        )
        parser.add_argument(
            "--fractions-out",
            type=Path,
            metavar="CSV",
            help="genotypes: also write each sample's ancestry fractions",
        )
    _add_query_option(parser)


def _add_query_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--query",
        type=Path,
        action="append",
        metavar="DATA2",
        help="a second data set, matched by marker or gene. Its samples come last. May be repeated",
    )


def _add_quality_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--method", choices=("kernel-pca", "pca"), help="the axes to check. Default: kernel-pca"
    )
    _add_query_option(parser)
    for name, what in QUALITY_FILES.items():
        parser.add_argument(f"--{name}-out", type=Path, metavar="CSV", help=f"also write {what}")


def _add_evaluation_options(parser: ArgumentParser) -> None:
    protocols = dict.fromkeys([*plan.PROTOCOLS, SIX_TABLES, *expression_plan.PROTOCOLS])
    parser.add_argument("--protocol", required=True, choices=protocols)
    for name, allowed in (
        ("methods", [AUTO, *_METHODS]),
        ("selectors", [NONE, *SELECTORS, *BIASED_SELECTORS]),
        ("classifiers", [AUTO, *_CLASSIFIERS]),
    ):
        parser.add_argument(
            f"--{name}",
            type=partial(names_from, allowed),
            default=(),
            metavar="A,B",
            help=f"of {', '.join(allowed)}",
        )
    parser.add_argument(
        "--known",
        type=_known,
        metavar="RANGE",
        help=f"Members revealed in a class: 3, 2-4, 10%% or 2-20%%. Default: {plan.DEFAULT_KNOWN}.",
    )
    for count in (_TRIALS, _FOLDS):
        parser.add_argument(
            flag_of(count.name), type=partial(number, count), metavar="N", help=count.help
        )
    parser.add_argument(
        "--table", type=int, choices=(2, 3), help="expression: the routes of the paper's table"
    )
    parser.add_argument(
        "--curve", choices=expression_plan.SWEEPS, help="expression: repeat over this setting"
    )
    for name, what in EXTRA_FILES.items():
        parser.add_argument(flag_of(name), type=Path, metavar="CSV", help=f"also write {what}")


def _known(text: str) -> plan.Known:
    try:
        return plan.Known.parse(text)
    except InputError as error:
        raise ArgumentTypeError(str(error)) from None
