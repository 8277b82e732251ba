"""The compiled steps of the Lanczos iteration.

`basis[j]` is the j-th Lanczos vector, and `bands`, (2, size), the diagonal and off-diagonal of the
operator in that basis. An off-diagonal of 0 means that the space closed and `basis[j + 1]` is still
to be set. Past its first `size` entries, a vector may carry a linear image of itself along.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Ints, Singles
from algorithms.compiled import compiled

_CLOSED = 1e-11  # Of the operator's scale. What is left of a product below this is rounding.
_ORTHOGONAL = 1e-12  # A cosine below this is not worth a pass over the vectors.


class GraphMatrix(NamedTuple):
    """The symmetric matrix diag(diagonal) - sparse - dense - factors' diag(scales) factors.

    Row i of the sparse part has `values` at `columns`, both from starts[i] to starts[i + 1].
    `dense` is (n, n), or empty.
    """

    diagonal: Floats
    starts: Ints
    columns: NDArray[np.uint32]
    values: Floats
    dense: Floats
    factors: Floats
    scales: Floats


class Columns(NamedTuple):
    """A matrix Z, (n, rank), by columns, with its rows in `order`.

    Column j is zero but for its last lengths[j] rows, which are in `entries` from starts[j].
    """

    entries: Singles
    starts: Ints
    lengths: Ints
    order: Ints


@compiled
def orthogonalise(vector: Floats, basis: Floats, size: int) -> float:
    """Take the rows of `basis` out of `vector`, and return the length that is left."""
    own = vector[:size]
    length = _dot(own, own) ** 0.5
    for _ in range(3):
        for row in range(len(basis)):
            along = _dot(own, basis[row])
            if abs(along) > _ORTHOGONAL * length:
                _add(vector, -along, basis[row])
        before, length = length, _dot(own, own) ** 0.5
        if length > before / 2:  # Little cancelled, so little rounding is left over.
            break
    return float(length)


@compiled
def take_step(basis: Floats, bands: Floats, step: int, product: Floats) -> None:
    """Extend the basis, given the operator's product with `basis[step]`."""
    bands[0, step] = _dot(product, basis[step])
    _recur(basis, bands, step, product)
    finish_step(basis, bands, step, product)


@compiled
def finish_step(basis: Floats, bands: Floats, step: int, rest: Floats) -> None:
    """Extend the basis, given the product less its parts along the last two vectors."""
    length = orthogonalise(rest, basis[: step + 1], bands.shape[1])
    scale = abs(bands[0, step])
    for earlier in range(step):
        scale = max(scale, abs(bands[0, earlier]), bands[1, earlier])
    bands[1, step] = length if length > _CLOSED * scale else 0.0
    inverse = 1 / length if bands[1, step] else 0.0
    for index in range(len(rest)):
        basis[step + 1, index] = rest[index] * inverse


@compiled
def take_criterion_steps(
    scores: Columns, graph: GraphMatrix, basis: Floats, bands: Floats, start: int, stop: int
) -> int:
    """Steps on Z'LZ, without the GIL so that trials run side by side. Returns the next step."""
    first, rank = start - start, bands.shape[1]  # A literal 0 would compile `sweep` a second time.
    for step in range(start, stop):
        rest = np.zeros(basis.shape[1])
        pulled = begin_criterion_step(scores, graph, basis, bands, step, rest)
        sweep(scores, first, rank, pulled, rest, rest[rank:])
        finish_step(basis, bands, step, rest)
        if not bands[1, step]:
            return step + 1
    return stop


@compiled
def begin_criterion_step(
    scores: Columns, graph: GraphMatrix, basis: Floats, bands: Floats, step: int, rest: Floats
) -> Floats:
    """Return LZv, and take the recurrence's terms from `rest`. Each vector v carries Zv.

    So the step's diagonal is known before Z is read, and one `sweep` gives both the next vector
    and its image.
    """
    n, rank = len(scores.order), bands.shape[1]
    axis, pulled = np.empty(n), np.empty(n)
    for row in range(n):
        axis[scores.order[row]] = basis[step, rank + row]
    product = _times_graph(graph, axis)
    for row in range(n):
        pulled[row] = product[scores.order[row]]
    bands[0, step] = _dot(axis, product)
    _recur(basis, bands, step, rest[:rank])
    return pulled


@compiled
def sweep(
    scores: Columns, first: int, stop: int, pulled: Floats, vector: Floats, image: Floats
) -> None:
    """Add Z' pulled to `vector`, then Z vector to `image`, in the columns from `first` to `stop`.

    Memory sets the pace, so each column serves both products while it is in the cache. Columns
    come in fours of one length, padded with zeros.
    """
    for column in range(first, stop, 4):
        length = scores.lengths[column]
        z0 = scores.entries[scores.starts[column] :]
        z1, z2, z3 = z0[length:], z0[2 * length :], z0[3 * length :]
        source, target = pulled[-length:], image[-length:]
        w0 = w1 = w2 = w3 = 0.0
        for row in range(length):
            w0 += z0[row] * source[row]
            w1 += z1[row] * source[row]
            w2 += z2[row] * source[row]
            w3 += z3[row] * source[row]
        w0, w1 = _raise(vector, column, stop, w0), _raise(vector, column + 1, stop, w1)
        w2, w3 = _raise(vector, column + 2, stop, w2), _raise(vector, column + 3, stop, w3)
        for row in range(length):
            target[row] += w0 * z0[row] + w1 * z1[row] + w2 * z2[row] + w3 * z3[row]


@compiled
def _raise(vector: Floats, index: int, stop: int, amount: float) -> float:
    if index >= stop:
        return 0.0
    vector[index] += amount
    return float(vector[index])


@compiled
def _recur(basis: Floats, bands: Floats, step: int, product: Floats) -> None:
    _add(product, -bands[0, step], basis[step])
    if step:
        _add(product, -bands[1, step - 1], basis[step - 1])


@compiled
def _times_graph(graph: GraphMatrix, axis: Floats) -> Floats:
    result = np.empty(len(axis))
    for row in range(len(axis)):
        total = graph.diagonal[row] * axis[row]
        for entry in range(np.uint64(graph.starts[row]), np.uint64(graph.starts[row + 1])):
            total -= graph.values[entry] * axis[graph.columns[entry]]
        result[row] = total
    for row in range(len(graph.dense)):
        result[row] -= _dot(graph.dense[row], axis)
    for row in range(len(graph.factors)):
        _add(result, -graph.scales[row] * _dot(graph.factors[row], axis), graph.factors[row])
    return result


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
