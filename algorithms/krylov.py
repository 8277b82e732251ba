"""The compiled steps of the Lanczos iteration.

`basis[j]` is the j-th Lanczos vector, and `bands` the diagonal and off-diagonal of the operator in
that basis. An off-diagonal of 0 means that the space closed and `basis[j + 1]` is still to be set.
"""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints, Singles
from algorithms.compiled import compiled

_CLOSED = 1e-11  # Of the operator's scale. What is left of a product below this is rounding.


class GraphMatrix(NamedTuple):
    """The symmetric matrix diag(diagonal) - sparse - dense - factors' diag(scales) factors.

    The sparse part has values[p] at (rows[p], columns[p]). `dense` is (n, n), or empty.
    """

    diagonal: Floats
    rows: Ints
    columns: Ints
    values: Floats
    dense: Floats
    factors: Floats
    scales: Floats


@compiled
def orthogonalise(vector: Floats, basis: Floats) -> float:
    """Take the rows of `basis` out of `vector`, and return the length that is left."""
    length = _dot(vector, vector) ** 0.5
    for _ in range(3):
        for row in range(len(basis)):
            _add(vector, -_dot(vector, basis[row]), basis[row])
        before, length = length, _dot(vector, vector) ** 0.5
        if length > before / 2:  # Little cancelled, so little rounding is left over.
            break
    return float(length)


@compiled
def take_step(basis: Floats, bands: Floats, step: int, product: Floats) -> None:
    """Extend the basis, given the operator's product with `basis[step]`."""
    scale = _dot(product, product) ** 0.5
    for earlier in range(step):
        scale = max(scale, abs(bands[0, earlier]), bands[1, earlier])
    bands[0, step] = _dot(product, basis[step])
    _add(product, -bands[0, step], basis[step])
    if step:
        _add(product, -bands[1, step - 1], basis[step - 1])
    length = orthogonalise(product, basis[: step + 1])
    bands[1, step] = length if length > _CLOSED * scale else 0.0
    for index in range(len(product)):
        basis[step + 1, index] = product[index] / length if bands[1, step] else 0.0


@compiled
def take_criterion_steps(
    scores: Singles,
    widths: Ints,
    graph: GraphMatrix,
    basis: Floats,
    bands: Floats,
    start: int,
    stop: int,
) -> int:
    """Steps on Z'LZ, without the GIL so that trials run side by side. Returns the next step."""
    n, rank = scores.shape
    axis, pulled, product = np.empty(n), np.empty(n), np.empty(rank)
    for step in range(start, stop):
        for row in range(n):
            total = 0.0
            for column in range(widths[row]):
                total += scores[row, column] * basis[step, column]
            axis[row] = total
        _times_graph(graph, axis, pulled)
        for column in range(rank):
            product[column] = 0.0
        for row in range(n):
            factor = pulled[row]
            for column in range(widths[row]):
                product[column] += scores[row, column] * factor
        take_step(basis, bands, step, product)
        if not bands[1, step]:
            return step + 1
    return stop


@compiled
def _times_graph(graph: GraphMatrix, axis: Floats, result: Floats) -> None:
    for row in range(len(axis)):
        result[row] = graph.diagonal[row] * axis[row]
    for entry in range(len(graph.values)):
        result[graph.rows[entry]] -= graph.values[entry] * axis[graph.columns[entry]]
    for row in range(len(graph.dense)):
        result[row] -= _dot(graph.dense[row], axis)
    for row in range(len(graph.factors)):
        _add(result, -graph.scales[row] * _dot(graph.factors[row], axis), graph.factors[row])


@compiled
def _dot(one: Floats, other: Floats) -> float:
    total = 0.0
    for index in range(len(one)):
        total += one[index] * other[index]
    return total


@compiled
def _add(target: Floats, factor: float, source: Floats) -> None:
    for index in range(len(target)):
        target[index] += factor * source[index]
