"""The way to a cluster. Dask is imported only once there is work for it."""

import logging
import re
import warnings
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass

from algorithms.errors import ClusterError
from algorithms.work import Item, Outcome, Progress

_ADDRESS = re.compile(r"(?:(tcp|tls)://)?([\w.-]+|\[[\da-f:.]+\]):(\d{1,5})/?", re.A | re.I)
_LAST_PORT = 65_535
_NOISY = ("asyncio", "distributed", "distributed.client", "distributed.gc", "tornado.application")


def scheduler_address(text: str) -> str:
    """The address in full."""
    found = _ADDRESS.fullmatch(text.strip())
    if not found or not 0 < int(found[3]) <= _LAST_PORT:
        raise ClusterError(
            f'"{text}" is no address of a scheduler. Write HOST:PORT, such as 127.0.0.1:8786, or '
            "tls://HOST:PORT."
        )
    return f"{(found[1] or 'tcp').lower()}://{found[2]}:{found[3]}"


def load_dask() -> None:
    """Also silence it: it logs a traceback for each lost connection, where we give a message."""
    try:
        from distributed.versions import VersionMismatchWarning
    except ImportError as error:
        raise ClusterError(
            "A cluster needs Dask. Install Stratiscope with its cluster extra, as in: "
            'pip install ".[cluster]"'
        ) from error
    for name in _NOISY:
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    warnings.filterwarnings("ignore", category=VersionMismatchWarning)
    warnings.filterwarnings("ignore", "Sending large graph")


@dataclass(frozen=True)
class DaskCluster:
    """It holds no connection between maps, so a scheduler may be restarted meanwhile."""

    address: str

    def describe(self, progress: Progress, *, wait_for_workers: bool = False) -> str:
        load_dask()
        from app.cluster.census import take_census, with_workers

        return str((with_workers if wait_for_workers else take_census)(self.address, progress))

    def stream(
        self, task: Callable[[Item, Progress], Outcome], items: Sequence[Item], tick: Progress
    ) -> Generator[Outcome, None, None]:
        load_dask()
        from app.cluster.client import stream

        return stream(self.address, task, items, tick)
