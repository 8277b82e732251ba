"""Map a task over a cluster's workers, and notice when they or their scheduler are lost."""

import asyncio
import pickle
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager, suppress
from operator import methodcaller
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker

from algorithms.errors import ClusterError, InputError
from algorithms.work import Item, Outcome, Progress, in_order
from app.cluster.census import RESOURCE, SECONDS_BETWEEN_TICKS, SECONDS_TO_ANSWER, with_workers
from app.cluster.parcel import Parcel, pack

_TASKS_PER_THREAD = 8  # In hand, so that neither the network nor one slow task idles a worker.
_SECONDS_BETWEEN_CHECKS = 1.0
_SECONDS_WHEN_BUSY = 60.0  # A scheduler that is passing data on can be slow to answer.
_SECONDS_TO_CLOSE = 1.0
SECONDS_TO_DELIVER = 0.3


def stream(
    address: str, task: Callable[[Item, Progress], Outcome], items: Sequence[Item], tick: Progress
) -> Generator[Outcome, None, None]:
    census = with_workers(address, tick)
    with _connected(address) as client:
        watch = _Watch(client, address, tick, census.threads)
        # A task's result, unlike scattered data, is made again if the workers that hold it die.
        # The scheduler sees only the standard library's names, as it cannot import ours.
        pickled, buffers = pack(Parcel(*pack(task)))
        parcel = _submit(client, "parcel", pickle.loads, pickled, buffers=buffers)
        # Dask gives tasks to the workers that have their input, and to the others only by degrees.
        deliveries = [_submit(client, "id", id, parcel, workers=[name]) for name in census.fit]
        wait([_fetch(client, delivery) for delivery in deliveries], SECONDS_TO_DELIVER)

        def submit(item: Item) -> Future[Outcome]:
            watch.look()
            run = methodcaller("run", pickle.dumps(item))
            return _fetch(client, _submit(client, "task", run, parcel))

        yield from in_order(submit, items, watch.queue, watch.outcome_of)


def _submit(client: Client, kind: str, *call: object, **options: object) -> Any:
    key = f"stratiscope-{kind}-{uuid4().hex}"
    return client.submit(*call, key=key, resources={RESOURCE: 1}, **options)


def _fetch(client: Client, remote: Any) -> Future[Any]:
    """`Client.get_executor` would take a result for an error if its worker died just after."""

    async def outcome() -> Any:
        return await client.gather(remote, asynchronous=True)

    return asyncio.run_coroutine_threadsafe(outcome(), client.loop.asyncio_loop)


@contextmanager
def _connected(address: str) -> Iterator[Client]:
    """Closing makes the scheduler drop the tasks and the data."""
    try:
        client = Client(address, timeout=SECONDS_TO_ANSWER, set_as_default=False)
    except OSError as error:
        raise _lost(address) from error
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close(_SECONDS_TO_CLOSE)


def _lost(address: str) -> ClusterError:
    return ClusterError(f"The connection to the scheduler at {address} was lost.")


class _Watch:
    """Dask itself would wait for ever for a worker to come."""

    def __init__(self, client: Client, address: str, tick: Progress, threads: int) -> None:
        self._client, self._address, self._tick, self._threads = client, address, tick, threads
        self._checked = time.monotonic()

    def queue(self) -> int:
        return _TASKS_PER_THREAD * self._threads

    def look(self, stage: str = "Working on the cluster", done: float | None = None) -> None:
        self._tick(stage, done)
        if self._client.status != "running":
            raise _lost(self._address)

    def outcome_of(self, future: Future[Outcome]) -> Outcome:
        self._count_workers()  # Also while all goes well, as more may have joined.
        while not wait([future], SECONDS_BETWEEN_TICKS).done:
            self.look()
            self._count_workers()
        if future.cancelled():
            raise _lost(self._address)
        match error := future.exception():
            case None:
                return future.result()
            case InputError():
                raise error
            case CancelledError() | OSError():
                raise _lost(self._address) from error
            case KilledWorker() | MemoryError():
                cause = "The work is too much for the workers' memory, or they keep dying"
                raise ClusterError(f"{cause}. Give each fewer --threads.") from error
        raise ClusterError(
            f"The cluster failed: {type(error).__name__}: {error}. Do all of its machines have the "
            "same versions of Python and the packages?"
        ) from error

    def _count_workers(self) -> None:
        if time.monotonic() > self._checked + _SECONDS_BETWEEN_CHECKS:
            self._threads = with_workers(self._address, self.look, _SECONDS_WHEN_BUSY).threads
            self._checked = time.monotonic()
