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

# Rows that one task owns; their planes stay in the second-level cache. Taller stripes read the
# columns' planes less often, and shorter ones share a small matrix between the cores.
_STRIPE, _TALL_STRIPE, _TALL_FROM = 128, 256, 4096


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
    height = _TALL_STRIPE if len(out) >= _TALL_FROM else _STRIPE
    # Longest first, so the cores finish together.
    stripes = [(stripe.start, stripe.stop) for stripe in spans(len(out), height)[::-1]]
    for block in spans(len(slots), max(1, block_markers // WORD)):
        planes = bit_planes(rows, slots[block], of_missing=of_missing)
        edges = _run_edges(word_weights[block])
        run_weights = word_weights[block][edges[:-1]]
        task = partial(_add_stripe, out, planes, edges, run_weights, not of_missing)
        report = part_of(progress, block.start / len(slots), len(slots[block]) / len(slots))
        map_blocks(task, stripes, report, stage)


def order_by_weight(weights: Floats) -> Ints:
    """An order that brings equal positive weights together, each run in the order of the file."""
    # Such floats sort as their bits do, and a plain sort is much faster than a stable argsort.
    keys = weights.astype(np.float32).view(np.int32).astype(np.int64) << 32
    return np.sort(keys | np.arange(len(keys))) & 0xFFFFFFFF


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
def _add_stripe(
    out: Floats, planes: Words, edges: Ints, weights: Floats, signed: bool, stripe: tuple[int, int]
) -> None:
    first, last = stripe
    for column in range(0, last, PANEL):
        for row in range(max(first, column), last, _TILE_ROWS):
            _add_tile(out, planes, edges, weights, signed, row, column)


@intrinsic  # type: ignore[untyped-decorator]
def _add_tile(
    _: Any, out: Any, planes: Any, edges: Any, weights: Any, signed: Any, row: Any, col: Any
) -> Any:
    """out[row : row + 4, col : col + 16] += each run's weight times its words' products."""
    return types.void(out, planes, edges, weights, signed, types.intp, types.intp), _emit_tile


def _emit_tile(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    out, planes, edges, weights = (
        context.make_array(kind)(context, builder, array)
        for kind, array in zip(signature.args[:4], arguments, strict=False)
    )
    signed, row, column = arguments[4:]
    index = context.get_value_type(types.intp)
    counts = ir.VectorType(ir.IntType(64), _LANES)
    reals = ir.VectorType(ir.DoubleType(), _LANES)

    def call(name: str, result: Any, *operands: Any) -> Any:
        kind = ir.FunctionType(result, [operand.type for operand in operands])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
        return builder.call(function, operands)

    def at(pointer: Any, *offsets: Any) -> Any:
        for offset in offsets:
            pointer = builder.gep(pointer, [index(offset) if isinstance(offset, int) else offset])
        return pointer

    def load(pointer: Any, vector: Any) -> Any:
        return builder.load(builder.bitcast(pointer, vector.as_pointer()), align=8)

    def spread(value: Any) -> Any:
        vector = ir.VectorType(value.type, _LANES)(None)
        first = builder.insert_element(vector, value, ir.IntType(32)(0))
        return builder.shuffle_vector(first, vector, ir.VectorType(ir.IntType(32), _LANES)(None))

    def first_word(sample: Any) -> Any:
        panel_size = builder.mul(builder.extract_value(planes.shape, 1), index(2 * PANEL))
        panel = builder.mul(builder.udiv(sample, index(PANEL)), panel_size)
        return at(planes.data, panel, builder.urem(sample, index(PANEL)))

    def pairs(word: Any, down: int, across: int) -> tuple[Any, Any]:
        """The bits where both samples are homozygous, and where they are opposite."""
        offset = builder.mul(word, index(2 * PANEL))
        (row_h, column_h), (row_s, column_s) = (
            (
                spread(builder.load(at(own, offset, plane * PANEL + down))),
                load(at(other, offset, plane * PANEL + across), counts),
            )
            for plane in (HOMOZYGOUS, SIGN)
        )
        both = builder.and_(row_h, column_h)
        return both, builder.and_(both, builder.xor(row_s, column_s))

    cells = [(down, across) for down in range(_TILE_ROWS) for across in range(0, PANEL, _LANES)]
    width, own, other = builder.extract_value(out.shape, 1), first_word(row), first_word(column)
    targets = {
        (down, across): at(
            out.data, builder.mul(builder.add(row, index(down)), width), column, across
        )
        for down, across in cells
    }
    # `out` is far larger than the caches, so its cells are sent for now, and added to at the end.
    for target in targets.values():
        for_writing = [ir.IntType(32)(flag) for flag in (1, 3, 1)]
        call("prefetch.p0", ir.VoidType(), builder.bitcast(target, cgutils.voidptr_t), *for_writing)
    sums = {cell: cgutils.alloca_once_value(builder, reals(None)) for cell in cells}
    with cgutils.for_range(builder, weights.nitems) as run:
        start, stop = (builder.load(at(edges.data, run.index, end)) for end in (0, 1))
        totals = {
            cell: [cgutils.alloca_once_value(builder, counts(None)) for _ in range(2)]
            for cell in cells
        }
        with builder.if_else(signed) as branches:
            # Without signs, no pair is opposite, which saves half the work.
            for branch, kinds in zip(branches, (2, 1), strict=True):
                with branch, cgutils.for_range(builder, stop, start=start) as loop:
                    for cell in cells:
                        for total, bits in zip(
                            totals[cell][:kinds], pairs(loop.index, *cell), strict=False
                        ):
                            count = call(f"ctpop.v{_LANES}i64", counts, bits)
                            builder.store(builder.add(builder.load(total), count), total)

        weight = spread(builder.load(at(weights.data, run.index)))
        for cell in cells:
            both, opposite = (builder.load(total) for total in totals[cell])
            product = builder.sub(both, builder.add(opposite, opposite))
            # Only AVX-512 can convert 64-bit integers a vector at a time.
            product = builder.sitofp(
                builder.trunc(product, ir.VectorType(ir.IntType(32), _LANES)), reals
            )
            updated = builder.fadd(builder.load(sums[cell]), builder.fmul(product, weight))
            builder.store(updated, sums[cell])

    for cell, target in targets.items():
        updated = builder.fadd(load(target, reals), builder.load(sums[cell]))
        builder.store(updated, builder.bitcast(target, reals.as_pointer()), align=8)
