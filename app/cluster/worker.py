"""A Dask worker that can run our tasks."""

import asyncio
import signal
from collections.abc import Callable

import dask.config
from distributed import Worker
from distributed.comm import get_address_host
from distributed.utils import get_ip

from algorithms.errors import ClusterError
from algorithms.work import new_pool, silent
from app.cluster.census import RESOURCE, take_census

_SECONDS_FOR_SCHEDULER = 10.0


class _Worker(Worker):  # type: ignore[misc]
    def start_http_server(self, *_: object) -> None:
        """Dask would serve its metrics to anyone, even with the dashboard off."""


def serve(address: str, threads: int, say: Callable[[str], None]) -> None:
    """Work until a signal says to stop, or the scheduler does."""
    take_census(address, silent, _SECONDS_FOR_SCHEDULER, "worker")
    with dask.config.set({"distributed.worker.profile.enabled": False}):
        asyncio.run(_serve(address, threads, say))


async def _serve(address: str, threads: int, say: Callable[[str], None]) -> None:
    worker = _Worker(
        address,
        host=get_ip(get_address_host(address)),  # Ours, on the route to the scheduler.
        nthreads=threads,
        executor=new_pool(threads),
        resources={RESOURCE: threads},
        memory_limit=0,  # Else Dask would write the data to disk, and could pause for ever.
        death_timeout=_SECONDS_FOR_SCHEDULER,
    )
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()
    for kind in (signal.SIGINT, signal.SIGTERM):
        signal.signal(kind, lambda *_: loop.call_soon_threadsafe(stopping.set))
    try:
        await worker
    except (OSError, RuntimeError) as error:
        raise ClusterError(f"The worker cannot join {address}: {error.__cause__}") from error
    say(f"Working for {address} at {worker.address}. Threads: {threads}. Ctrl+C stops.")
    ends = [asyncio.create_task(end) for end in (worker.finished(), stopping.wait())]
    await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
    await worker.close()
    if not stopping.is_set():
        raise ClusterError(f"The scheduler at {address} has stopped, or has let this worker go.")
