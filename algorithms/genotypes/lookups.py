"""Products of packed calls with columns of numbers, by tables.

Four calls make a byte, so a table of 256 rows holds all that they can add to a row of sums. Looking
that up takes a third of the time that decoding and BLAS would.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from algorithms.arrays import Bytes, Floats, Ints, Singles, empty_aligned
from algorithms.compiled import compiled

_SLAB = 32  # Columns that are added at once.
TABLES = 8  # So many stay in the second-level cache, beside the sums.


def as_slabs(columns: Floats | Singles) -> Singles:
    """From (rows, c) to (slabs, rows, _SLAB)."""
    padded = np.pad(columns.astype(np.float32), ((0, 0), (0, -columns.shape[1] % _SLAB)))
    return padded.reshape(len(columns), -1, _SLAB).swapaxes(0, 1)


def from_slabs(slabs: Singles, count: int) -> Floats:
    return slabs.swapaxes(0, 1).reshape(slabs.shape[1], -1)[:, :count].astype(np.float64)


def zero_slabs(rows: int, count: int) -> Singles:
    slabs = empty_aligned((-(-count // _SLAB), rows, _SLAB), np.float32)
    slabs[:] = 0
    return slabs


def tables_of(by_code: Singles, slabs: Singles) -> Singles:
    """For each four rows, (slabs, fours, 256, _SLAB), the sum of each row times its code's value.

    `by_code` is (rows, 4). The first row of four is in an entry's low bits. Empty tables pad.
    """
    terms = by_code[:, :, None] * slabs[:, :, None, :]
    terms = np.pad(terms, ((0, 0), (0, -len(by_code) % (4 * TABLES)), (0, 0), (0, 0)))
    pairs = (terms[:, 1::2, :, None] + terms[:, ::2, None]).reshape(len(slabs), -1, 16, _SLAB)
    tables = empty_aligned((len(slabs), pairs.shape[1] // 2, 16, 16, _SLAB), np.float32)
    np.add(pairs[:, 1::2, :, None], pairs[:, ::2, None], out=tables)
    return tables.reshape(len(slabs), -1, 256, _SLAB)


@compiled
def add_by_sample(
    rows: Bytes, markers: Ints, samples: Ints, tables: Singles, sums: Singles, offset: int
) -> None:
    """To `sums`, from row `offset` on. There is a table for each four of `markers`."""
    first = samples[0] // 4
    words = np.empty((TABLES, samples[-1] // 4 + 1 - first), np.uint32)
    entries = words.view(np.uint8)
    for start in range(0, tables.shape[1], TABLES):
        for table in range(TABLES):
            four, target = markers[4 * (start + table) :], words[table]
            a, b = rows[four[0], first:], rows[four[1], first:]
            c, d = rows[four[2], first:], rows[four[3], first:]
            for byte in range(len(target)):
                # Transpose 4 markers x 4 samples, which leaves a byte for each sample.
                word = a[byte] | b[byte] << 8 | c[byte] << 16 | d[byte] << 24
                swap = (word ^ word >> 6) & 0x00CC00CC
                word ^= swap ^ swap << 6
                swap = (word ^ word >> 12) & 0x0000F0F0
                target[byte] = word ^ swap ^ swap << 12
        for slab in range(len(sums)):
            out, own = sums[slab], tables[slab, start:]
            for place in range(len(samples)):
                _add_entries(out, offset + place, own, entries, samples[place] - 4 * first)


@compiled
def add_by_marker(strip: Bytes, tables: Singles, sums: Singles) -> None:
    """There is a table for each column of `strip`, (markers, bytes), which holds four samples."""
    for slab in range(len(sums)):
        for start in range(0, tables.shape[1], TABLES):
            out, own, entries = sums[slab], tables[slab, start:], strip.T[start:]
            for marker in range(len(strip)):
                _add_entries(out, marker, own, entries, marker)


@intrinsic  # type: ignore[untyped-decorator]
def _add_entries(_: Any, out: Any, row: Any, tables: Any, entries: Any, place: Any) -> Any:
    """out[row] += tables[t, entries[t, place]] for each table. LLVM would not vectorise a loop."""
    return types.void(out, types.intp, tables, entries, types.intp), _emit_entries


def _emit_entries(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    _, row, _, _, place = arguments
    index, vector = context.get_value_type(types.intp), ir.VectorType(ir.FloatType(), _SLAB)

    def address(argument: int, *indices: Any) -> Any:
        kind = signature.args[argument]
        view = context.make_array(kind)(context, builder, arguments[argument])
        return cgutils.get_item_pointer(context, builder, kind, view, indices)

    target = builder.bitcast(address(0, row, index(0)), vector.as_pointer())
    total = builder.load(target, align=4)
    for table in map(index, range(TABLES)):
        entry = builder.zext(builder.load(address(3, table, place)), index)
        source = builder.bitcast(address(2, table, entry, index(0)), vector.as_pointer())
        total = builder.fadd(total, builder.load(source, align=4))
    builder.store(total, target, align=4)
