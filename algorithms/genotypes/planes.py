"""Turn marker-major calls into sample-major bit planes, 64 markers to a word."""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from algorithms.arrays import Bytes, Ints, Words, empty_aligned
from algorithms.compiled import compiled
from algorithms.work import map_blocks, spans

WORD = 64
PANEL = 16  # Samples that lie side by side, so that one load fetches a word of each.
EMPTY_SLOT = -1
HOMOZYGOUS, SIGN = 0, 1

_WORDS_PER_TASK = 32


def padded(n_samples: int) -> int:
    """Samples are turned 32 at a time: those in 64 bits of a marker's row."""
    return n_samples + -n_samples % 32


def bit_planes(rows: Bytes, slots: Ints, *, of_missing: bool = False) -> Words:
    """The planes, (panels, words, 2, PANEL), of the markers in `slots`, (words, 64).

    A call is x = -1, 0 or 1: a HOMOZYGOUS bit, and a SIGN bit that counts only where that is
    set. Missing calls and empty slots are 0. With `of_missing`, x is 1 for a missing call, else 0.
    """
    shape = (padded(4 * rows.shape[1]) // PANEL, len(slots), 2, PANEL)
    planes = empty_aligned(shape, np.uint64)

    def fill(span: slice) -> None:
        square = np.zeros((WORD, shape[0] // 2), np.uint64)
        views = square, square.view(np.uint8), square.ravel()
        _fill(rows, slots[span], span.start, of_missing, *views, planes)

    map_blocks(fill, spans(len(slots), _WORDS_PER_TASK))
    return planes


@compiled
def _fill(
    rows: Bytes,
    slots: Ints,
    first_word: int,
    of_missing: bool,
    square: Words,
    square_bytes: Bytes,
    flat_square: Words,
    planes: Words,
) -> None:
    for word in range(len(slots)):
        for bit in range(WORD):
            marker, target = slots[word, bit], square_bytes[bit]
            if marker == EMPTY_SLOT:
                for byte in range(len(target)):
                    target[byte] = 0b10101010  # Heterozygotes, for which x is 0.
            else:
                _copy(target, rows[marker])
        _transpose(flat_square)
        for column in range(square.shape[1]):
            for half in range(2):
                target_planes = planes[2 * column + half, first_word + word]
                for lane in range(PANEL):
                    low = square[2 * (half * PANEL + lane), column]
                    high = square[2 * (half * PANEL + lane) + 1, column]
                    target_planes[HOMOZYGOUS, lane] = low & ~high if of_missing else ~(low ^ high)
                    target_planes[SIGN, lane] = low


@compiled
def _transpose(square: Words) -> None:
    """Transpose each column of 64 rows as a matrix of bits, by swapping ever smaller corners."""
    width, mask = 32, np.uint64(0xFFFFFFFF)
    while width:
        shift, size = np.uint64(width), len(square) // WORD * width
        for start in range(0, len(square), 2 * size):
            upper, lower = square[start : start + size], square[start + size : start + 2 * size]
            for index in range(size):
                swap = ((upper[index] >> shift) ^ lower[index]) & mask
                upper[index] ^= swap << shift
                lower[index] ^= swap
        width >>= 1
        mask ^= mask << np.uint64(width)


@intrinsic  # type: ignore[untyped-decorator]
def _copy(_: Any, target: Any, source: Any) -> Any:
    """target[: len(source)] = source, for contiguous bytes. A loop is slow on short rows."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        to, of = (
            context.make_array(kind)(context, builder, array)
            for kind, array in zip(signature.args, arguments, strict=True)
        )
        cgutils.raw_memcpy(builder, to.data, of.data, of.nitems, 1)

    return (types.void(target, source), emit) if source.layout == "C" else None
