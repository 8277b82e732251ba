"""The sparse correction that missing calls need, in time proportional to their number."""

from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from algorithms.arrays import Bytes, Floats, Ints, Words, empty_aligned
from algorithms.compiled import compiled
from algorithms.genotypes.planes import EMPTY_SLOT, HOMOZYGOUS, PANEL, WORD, bit_planes, padded
from algorithms.work import Progress, map_blocks, part_of, spans

_Indices = NDArray[np.uint16]

_WIDTH = 32  # Samples decoded at once: those in 64 bits of a marker's row.
_SAMPLES_PER_TASK = 64

# Markers are decoded a chunk at a time. The shortest chunk fits the first-level cache and the
# longest the second. Between them, it is just long enough to repay the visit to each sample.
_CHUNK_WORDS = (2, 32)
_GAPS_PER_VISIT = 24


def add_gap_sums(
    out: Floats,
    rows: Bytes,
    markers: Ints,
    values: Floats,
    block_markers: int,
    progress: Progress,
    stage: str,
) -> None:
    """Add to out[i, j] the values, (markers, 4), of i's codes at the markers that j lacks."""
    for block in spans(len(markers), block_markers):
        lists = _gaps_by_sample(rows, markers[block])
        task = partial(_add_samples, out, rows, markers[block], values[block], *lists)
        report = part_of(progress, block.start / len(markers), len(markers[block]) / len(markers))
        map_blocks(task, spans(len(out), _SAMPLES_PER_TASK), report, stage)


def _gaps_by_sample(rows: Bytes, markers: Ints) -> tuple[int, Ints, _Indices]:
    """The markers in a chunk, and edges and gaps.

    With k = c * samples + j, sample j has gaps[edges[k] : edges[k + 1]] in chunk c.
    """
    slots = np.pad(markers, (0, -len(markers) % WORD), constant_values=EMPTY_SLOT)
    planes = bit_planes(rows, slots.reshape(-1, WORD), of_missing=True)
    per_word = np.bitwise_count(planes[:, :, HOMOZYGOUS])
    enough = _GAPS_PER_VISIT * per_word.size / max(1, int(per_word.sum()))
    words = int(np.clip(round(enough), *_CHUNK_WORDS))
    chunks = spans(planes.shape[1], words)
    per_chunk = [per_word[:, chunk].sum(axis=1, dtype=np.int64) for chunk in chunks]
    edges = np.cumulative_sum(np.ravel(per_chunk), include_initial=True)
    gaps = np.empty(edges[-1], np.uint16)
    map_blocks(
        lambda own: _list_gaps(planes, own.start, own.stop, words, edges, gaps),
        spans(len(planes) * PANEL, 4 * _SAMPLES_PER_TASK),
    )
    return words * WORD, edges, gaps


def _add_samples(
    out: Floats,
    rows: Bytes,
    markers: Ints,
    values: Floats,
    chunk: int,
    edges: Ints,
    gaps: _Indices,
    own: slice,
) -> None:
    size = padded(4 * rows.shape[1])
    decoded, sums = (empty_aligned((length, _WIDTH), np.float64) for length in (chunk, size))
    for first in range(own.start, own.stop, _WIDTH):
        sums.fill(0)
        _add_sums(sums, decoded, first // 4, rows, markers, values, edges, gaps)
        out[first : first + _WIDTH] += sums[: len(out)].T


@compiled
def _list_gaps(
    planes: Words, start: int, stop: int, words: int, edges: Ints, gaps: _Indices
) -> None:
    """List the set bits of samples `start` to `stop`, in chunks of so many `words`."""
    for sample in range(start, stop):
        for first in range(0, planes.shape[1], words):
            found = edges[first // words * len(planes) * PANEL + sample]
            for word in range(first, min(first + words, planes.shape[1])):
                bits = planes[sample // PANEL, word, HOMOZYGOUS, sample % PANEL]
                while bits:
                    gaps[found] = (word - first) * WORD + _lowest_bit(bits)
                    found += 1
                    bits &= bits - np.uint64(1)


@compiled
def _add_sums(
    sums: Floats,
    decoded: Floats,
    first_byte: int,
    rows: Bytes,
    markers: Ints,
    values: Floats,
    edges: Ints,
    gaps: _Indices,
) -> None:
    width = min(_WIDTH // 4, rows.shape[1] - first_byte)
    for first in range(0, len(markers), len(decoded)):
        for index in range(first, min(first + len(decoded), len(markers))):
            codes = 0
            for offset in range(width):
                codes |= rows[markers[index], first_byte + offset] << 8 * offset
            _decode(
                decoded,
                index - first,
                codes,
                values[index, 0],
                values[index, 1],
                values[index, 2],
                values[index, 3],
            )
        lists = first // len(decoded) * len(sums)
        for lacking in range(len(sums)):
            _add_rows(
                sums, lacking, decoded, gaps, edges[lists + lacking], edges[lists + lacking + 1]
            )


@intrinsic  # type: ignore[untyped-decorator]
def _lowest_bit(_: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return types.int64(types.uint64), emit


def _row_address(context: Any, builder: Any, kind: Any, table: Any, row: Any) -> Any:
    """A row of a table, (rows, _WIDTH), as one vector."""
    data = context.make_array(kind)(context, builder, table).data
    vectors = builder.bitcast(data, ir.VectorType(ir.DoubleType(), _WIDTH).as_pointer())
    return builder.gep(vectors, [row])


@intrinsic  # type: ignore[untyped-decorator]
def _decode(_: Any, table: Any, row: Any, codes: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Fill table[row] with a, b, c or d for each two bits of `codes`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def spread(value: Any) -> Any:
            first = builder.insert_element(
                ir.VectorType(value.type, _WIDTH)(None), value, ir.IntType(32)(0)
            )
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), _WIDTH)(None))

        words, *choices = map(spread, arguments[2:])
        low, high = (
            builder.icmp_unsigned(
                "!=",
                builder.and_(words, words.type([bit << 2 * lane for lane in range(_WIDTH)])),
                words.type(None),
            )
            for bit in (1, 2)
        )
        if_not, if_high = (builder.select(low, choices[code + 1], choices[code]) for code in (0, 2))
        target = _row_address(context, builder, signature.args[0], *arguments[:2])
        builder.store(builder.select(high, if_high, if_not), target, align=8)

    return types.void(table, types.intp, types.int64, a, b, c, d), emit


@intrinsic  # type: ignore[untyped-decorator]
def _add_rows(_: Any, sums: Any, row: Any, table: Any, chosen: Any, start: Any, stop: Any) -> Any:
    """sums[row] += table[chosen[start:stop]].sum(axis=0), with the running sum in registers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        sums, row, table, chosen, start, stop = arguments
        indices = context.make_array(signature.args[3])(context, builder, chosen).data
        target = _row_address(context, builder, signature.args[0], sums, row)
        total = cgutils.alloca_once_value(builder, builder.load(target, align=8))
        with cgutils.for_range(builder, stop, start=start) as loop:
            index = builder.zext(builder.load(builder.gep(indices, [loop.index])), row.type)
            source = _row_address(context, builder, signature.args[2], table, index)
            builder.store(builder.fadd(builder.load(total), builder.load(source, align=8)), total)
        builder.store(builder.load(total), target, align=8)

    return types.void(sums, types.intp, table, chosen, types.intp, types.intp), emit
