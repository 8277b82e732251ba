"""A symmetric matrix times a vector. Memory sets the pace, so only the lower triangle is read."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.compiled import compiled
from algorithms.work import map_blocks, spans

_ROWS_PER_TASK = 640


def times(matrix: Floats, vector: Floats) -> Floats:
    """`matrix` may be the corner of a wider one."""
    if matrix.strides[1] != matrix.itemsize:
        matrix = np.ascontiguousarray(matrix.T)
    # As one run of memory, since numba would not vectorise the rows of a corner.
    step = matrix.strides[0] // matrix.itemsize
    length = (len(matrix) - 1) * step + len(matrix)
    flat = np.lib.stride_tricks.as_strided(matrix, (length,), (matrix.itemsize,), writeable=False)

    def share(rows: slice) -> Floats:
        product = np.zeros(len(vector))
        _add_rows(flat, step, rows.start, rows.stop, vector, product)
        return product

    blocks = spans(len(matrix), _ROWS_PER_TASK)[::-1]  # Longest first.
    return sum(map_blocks(share, blocks), np.zeros(len(vector)))


@compiled
def _add_rows(
    flat: Floats, step: int, start: int, stop: int, vector: Floats, product: Floats
) -> None:
    for first in range(start, stop, 4):
        # Four rows at a time keep more of the memory's bandwidth in use than one.
        shared = first if first + 4 <= stop else 0
        if shared:
            a, b = flat[first * step :], flat[(first + 1) * step :]
            c, d = flat[(first + 2) * step :], flat[(first + 3) * step :]
            of_a, of_b = vector[first], vector[first + 1]
            of_c, of_d = vector[first + 2], vector[first + 3]
            to_a = to_b = to_c = to_d = 0.0
            for at in range(shared):
                to_a += a[at] * vector[at]
                to_b += b[at] * vector[at]
                to_c += c[at] * vector[at]
                to_d += d[at] * vector[at]
                product[at] += a[at] * of_a + b[at] * of_b + c[at] * of_c + d[at] * of_d
            product[first], product[first + 1] = to_a, to_b
            product[first + 2], product[first + 3] = to_c, to_d
        for row in range(first, min(first + 4, stop)):
            product[row] += flat[row * step + row] * vector[row]
            for column in range(shared, row):
                product[row] += flat[row * step + column] * vector[column]
                product[column] += flat[row * step + column] * vector[row]
