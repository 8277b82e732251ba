"""Progress, cancelling, and the map that spreads blocks over the cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Called with a stage's name and the share of it that is done, if known. It raises to cancel.
Progress = Callable[[str, float | None], None]


def silent(stage: str, done: float | None) -> None:
    """The progress callback of a caller that neither shows progress nor cancels."""


def keep_blas_serial() -> None:
    """Call before NumPy is imported.

    `map_blocks` does the threading. BLAS threads would fight with it, NumPy's and SciPy's pools
    would fight with each other, and sums would depend on the number of cores.
    """
    for library in ("OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
        os.environ[f"{library}_THREADS"] = "1"


@cache
def executor() -> ThreadPoolExecutor:
    """The process's pool, with a thread for each core that it may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return ThreadPoolExecutor(cores, thread_name_prefix="block")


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
    if len(blocks) == 1:
        progress(stage, 0.0)
        return [task(blocks[0])]
    futures = [executor().submit(task, block) for block in blocks]
    try:
        outcomes = []
        for index, future in enumerate(futures):
            progress(stage, index / len(futures))
            outcomes.append(future.result())
        return outcomes
    finally:
        # After a cancel, no task may go on writing to its caller's arrays.
        wait([future for future in futures if not future.cancel()])


def part_of(progress: Progress, start: float, share: float) -> Progress:
    """Report a step's own 0 to 1 as the stretch from `start` to `start + share`."""
    return lambda stage, done: progress(stage, start + share * (done or 0.0))
