"""The samples whose labels would help most."""

from weakref import WeakKeyDictionary

import numpy as np
import scipy  # It loads `sparse` on first use, which a plain PCA never makes.

from algorithms.ancestry.assignment import Assignment
from algorithms.ancestry.atlas import Atlas
from algorithms.arrays import Bools, Floats, Ints
from algorithms.work import Progress, map_blocks, silent, spans

_STAGE = "Choosing samples to label"
_SPARE_AXES = 2
_REACH = 10  # A label's sway falls to 1/e at this neighbour,
_NEIGHBOURS = 60  # and ends at this one.
_ROWS_PER_TASK = 256

# No label changes the neighbourhoods, so each atlas's last are kept, with their number of axes.
_last: WeakKeyDictionary[Atlas, tuple[int, tuple[Ints, Floats]]] = WeakKeyDictionary()


def label_next(
    atlas: Atlas,
    assignment: Assignment,
    count: int,
    candidates: Bools | None = None,
    progress: Progress = silent,
) -> Ints:
    """Up to `count` unlabelled samples, best first, from among `candidates` if given.

    Each pick is the sample with the most doubt around it, which is then taken as settled, so the
    picks spread out. Each proposed new group gets a pick before any other is made.
    """
    n_classes = int(assignment.probabilities.any(axis=0).sum())
    near, sway = _kept_neighbourhoods(atlas, n_classes + _SPARE_AXES, progress)
    kept, each = atlas.kept, atlas.individual
    known = np.bincount(each, assignment.known[: len(each)]) > 0
    doubt = np.where(assignment.outside, 1, 1 - assignment.probabilities.max(axis=1))[kept]
    doubt[known] = 0
    open_ = ~known & (True if candidates is None else candidates[kept])
    groups = assignment.new_groups[kept]
    unvisited = groups >= 0
    picks = np.empty(min(count, int(open_.sum())), np.int64)
    starts = np.arange(0, near.size + 1, near.shape[1])
    swaying = scipy.sparse.csc_array((sway.ravel(), near.ravel(), starts), (len(near),) * 2)
    for rank in range(len(picks)):
        progress(_STAGE, None)
        gains = swaying @ doubt
        urgent = open_ & unvisited
        picks[rank] = pick = np.where(urgent if urgent.any() else open_, gains, -1).argmax()
        swayed = np.flatnonzero(near == pick)
        doubt[swayed // near.shape[1]] *= 1 - sway.flat[swayed]
        open_[pick] = False
        unvisited &= groups != groups[pick]
    return kept[picks]


def _kept_neighbourhoods(atlas: Atlas, n_axes: int, progress: Progress) -> tuple[Ints, Floats]:
    last = _last.get(atlas)
    if not last or last[0] != n_axes:
        last = _last[atlas] = n_axes, _neighbourhoods(atlas.axes[:, :n_axes], progress)
    return last[1]


def _neighbourhoods(points: Floats, progress: Progress) -> tuple[Ints, Floats]:
    """Each sample's nearest, itself among them, and how much their labels would say about it."""
    lengths, count = (points**2).sum(axis=1), min(_NEIGHBOURS, len(points))

    def search(rows: slice) -> tuple[Ints, Floats]:
        distances = np.maximum(lengths[rows, None] + lengths - 2 * points[rows] @ points.T, 0)
        near = np.argpartition(distances, count - 1, axis=1)[:, :count].copy()
        distances = np.take_along_axis(distances, near, axis=1)
        reach = np.sort(distances, axis=1)[:, min(_REACH, count // 3), None]
        return near, np.exp(-distances / np.maximum(reach, 1e-9))

    found = map_blocks(search, spans(len(points), _ROWS_PER_TASK), progress, _STAGE)
    return np.concatenate([near for near, _ in found]), np.concatenate([sway for _, sway in found])
