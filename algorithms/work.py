"""Progress, cancelling, and the maps that spread work over the cores or a cluster."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from functools import cache
from threading import current_thread, local
from typing import Protocol, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_POOL, _BACKGROUND = "block", "block-background"
_thread = local()

# Called with a stage's name and the share of it that is done, if known. It raises to cancel.
Progress = Callable[[str, float | None], None]


class Cluster(Protocol):
    def stream(
        self, task: Callable[[Item, Progress], Outcome], items: Sequence[Item], tick: Progress
    ) -> Generator[Outcome, None, None]:
        """As `stream_tasks`."""


_cluster: Cluster | None = None


def use_cluster(cluster: Cluster | None) -> None:
    """For the whole process. Maps that are under way stay where they are."""
    global _cluster
    _cluster = cluster


def has_cluster() -> bool:
    return _cluster is not None


def silent(stage: str, done: float | None) -> None:
    """The progress callback of a caller that neither shows progress nor cancels."""


def keep_blas_serial() -> None:
    """Call before NumPy is imported.

    `map_blocks` does the threading. BLAS threads would fight with it, NumPy's and SciPy's pools
    would fight with each other, and sums would depend on the number of cores.
    """
    for library in ("OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
        os.environ[f"{library}_THREADS"] = "1"


def executor(name: str = _POOL) -> ThreadPoolExecutor:
    """One of the process's pools, with a thread for each core that it may use."""
    return _kept_pool(name)


@cache  # It tells a default from the same value given, so the default must be filled in first.
def _kept_pool(name: str, /) -> ThreadPoolExecutor:
    return new_pool(cores(), name)


def new_pool(threads: int, name: str = _POOL) -> ThreadPoolExecutor:
    """Maps that start on one of its threads stay on that thread."""
    return ThreadPoolExecutor(threads, thread_name_prefix=name)


@contextmanager
def in_the_background() -> Iterator[None]:
    """Send this thread's maps to a second pool, so that long work cannot hold up a refit."""
    _thread.pool = _BACKGROUND
    try:
        yield
    finally:
        _thread.pool = _POOL


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def usual_queue() -> int:
    return 2 * cores() + 1


def spans(total: int, size: int) -> list[slice]:
    """Cut range(total) into slices. They never depend on the cores, so results do not either."""
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def map_blocks(
    task: Callable[[Item], Outcome],
    blocks: Sequence[Item],
    progress: Progress = silent,
    stage: str = "",
) -> list[Outcome]:
    """Run `task` on every block, in parallel, and return the outcomes in order."""
    outcomes: list[Outcome] = []
    progress(stage, 0.0)
    with closing(stream_blocks(task, blocks, queue=len(blocks))) as stream:
        for outcome in stream:
            outcomes.append(outcome)
            progress(stage, len(outcomes) / len(blocks))
    return outcomes


def stream_blocks(
    task: Callable[[Item], Outcome], blocks: Sequence[Item], queue: int = 0
) -> Generator[Outcome, None, None]:
    """Yield the outcomes in order. At most `queue` blocks are in hand: by default, few."""
    pool = getattr(_thread, "pool", _POOL)
    # A task that waited for tasks of its own could leave no thread to run them.
    if (len(blocks) == 1 and pool == _POOL) or current_thread().name.startswith(_POOL):
        yield from map(task, blocks)
        return
    submit = executor(pool).submit
    yield from in_order(lambda block: submit(task, block), blocks, lambda: queue or usual_queue())


def stream_tasks(
    task: Callable[[Item, Progress], Outcome],
    items: Sequence[Item],
    tick: Progress,
    queue: int = 0,
    *,
    local: bool = False,
) -> Generator[Outcome, None, None]:
    """As `stream_blocks`, but on the cluster if there is one, unless `local`.

    So `task` must pickle, and give all that it finds as its outcome. It goes to each worker once,
    and should hold what the items share. `tick` is called often, from any thread, and raises to
    cancel. `queue` is for this machine only.
    """
    if (cluster := _cluster) and not local:
        return cluster.stream(task, items, tick)
    return stream_blocks(lambda item: task(item, tick), items, queue)


def in_order(
    submit: Callable[[Item], Future[Outcome]],
    items: Sequence[Item],
    queue: Callable[[], int],
    outcome_of: Callable[[Future[Outcome]], Outcome] = Future.result,
) -> Generator[Outcome, None, None]:
    """Keep an executor fed with `queue()` items, and yield their outcomes."""
    queued: deque[Future[Outcome]] = deque()
    try:
        for item in items:
            queued.append(submit(item))
            while len(queued) >= queue():
                yield outcome_of(queued.popleft())
        while queued:
            yield outcome_of(queued.popleft())
    finally:
        # After a cancel, no task may go on writing to its caller's arrays.
        wait([future for future in queued if not future.cancel()])


def part_of(progress: Progress, start: float, share: float) -> Progress:
    """Report a step's own 0 to 1 as the stretch from `start` to `start + share`."""
    return lambda stage, done: progress(stage, start + share * (done or 0.0))
