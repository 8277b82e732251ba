"""The sparse correction that missing calls need, in time proportional to their number."""

from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic
from numpy.typing import NDArray

from algorithms.arrays import Bytes, Floats, Ints, Words, empty_aligned
from algorithms.compiled import compiled
from algorithms.genotypes.planes import EMPTY_SLOT, HOMOZYGOUS, PANEL, WORD, bit_planes
from algorithms.work import Progress, map_blocks, part_of, spans

_Indices = NDArray[np.uint32]

_WIDTH = 16  # Samples decoded at once; a block's values for them stay in the second-level cache.
_SAMPLES_PER_TASK = 128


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
        edges, gaps = _gaps_by_sample(rows, markers[block])
        task = partial(_add_samples, out, rows, markers[block], values[block], edges, gaps)
        report = part_of(progress, block.start / len(markers), len(markers[block]) / len(markers))
        map_blocks(task, spans(len(out), _SAMPLES_PER_TASK), report, stage)


def _gaps_by_sample(rows: Bytes, markers: Ints) -> tuple[Ints, _Indices]:
    """Sample j lacks markers[gaps[edges[j] : edges[j + 1]]]."""
    slots = np.pad(markers, (0, -len(markers) % WORD), constant_values=EMPTY_SLOT)
    planes = bit_planes(rows, slots.reshape(-1, WORD), of_missing=True)
    per_sample = np.bitwise_count(planes[:, :, HOMOZYGOUS]).sum(axis=1, dtype=np.int64)
    edges = np.cumulative_sum(per_sample.ravel(), include_initial=True)
    gaps = np.empty(edges[-1], np.uint32)
    _list_gaps(planes, gaps)
    return edges, gaps


def _add_samples(
    out: Floats, rows: Bytes, markers: Ints, values: Floats, edges: Ints, gaps: _Indices, own: slice
) -> None:
    decoded = empty_aligned((len(markers), _WIDTH), np.float64)
    _add_sums(out, own.start, own.stop, decoded, rows, markers, values, edges, gaps)


@compiled
def _list_gaps(planes: Words, gaps: _Indices) -> None:
    """List the set bits of each sample in turn."""
    found = 0
    for sample in range(len(planes) * PANEL):
        for word in range(planes.shape[1]):
            bits = planes[sample // PANEL, word, HOMOZYGOUS, sample % PANEL]
            while bits:
                gaps[found] = word * WORD + np.int64(trailing_zeros(bits))
                found += 1
                bits &= bits - np.uint64(1)


@compiled
def _add_sums(
    out: Floats,
    start: int,
    stop: int,
    decoded: Floats,
    rows: Bytes,
    markers: Ints,
    values: Floats,
    edges: Ints,
    gaps: _Indices,
) -> None:
    sums = np.empty(_WIDTH)
    last_byte = rows.shape[1] - 1
    for first in range(start, stop, _WIDTH):
        for index in range(len(markers)):
            for offset in range(_WIDTH // 4):
                byte = rows[markers[index], min(first // 4 + offset, last_byte)]
                for place in range(4):
                    decoded[index, 4 * offset + place] = values[index, byte >> 2 * place & 3]
        for lacking in range(len(out)):
            _sum_rows(sums, decoded, gaps, edges[lacking], edges[lacking + 1])
            for lane in range(_WIDTH):
                out[first + lane, lacking] += sums[lane]


@intrinsic  # type: ignore[untyped-decorator]
def _sum_rows(_: Any, sums: Any, table: Any, chosen: Any, start: Any, stop: Any) -> Any:
    """sums[:] = table[chosen[start:stop]].sum(axis=0), with the running sum in registers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        target, source, indices = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(signature.args[:3], arguments, strict=False)
        )
        vector = ir.VectorType(ir.DoubleType(), _WIDTH)
        source = builder.bitcast(source, vector.as_pointer())
        total = cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range(builder, arguments[4], start=arguments[3]) as loop:
            row = builder.load(builder.gep(indices, [loop.index]))
            addend = builder.load(builder.gep(source, [row]), align=8)
            builder.store(builder.fadd(builder.load(total), addend), total)
        builder.store(builder.load(total), builder.bitcast(target, vector.as_pointer()), align=8)

    return types.void(sums, table, chosen, types.intp, types.intp), emit
