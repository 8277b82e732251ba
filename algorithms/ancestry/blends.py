"""The point of a simplex that is nearest to each of many points, from inner products alone."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.compiled import compiled

_STEPS_PER_SOURCE = 20  # A bound, in case rounding makes the search go round.
_ROUNDING = 1e-12


def nearest_blends(
    among: Floats, pulls: Floats, lengths: Floats | float = 0.0
) -> tuple[Floats, Floats]:
    """Each point's shares of the sources, and its squared distance from that blend.

    The arguments are inner products: of sources, of points with sources, and of each point with
    itself.
    """
    blends = _nearest_blends(np.ascontiguousarray(among), np.ascontiguousarray(pulls))
    return blends, lengths + ((blends @ among - 2 * pulls) * blends).sum(axis=1)


@compiled
def _nearest_blends(among: Floats, pulls: Floats) -> Floats:
    """Minimise q'Aq / 2 - q'p on the simplex, by an active set of sources.

    Close sources make the problem ill-conditioned, so that plain descent would stop far short.
    """
    count, least = len(among), _ROUNDING * (np.abs(among).max() + _ROUNDING)
    blends, root = np.zeros(pulls.shape), np.empty((count, count))
    slopes, step, active = np.empty(count), np.empty(count), np.empty(count, np.int64)
    for sample in range(len(pulls)):
        blend, pull = blends[sample], pulls[sample]
        for source in range(count):
            slopes[source] = among[source, source] / 2 - pull[source]
        active[0], size, settled = slopes.argmin(), 1, True
        blend[active[0]] = 1.0
        for _ in range(_STEPS_PER_SOURCE * count):
            for source in range(count):
                slopes[source] = -pull[source]
            for member in active[:size]:
                for source in range(count):
                    slopes[source] += blend[member] * among[member, source]
            if settled:  # The best blend of the active sources is found. Would another help?
                taker = slopes.argmin()
                if blend[taker] > 0 or slopes[taker] > slopes[active[0]] - least:
                    break
                active[size] = taker
                size += 1
            _newton_step(among, slopes, active[:size], least, root, step)
            reach, spent = 1.0, -1
            for at in range(size):
                if blend[active[at]] + reach * step[at] < 0:
                    reach, spent = -blend[active[at]] / step[at], at
            for at in range(size):
                blend[active[at]] = max(blend[active[at]] + reach * step[at], 0.0)
            settled = spent < 0
            if not settled:
                size -= 1
                blend[active[spent]], active[spent] = 0.0, active[size]
    return blends


@compiled
def _newton_step(
    among: Floats, slopes: Floats, active: Ints, least: float, root: Floats, step: Floats
) -> None:
    """The change in the active sources' shares, summing to 0, that levels their slopes.

    Where they are dependent the curvature is taken as `least`, and the step runs to a bound.
    """
    first, size = active[0], len(active)
    for row in range(1, size):
        source, rest = active[row], slopes[first] - slopes[active[row]]
        for column in range(1, row + 1):
            other = active[column]
            curve = among[source, other] - among[source, first]
            curve += among[first, first] - among[first, other]
            for at in range(1, column):
                curve -= root[row, at] * root[column, at]
            if column < row:
                root[row, column] = curve / root[column, column]
                rest -= root[row, column] * step[column]
            else:
                root[row, row] = np.sqrt(max(curve, least))
        step[row] = rest / root[row, row]
    step[0] = 0.0
    for row in range(size - 1, 0, -1):
        for later in range(row + 1, size):
            step[row] -= root[later, row] * step[later]
        step[row] /= root[row, row]
        step[0] -= step[row]
