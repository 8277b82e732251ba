"""`--scheduler`, and the `worker` command."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from algorithms.errors import InputError
from algorithms.work import cores, use_cluster
from app.cli.terminal import Terminal
from app.cli.values import number
from app.cluster.connecting import DaskCluster, load_dask, scheduler_address
from app.study.parameters import Parameter

_THREADS = Parameter("threads", "", "tasks at once. Default: one for each core", 0, 1, 4096)


def add_scheduler_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler",
        type=_address,
        metavar="ADDRESS",
        help="send the data and the long work to the workers of this Dask scheduler, HOST:PORT",
    )


def add_worker_options(parser: ArgumentParser) -> ArgumentParser:
    add = parser.add_argument
    add("address", type=_address, metavar="ADDRESS", help="of `dask scheduler`, as HOST:PORT")
    add("--threads", type=partial(number, _THREADS), metavar="N", help=_THREADS.help)
    return parser


@contextmanager
def on_the_cluster(address: str | None, terminal: Terminal) -> Iterator[None]:
    """One that cannot be used is refused before any file is read or written."""
    if address:
        cluster = DaskCluster(address)
        workers = cluster.describe(terminal.progress, wait_for_workers=True)
        terminal.say(f"Cluster at {address}: {workers}.")
        use_cluster(cluster)
    try:
        yield
    finally:
        use_cluster(None)


def work(options: Namespace, terminal: Terminal) -> None:
    load_dask()
    from app.cluster.worker import serve

    serve(options.address, options.threads or cores(), terminal.say)


def _address(text: str) -> str:
    try:
        return scheduler_address(text)
    except InputError as error:
        raise ArgumentTypeError(str(error)) from None
