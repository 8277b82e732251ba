"""Sums for all pairs of samples, from blocks of samples that a cluster's workers take."""

import math
from collections.abc import Callable
from contextlib import closing
from itertools import count

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.work import Progress, stream_tasks

# Products, and how many markers each pair both lack if there are gaps.
PairSums = tuple[Floats, Floats | None]

BYTE = 4  # Samples that share a byte of packed calls stay together.
_BLOCK_SAMPLES = 1024
_LEAST_ORDER = 3


def sums_by_blocks(
    sums_among: Callable[[Ints, Progress], PairSums], size: int, progress: Progress, stage: str
) -> PairSums:
    """`sums_among` takes some of range(size), in order, and gives squares of that size."""
    blocks, done = covering_blocks(size), 0
    products, both_lack = np.zeros((size, size)), None

    def tick(*_: object) -> None:
        progress(stage, done / len(blocks))

    with closing(stream_tasks(sums_among, blocks, tick)) as stream:
        for block, (some_products, some_lack) in zip(blocks, stream, strict=True):
            products[np.ix_(block, block)] = some_products
            if some_lack is not None:
                both_lack = np.zeros((size, size)) if both_lack is None else both_lack
                both_lack[np.ix_(block, block)] = some_lack
            done += 1
            tick()
    return products, both_lack


def covering_blocks(size: int) -> list[Ints]:
    """Blocks of samples, such that every pair is together in one.

    Groups of samples are the points of a q x q grid, and blocks its lines modulo the prime q. Two
    points share just one line, so only pairs within a group are repeated: 1 / q more work, where
    blocks made of two strips of samples would double it.
    """
    least = max(_LEAST_ORDER, math.ceil(size / _BLOCK_SAMPLES))
    q = next(q for q in count(least) if all(q % factor for factor in range(2, q)))
    x, y = np.divmod(np.arange(size) // BYTE * q * q // math.ceil(size / BYTE), q)
    directions = [x, *((y + slope * x) % q for slope in range(q))]
    return [np.flatnonzero(lines == line) for lines in directions for line in np.unique(lines)]
