"""Forecast what a file will come to from the part of it that is read."""

from algorithms.work import Progress, silent


class Gauge:
    """Passes progress on, and remembers how much of the file is read."""

    def __init__(self, progress: Progress = silent) -> None:
        self._progress, self._done = progress, 0.0

    def __call__(self, stage: str, done: float | None) -> None:
        self._done = done or self._done
        self._progress(stage, done)

    def forecast(self, count: float, limit: float = 0) -> float:
        """What `count` will come to by the file's end, at the least: compression is uneven.

        A count that is under a hundredth of its `limit` is too early to tell by.
        """
        is_telling = self._done > 0 and count > limit / 100
        return max(count, count / self._done / 2) if is_telling else count
