"""Calls against the truth."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Ints


@dataclass(frozen=True)
class ErrorCount:
    wrong: int
    scored: int

    @property
    def percent(self) -> float | None:
        return 100 * self.wrong / self.scored if self.scored else None


def count_errors(wrong: Bools, scored: Bools) -> ErrorCount:
    return ErrorCount(int((wrong & scored).sum()), int(scored.sum()))


def confusion(truth: Ints, calls: Ints, n_true: int, n_called: int) -> Ints:
    """How many samples of each true class (rows) got each call (columns)."""
    cells = np.bincount(truth * n_called + calls, minlength=n_true * n_called)
    return cells.reshape(n_true, n_called).astype(np.int64)
