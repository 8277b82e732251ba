"""Inner products of samples by counting bits.

For calls x in {-1, 0, 1}, held as a homozygous plane h and a sign plane s,

    x_i . x_j = popcount(h_i & h_j) - 2 popcount(h_i & h_j & (s_i ^ s_j)).
"""

from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from algorithms.arrays import Bytes, Floats, Ints, Words
from algorithms.compiled import compiled
from algorithms.genotypes.planes import EMPTY_SLOT, HOMOZYGOUS, PANEL, SIGN, WORD, bit_planes
from algorithms.work import Progress, map_blocks, part_of, spans

_LANES = 8  # LLVM splits these vectors to suit the processor.
_TILE_ROWS = 4  # With two counts for each of 4 x 16 pairs, a tile fills 16 vector registers.
_STRIPE = 128  # Rows that one task owns; their planes stay in the second-level cache.


def add_products(
    out: Floats,
    rows: Bytes,
    markers: Ints,
    weights: Floats,
    block_markers: int,
    progress: Progress,
    stage: str,
    *,
    of_missing: bool = False,
) -> None:
    """Add the sum of weight * x_i * x_j over `markers` to the lower triangle of `out`.

    `out` is square, of `planes.padded` size; entries just above its diagonal are spoilt. Markers
    of equal weight must be adjacent, and the fewer distinct weights, the faster.
    """
    slots, word_weights = _fill_words(markers, weights)
    stripes = range(0, len(out), _STRIPE)[::-1]  # Longest first, so the cores finish together.
    for block in spans(len(slots), max(1, block_markers // WORD)):
        planes = bit_planes(rows, slots[block], of_missing=of_missing)
        edges = _run_edges(word_weights[block])
        task = partial(_add_stripe, out, planes, edges, word_weights[block][edges[:-1]])
        report = part_of(progress, block.start / len(slots), len(slots[block]) / len(slots))
        map_blocks(task, stripes, report, stage)


def _run_edges(values: Floats) -> Ints:
    """Where each run of equal values starts, and where the last one ends."""
    return np.flatnonzero(np.diff(values, prepend=np.inf, append=np.inf))


def _fill_words(markers: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """Deal markers into words, (words, 64), that each have one weight."""
    edges = _run_edges(weights)
    sizes = np.diff(edges)
    gaps = -sizes % WORD
    slots = np.insert(markers, np.repeat(edges[1:], gaps), EMPTY_SLOT).reshape(-1, WORD)
    return slots, np.repeat(weights[edges[:-1]], (sizes + gaps) // WORD)


@compiled
def _add_stripe(out: Floats, planes: Words, edges: Ints, weights: Floats, first: int) -> None:
    last = min(first + _STRIPE, len(out))
    for column in range(0, last, PANEL):
        for row in range(max(first, column), last, _TILE_ROWS):
            for run in range(len(weights)):
                _add_tile(out, planes, row, column, edges[run], edges[run + 1], weights[run])


@intrinsic  # type: ignore[untyped-decorator]
def _add_tile(
    _: Any, out: Any, planes: Any, row: Any, column: Any, start: Any, stop: Any, weight: Any
) -> Any:
    """out[row : row + 4, column : column + 16] += weight * products over words start to stop."""
    return types.void(out, planes, *[types.intp] * 4, weight), _emit_tile


def _emit_tile(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    out, planes, row, column, start, stop, weight = arguments
    index = context.get_value_type(types.intp)
    counts = ir.VectorType(ir.IntType(64), _LANES)
    reals = ir.VectorType(ir.DoubleType(), _LANES)
    popcount = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(counts, [counts]), f"llvm.ctpop.v{_LANES}i64"
    )

    def address(argument: int, array: Any, *indices: Any) -> Any:
        kind = signature.args[argument]
        view = context.make_array(kind)(context, builder, array)
        return cgutils.get_item_pointer(context, builder, kind, view, indices)

    def word_address(sample: Any, offset: int, word: Any, plane: int) -> Any:
        panel, lane = builder.udiv(sample, index(PANEL)), builder.urem(sample, index(PANEL))
        return address(1, planes, panel, word, index(plane), builder.add(lane, index(offset)))

    def load(pointer: Any, vector: Any) -> Any:
        return builder.load(builder.bitcast(pointer, vector.as_pointer()), align=8)

    def spread(value: Any) -> Any:
        vector = ir.VectorType(value.type, _LANES)(None)
        first = builder.insert_element(vector, value, ir.IntType(32)(0))
        return builder.shuffle_vector(first, vector, ir.VectorType(ir.IntType(32), _LANES)(None))

    cells = [(down, across) for down in range(_TILE_ROWS) for across in range(0, PANEL, _LANES)]
    totals = {
        cell: [cgutils.alloca_once_value(builder, counts(None)) for _ in range(2)] for cell in cells
    }
    with cgutils.for_range(builder, stop, start=start) as loop:
        for down, across in cells:
            (row_h, column_h), (row_s, column_s) = (
                (
                    spread(builder.load(word_address(row, down, loop.index, plane))),
                    load(word_address(column, across, loop.index, plane), counts),
                )
                for plane in (HOMOZYGOUS, SIGN)
            )
            both = builder.and_(row_h, column_h)
            opposite = builder.and_(both, builder.xor(row_s, column_s))
            for total, bits in zip(totals[down, across], (both, opposite), strict=True):
                builder.store(
                    builder.add(builder.load(total), builder.call(popcount, [bits])), total
                )

    for down, across in cells:
        both, opposite = (builder.load(total) for total in totals[down, across])
        product = builder.sitofp(builder.sub(both, builder.add(opposite, opposite)), reals)
        target = address(0, out, builder.add(row, index(down)), builder.add(column, index(across)))
        updated = builder.fadd(load(target, reals), builder.fmul(product, spread(weight)))
        builder.store(updated, builder.bitcast(target, reals.as_pointer()), align=8)
