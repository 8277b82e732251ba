"""The loops that put thousands of small pictures on a large one. Importing this compiles them."""

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Bytes, Ints
from algorithms.compiled import compiled

Pixels = NDArray[np.uint32]  # Premultiplied ARGB.


@compiled
def blend(
    image: Pixels, places: Ints, kinds: Ints, starts: Ints, offsets: Ints, colours: Pixels
) -> None:
    """Paint a mark at each place of the flat `image`, in order. All of each mark must fit.

    Kind k is the `colours` at the `offsets` from `starts[k]` to the next start.
    """
    # All four channels in one product. Unsigned indices spare numba's test for negative ones.
    even, half, eight = np.uint64(0xFF00FF00FF00FF), np.uint64(0x80008000800080), np.uint64(8)
    for point in range(len(places)):
        kind, place = kinds[point], places[point]
        for pixel in range(np.uint64(starts[kind]), np.uint64(starts[kind + 1])):
            at, colour = np.uint64(place + offsets[pixel]), np.uint64(colours[pixel])
            old = np.uint64(image[at])
            spread = (old | old << np.uint64(24)) & even
            spread = spread * (np.uint64(255) - (colour >> np.uint64(24))) + half
            spread = (spread + (spread >> eight & even)) >> eight & even
            image[at] = colour + (spread | spread >> np.uint64(24))


@compiled
def raise_to(image: Bytes, places: Ints, starts: Ints, heap: Bytes) -> None:
    """Raise the flat `image` to `heap` at each place. `starts` are the offsets of its rows."""
    for place in places:
        for row in range(len(heap)):
            start = np.uint64(place + starts[row])
            for column in range(np.uint64(heap.shape[1])):
                image[start + column] = max(image[start + column], heap[row, column])


_NONE = np.zeros(0, np.int64)
blend(np.zeros(0, np.uint32), _NONE, _NONE, _NONE, _NONE, np.zeros(0, np.uint32))
raise_to(np.zeros(0, np.uint8), _NONE, _NONE, np.zeros((0, 0), np.uint8))
