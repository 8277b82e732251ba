"""Run trials on all cores or a cluster, and hand them over often enough for a live table."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from algorithms.work import Item, Outcome, Progress, in_the_background, stream_tasks

_SECONDS_BETWEEN_UPDATES = 0.25
_WORK_PER_UPDATE = 5  # Long tables are summarised less often, or that would become the work.


def finished_so_far(
    run: Callable[[Item, Progress], Outcome],
    tasks: Sequence[Item],
    progress: Progress,
    at_once: int = 0,
) -> Iterator[list[Outcome]]:
    """Yield the first tasks' outcomes, in order, a few times a second. The last list is whole."""
    finished: list[Outcome] = []

    def tick(*_: object) -> None:
        progress("Running trials", len(finished) / len(tasks))

    next_update = 0.0
    stream = stream_tasks(run, tasks, tick, at_once)
    with in_the_background(), closing(stream):
        for outcome in stream:
            finished.append(outcome)
            now = time.monotonic()
            if now >= next_update or len(finished) == len(tasks):
                yield finished
                spent = time.monotonic() - now
                next_update = now + max(_SECONDS_BETWEEN_UPDATES, _WORK_PER_UPDATE * spent)
