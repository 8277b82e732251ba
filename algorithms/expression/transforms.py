"""Transforms of expression values. Once chosen for a table, each sees one sample at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.expression.scale import Scale, Values
from algorithms.work import Progress, map_blocks, silent, spans

# With fewer genes, a sample's overall level may be the signal and not an artefact.
FEWEST_TO_NORMALISE = 200

_LEVEL, _FLOOR = 500, 25
_SOFT_FLOOR = 0.25
_TOP_CLIPPED = 98
_VALUES_PER_BLOCK = 1_000_000


@dataclass(frozen=True)
class Transform:
    title: str
    of_rows: Callable[[Floats], Floats]
    gives_logs: bool = True

    def apply(self, values: Floats, progress: Progress = silent) -> Floats:
        changed = np.empty(values.shape)

        def fill(rows: slice) -> None:
            changed[rows] = self.of_rows(values[rows])

        blocks = spans(len(values), 1 + _VALUES_PER_BLOCK // values.shape[1])
        map_blocks(fill, blocks, progress, "Transforming")
        return changed


def choose_transform(name: str, scale: Scale, n_genes: int) -> Transform:
    """`name` is "auto", "none" or "log2"."""
    if name == "none" or (name == "auto" and not scale.is_linear):
        return Transform("used as they are", lambda rows: rows, scale.values == Values.LOGS)
    if name == "log2" or n_genes < FEWEST_TO_NORMALISE:
        if scale.positive:
            # The floor is for a second cohort, which may hold a zero.
            return Transform("log2", lambda rows: np.log2(np.where(rows <= 0, scale.least, rows)))
        return Transform("log2(x + 1), with a floor at x = 0", lambda x: np.log2(_floored(x) + 1))
    if scale.values == Values.COUNTS:
        return Transform("log2(counts per million + 1)", _log_per_million)
    return Transform(
        f"each sample scaled to a level of {_LEVEL}, floor {_FLOOR}, log2",
        lambda rows: np.log2(np.maximum(_LEVEL * _relative(rows), _FLOOR)),
    )


def steadying_transform(name: str, scale: Scale, n_genes: int) -> Transform:
    """The automatic route's input, which gives up true fold changes for even noise.

    A logarithm magnifies the noise of faint genes, and a high, soft floor holds it down.
    """
    usual = choose_transform(name, scale, n_genes)
    if n_genes < FEWEST_TO_NORMALISE:
        return usual

    def steady(rows: Floats) -> Floats:
        softened = name == "auto" and scale.is_linear
        logs = np.log(_relative(rows) + _SOFT_FLOOR) if softened else usual.of_rows(rows)
        centred = logs - np.nanmean(logs, axis=1, keepdims=True)
        return _over(centred, np.sqrt(np.nanmean(centred**2, axis=1)))

    return Transform("standardised in each sample", steady, gives_logs=False)


def _floored(rows: Floats) -> Floats:
    return np.maximum(rows, 0)


def _log_per_million(counts: Floats) -> Floats:
    # By the mean, so that a missing count does not shrink the library.
    library = np.nanmean(counts, axis=1) * counts.shape[1]
    return np.asarray(np.log2(1e6 * _over(_floored(counts), library) + 1))


def _relative(rows: Floats) -> Floats:
    """Over each sample's mean, in which a few huge values are clipped so as not to sway it."""
    rows = _floored(rows)
    caps = [_cap(row[row > 0]) for row in rows]
    return _over(rows, np.nanmean(np.minimum(rows, np.array(caps)[:, None]), axis=1))


def _cap(values: Floats) -> float:
    """A high percentile. NumPy's own partitions at several places, which is five times slower."""
    if len(values) < 2:
        return float(values.sum())
    below, fraction = divmod((len(values) - 1) * _TOP_CLIPPED / 100, 1)
    top = np.partition(values, int(below))[int(below) :]
    return float(top[0] + fraction * (top[1:].min() - top[0]))


def _over(rows: Floats, sizes: Floats) -> Floats:
    return rows / np.where(sizes > 0, sizes, 1)[:, None]
