"""Who is fitted when the samples are too many for a matrix over all pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from xxhash import xxh3_64_intdigest

from algorithms.arrays import Bools, Floats, Ints
from algorithms.errors import InputError
from app.study.genotypes.memory import most_that_fit

MOST_EXACT = 15_000
USUAL_SIZE, LEAST_SIZE = 4_000, 20
_ROOM_FOR_KNOWN = 3 / 8  # Of the subset's size.
_PLENTY = 0.04  # Of the subset. A class with so many members in it needs no more.


@dataclass(frozen=True, eq=False)
class Subset:
    """`queue` has the samples that may be fitted, in random order. The first `size` always are."""

    n_samples: int
    queue: Ints
    size: int

    @property
    def room(self) -> int:
        """How many known samples may join."""
        return int(_ROOM_FOR_KNOWN * self.size)

    @property
    def summary(self) -> str:
        return (
            f"The fit is on a random subset of {self.size:,} of the {len(self.queue):,} samples, "
            f"which up to {self.room:,} known ones join. The rest are placed in a streaming pass."
        )

    @property
    def base(self) -> Bools:
        return self._with(self.queue[:0])

    def with_known(self, y: Ints) -> Bools:
        """Known samples join, the smallest classes' first. `y` has each sample's class."""
        classes = y[self.queue]
        places = np.flatnonzero(classes >= 0)
        places = places[np.argsort(classes[places], kind="stable")]
        of = classes[places]
        rank = np.arange(len(of)) - np.searchsorted(of, of)
        held = np.bincount(of, places < self.size)
        waiting = (places >= self.size) & (held[of] < _PLENTY * self.size)
        places, rank = places[waiting], rank[waiting]
        return self._with(self.queue[places[np.lexsort((places, rank))[: self.room]]])

    def with_labelled(self, labelled: Bools) -> Bools:
        """For a comparison, whose samples must be chosen without a look at their classes."""
        rest = self.queue[self.size :]
        return self._with(rest[labelled[rest]][: self.room])

    def _with(self, joining: Ints) -> Bools:
        fitted = np.zeros(self.n_samples, bool)
        fitted[self.queue[: self.size]] = fitted[joining] = True
        return fitted


def subset_of(ids: Sequence[str], candidates: Bools, at_most: int) -> Subset | None:
    """None if all `candidates` can be fitted. With `at_most` 0, the memory decides."""
    if 0 < at_most < LEAST_SIZE:
        raise InputError(f"Fit at most must be {LEAST_SIZE} or more, or 0 to choose by memory.")
    limit = at_most or min(MOST_EXACT, most_that_fit())
    if candidates.sum() <= limit:
        return None
    # By id, so that neither the file's order nor leaving some out draws the others anew.
    lots: Floats = np.array(
        [xxh3_64_intdigest(name.encode()) for name in compress(ids, candidates)], float
    )
    queue = np.flatnonzero(candidates)[np.argsort(lots, kind="stable")]
    return Subset(len(candidates), queue, at_most or min(USUAL_SIZE, limit // 2))
