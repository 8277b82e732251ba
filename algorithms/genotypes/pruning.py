"""LD pruning: drop markers until no two in a window have a squared correlation above a bound.

The correlation is that of whole calls, over the samples that have both markers.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from algorithms.arrays import Bools, Bytes, Ints, Words, empty_aligned
from algorithms.compiled import compiled
from algorithms.genotypes.dosages import Genotypes
from algorithms.genotypes.packed import pack_codes
from algorithms.genotypes.subsets import rows_at
from algorithms.work import Progress, map_blocks, part_of, silent, spans

BLOCK_MARKERS = 2_048

_LANES = 8
_CALLED, _HOMOZYGOUS, _POSITIVE = range(3)  # A marker's planes, for calls x = -1, 0 or 1.
_STAGE = "Pruning linked markers"


def window_starts(chromosome: Ints, place: Ints, reach: int) -> Ints:
    """For markers in order, the first that is on the same chromosome and within `reach` of each."""
    # Gaps are cut down to just out of reach, and chromosomes are laid that far apart.
    steps = np.where(np.diff(chromosome) != 0, reach + 1, np.minimum(np.diff(place), reach + 1))
    along = np.cumulative_sum(steps, include_initial=True)
    return np.asarray(np.searchsorted(along, along - reach))


def prune(
    genotypes: Genotypes,
    samples: Bools,
    markers: Ints,
    starts: Ints,
    most: float,
    progress: Progress = silent,
    block_markers: int = BLOCK_MARKERS,
) -> Bools:
    """Flag the `markers` to keep. Each is compared with those from its entry in `starts` on.

    Of two linked markers the earlier stays. Blocks are pruned apart, and then against each other.
    """
    planes_of = partial(_planes, genotypes, pack_codes(3 * samples.astype(np.uint8)[None])[0])
    n_samples, blocks = int(samples.sum()), spans(len(markers), block_markers)

    def pruned(chosen: Ints, ends: Ints) -> Bools:
        keep, begins = np.ones(len(chosen), bool), np.searchsorted(chosen, starts[chosen])
        _prune(planes_of(markers[chosen]), n_samples, begins, ends, most, keep)
        return keep

    def within(block: slice) -> Bools:
        return pruned(np.arange(block.start, block.stop), np.arange(block.stop - block.start))

    keep = np.concatenate(map_blocks(within, blocks, part_of(progress, 0, 0.8), _STAGE))

    def across(seam: tuple[slice, slice]) -> Ints:
        earlier, later = (np.flatnonzero(keep[block]) + block.start for block in seam)
        earlier = earlier[earlier >= starts[seam[1].start]]
        later = later[starts[later] < seam[0].stop]
        chosen = np.concatenate([earlier, later])
        return chosen[~pruned(chosen, np.repeat([0, len(earlier)], [len(earlier), len(later)]))]

    seams = [
        (earlier, later)
        for index, later in enumerate(blocks)
        for earlier in blocks[starts[later.start] // block_markers : index]
    ]
    for linked in map_blocks(across, seams, part_of(progress, 0.8, 0.2), _STAGE):
        keep[linked] = False
    return keep


def _planes(genotypes: Genotypes, mask: Bytes, markers: Ints) -> Words:
    """(markers, 3, words), in which the samples outside `mask` are not called."""
    words = -(-len(mask) // (16 * _LANES)) * _LANES
    codes, wanted = np.zeros((len(markers), 16 * words), np.uint8), np.zeros(16 * words, np.uint8)
    rows, places = rows_at(genotypes, markers)
    codes[:, : len(mask)], wanted[: len(mask)] = rows[places], mask
    planes = empty_aligned((len(markers), 3, words), np.uint64)
    _fill(codes.view(np.uint64), wanted.view(np.uint64), planes)
    return planes


@compiled
def _fill(codes: Words, wanted: Words, planes: Words) -> None:
    """The order of the samples is of no account, so two words of codes are simply interleaved."""
    even, one, words = np.uint64(0x5555555555555555), np.uint64(1), planes.shape[2]
    for marker in range(len(codes)):
        for word in range(words):
            front, back = codes[marker, word], codes[marker, words + word]
            low = front & even | (back & even) << one
            high = front >> one & even | back & ~even
            counted = wanted[word] & even | wanted[words + word] & ~even
            planes[marker, _CALLED, word] = counted & (high | ~low)
            planes[marker, _HOMOZYGOUS, word] = counted & ~(low ^ high)
            planes[marker, _POSITIVE, word] = counted & low & high


@compiled
def _prune(planes: Words, n: int, begins: Ints, ends: Ints, most: float, keep: Bools) -> None:
    """Drop each marker that is linked to a kept one from its begin to its end."""
    totals = np.empty((len(planes), 3), np.int64)
    for one in range(len(planes)):
        totals[one, 0], totals[one, 1], totals[one, 2], _, _ = _shared_counts(planes, one, one)
        for other in range(ends[one] - 1, begins[one] - 1, -1):  # The nearest is likeliest.
            if not keep[other]:
                continue
            if totals[one, _CALLED] == n and totals[other, _CALLED] == n:
                shared, xx, x_up = n, totals[one, _HOMOZYGOUS], totals[one, _POSITIVE]
                yy, y_up = totals[other, _HOMOZYGOUS], totals[other, _POSITIVE]
            else:
                shared, xx, x_up, yy, y_up = _shared_counts(planes, one, other)
            both, opposite = _product_counts(planes, one, other)
            x, y = 2 * x_up - xx, 2 * y_up - yy
            covariance = float(shared * (both - 2 * opposite) - x * y)
            if covariance**2 > most * float(shared * xx - x * x) * float(shared * yy - y * y):
                keep[one] = False
                break


@intrinsic  # type: ignore[untyped-decorator]
def _shared_counts(_: Any, planes: Any, one: Any, other: Any) -> Any:
    """Among the samples called at both: all, and each marker's homozygotes and positives."""

    def bits(builder: Any, x: Any, y: Any) -> list[Any]:
        mine = [builder.and_(plane, y[_CALLED]) for plane in x]
        return [*mine, *(builder.and_(y[p], x[_CALLED]) for p in (_HOMOZYGOUS, _POSITIVE))]

    return types.UniTuple(types.int64, 5)(planes, types.intp, types.intp), partial(_emit, bits)


@intrinsic  # type: ignore[untyped-decorator]
def _product_counts(_: Any, planes: Any, one: Any, other: Any) -> Any:
    """The samples that are homozygous at both markers, and those with opposite signs there."""

    def bits(builder: Any, x: Any, y: Any) -> list[Any]:
        both = builder.and_(x[_HOMOZYGOUS], y[_HOMOZYGOUS])
        return [both, builder.and_(both, builder.xor(x[_POSITIVE], y[_POSITIVE]))]

    return types.UniTuple(types.int64, 2)(planes, types.intp, types.intp), partial(_emit, bits)


def _emit(
    bits: Callable[..., list[Any]], context: Any, builder: Any, signature: Any, arguments: Any
) -> Any:
    """Count the set bits of each vector that `bits` makes of two markers' planes."""
    kind, index, whole = signature.args[0], context.get_value_type(types.intp), ir.IntType(64)
    planes = context.make_array(kind)(context, builder, arguments[0])
    vector = ir.VectorType(whole, _LANES)
    popcount, add_up = (
        cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(result, [vector]), f"llvm.{name}.v{_LANES}i64"
        )
        for result, name in ((vector, "ctpop"), (whole, "vector.reduce.add"))
    )

    def load(marker: Any, plane: int, word: Any) -> Any:
        at = cgutils.get_item_pointer(context, builder, kind, planes, [marker, index(plane), word])
        return builder.load(builder.bitcast(at, vector.as_pointer()), align=8)

    totals = [cgutils.alloca_once_value(builder, vector(None)) for _ in signature.return_type]
    words = builder.extract_value(planes.shape, 2)
    with cgutils.for_range_slice(builder, index(0), words, index(_LANES)) as (word, _):
        x, y = ([load(marker, plane, word) for plane in range(3)] for marker in arguments[1:])
        for total, chosen in zip(totals, bits(builder, x, y), strict=True):
            builder.store(builder.add(builder.load(total), builder.call(popcount, [chosen])), total)
    sums = [builder.call(add_up, [builder.load(total)]) for total in totals]
    return context.make_tuple(builder, signature.return_type, sums)
