"""Ask a scheduler which workers it has."""

import asyncio
import ssl
import sys
import time
from dataclasses import dataclass
from typing import Any

from distributed.core import connect, send_recv
from distributed.security import Security

from algorithms.errors import ClusterError
from algorithms.work import Progress
from app import __version__
from app.formats.wording import counted

# A Dask resource. Our workers offer it and our tasks need it, so no other worker gets our data.
_PRODUCT = "stratiscope-"
# Pickled functions are bytecode, so Python's version counts too.
_VERSION = f"{__version__}-python{sys.version_info.major}.{sys.version_info.minor}"
RESOURCE = _PRODUCT + _VERSION

_Workers = dict[str, dict[str, Any]]

SECONDS_TO_ANSWER = 5.0
SECONDS_FOR_WORKERS = 10.0
SECONDS_BETWEEN_TICKS = 0.1


@dataclass(frozen=True)
class Census:
    """The threads of the workers that can be used, by address, and what each other one lacks."""

    fit: dict[str, int]
    unfit: list[str]

    @property
    def threads(self) -> int:
        return sum(self.fit.values())

    def __str__(self) -> str:
        text = f"{counted(len(self.fit), 'worker')}, {counted(self.threads, 'thread')}"
        return f"{text}; not used: {self.describe_unfit()}" if self.unfit else text

    def describe_unfit(self) -> str:
        reasons = sorted(set(self.unfit))
        return ", ".join(f"{counted(self.unfit.count(why), 'worker')} {why}" for why in reasons)


def take_census(
    address: str, tick: Progress, seconds: float | None = None, role: str = "client"
) -> Census:
    """`role` chooses the TLS certificate."""
    try:
        workers = asyncio.run(_wait_for_answer(address, tick, seconds or SECONDS_TO_ANSWER, role))
    except OSError as error:
        causes = (error, error.__cause__)
        detail = next((f" ({cause})" for cause in causes if isinstance(cause, ssl.SSLError)), "")
        raise ClusterError(
            f"Cannot reach the scheduler at {address}{detail}. Check the address, and that "
            "`dask scheduler` is running there."
        ) from error
    fit = {name: w["nthreads"] for name, w in workers.items() if RESOURCE in w["resources"]}
    return Census(
        fit, [_why_unfit(w["resources"]) for name, w in workers.items() if name not in fit]
    )


def with_workers(address: str, tick: Progress, seconds: float | None = None) -> Census:
    """A census with a worker in it. One that is just starting is waited for."""
    deadline = time.monotonic() + SECONDS_FOR_WORKERS
    while not (census := take_census(address, tick, seconds)).fit:
        if time.monotonic() > deadline:
            has = f"only {census.describe_unfit()}" if census.unfit else "no workers"
            raise ClusterError(
                f"The scheduler at {address} has {has}. Start workers of Stratiscope "
                f"{_VERSION} with: stratiscope worker {address}"
            )
        time.sleep(2 * SECONDS_BETWEEN_TICKS)
    return census


async def _wait_for_answer(address: str, tick: Progress, seconds: float, role: str) -> _Workers:
    tick("Contacting the cluster", None)
    question = asyncio.create_task(asyncio.wait_for(_ask(address, seconds, role), seconds))
    while not (await asyncio.wait([question], timeout=SECONDS_BETWEEN_TICKS))[0]:
        tick("Contacting the cluster", None)
    return question.result()


async def _ask(address: str, seconds: float, role: str) -> _Workers:
    try:
        comm = await connect(address, seconds, **_security(address, role))
        try:
            identity = await send_recv(comm, op="identity", n_workers=-1)
        finally:
            comm.abort()
        return dict(identity["workers"])
    except (ClusterError, OSError):
        raise
    except Exception as error:  # Another kind of server can give any answer.
        raise ClusterError(f"What answers at {address} is not a Dask scheduler.") from error


def _security(address: str, role: str) -> dict[str, Any]:
    """From Dask's own configuration."""
    try:
        arguments: dict[str, Any] = Security().get_connection_args(role)
    except OSError as error:
        raise ClusterError(f"The TLS files in Dask's settings cannot be used: {error}") from error
    if address.startswith("tls://"):
        if not arguments["ssl_context"]:
            raise ClusterError(f"{address} needs a {role} certificate in Dask's TLS settings.")
    elif arguments["require_encryption"]:
        raise ClusterError("Dask's settings require encryption. Start the address with tls://.")
    return arguments


def _why_unfit(resources: dict[str, float]) -> str:
    versions = [name.removeprefix(_PRODUCT) for name in resources if name.startswith(_PRODUCT)]
    return f"of version {versions[0]}" if versions else "without Stratiscope"
