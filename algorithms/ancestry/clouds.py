"""Each centre's cloud: a Student-t distribution with a shape of its own."""

import numpy as np

from algorithms.arrays import Floats, Singles, empty_aligned
from algorithms.compiled import compiled
from algorithms.work import Progress, map_blocks, spans

STAGE = "Assigning ancestry"

_TAILS = 30.0  # Degrees of freedom.
_SHARED_COUNTS, _SHARED_COUNTS_PER_AXIS = 10.0, 2.0  # The shared shape counts as so many members.
_NOISE_COUNTS = 5.0  # And pure noise as so many in the shared shape.
_LEAST_OTHERS = 0.3
_NEGLIGIBLE = 1e-6
_TILE = 256  # Samples that are worked on together, within the fastest cache.
_WORK_PER_TASK = 200_000_000


class Clouds:
    """The clouds of `points`, (n, axes), whose noise is white, with weights `members`.

    Offsets and distances are worked out in the precision of the points.

    Attributes
    ----------
    means : (centres, axes)
    shared : (axes, axes), the pooled covariance
    """

    def __init__(self, points: Floats | Singles, members: Floats) -> None:
        self._columns, self._members = _by_column(points), _by_column(members)
        self._totals = members.sum(axis=0)
        self.means: Floats = members.T @ points / self._totals[:, None]
        self._scatters = np.empty((len(self.means), points.shape[1], points.shape[1]))
        offsets = np.empty_like(self._columns)
        _scatter(self._columns, self._members, self.means, offsets, self._scatters)
        pooled = self._scatters.sum(axis=0) + _NOISE_COUNTS * np.eye(points.shape[1])
        self.shared: Floats = pooled / (np.maximum(self._totals - 1, 0).sum() + _NOISE_COUNTS)

    def log_densities(self, precision: Floats, progress: Progress) -> Floats:
        """Of each sample in each cloud as it would be without that sample, up to a constant.

        `precision`, (n, 1), widens the clouds for gappy samples.
        """
        return self._log_densities(self._columns, self._members, precision, progress)

    def at_new_points(self, points: Floats, precision: Floats, progress: Progress) -> Floats:
        """The log densities of samples that are in no cloud."""
        own = np.zeros((len(self.means), len(points)))
        columns = _by_column(points.astype(self._columns.dtype))
        return self._log_densities(columns, own, precision, progress)

    def _log_densities(
        self, columns: Floats, own: Floats, precision: Floats, progress: Progress
    ) -> Floats:
        axes, kind = len(columns), columns.dtype
        counts = _SHARED_COUNTS + _SHARED_COUNTS_PER_AXIS * axes
        roots = np.linalg.cholesky(self._scatters + counts * self.shared)
        log_volumes = 2 * np.log(roots.diagonal(axis1=1, axis2=2)).sum(axis=1)
        roots, means, densities = roots.astype(kind), self.means.astype(kind), np.empty(own.shape)

        def measure(some: slice) -> None:
            found, scratch = densities[some], empty_aligned((axes + 1, _TILE), kind)
            scratch.fill(0)
            _distances(columns, means[some], roots[some], scratch[1:], scratch[0], found)
            volumes, totals = np.empty(found.shape), self._totals[some]
            _leave_out(found, volumes, own[some], totals, precision.ravel(), counts, axes)
            np.log(found, out=found)
            found *= -(_TAILS + axes) / 2
            volumes += log_volumes[some, None]
            found -= volumes / 2

        per_task = max(1, _WORK_PER_TASK // (columns.shape[1] * (axes + 1) ** 2))
        map_blocks(measure, spans(len(own), per_task), lambda *_: progress(STAGE, None))
        return densities.T


def _by_column(values: Floats | Singles) -> Floats:
    """The kernels' inner loops run over the samples."""
    return np.ascontiguousarray(values.T)


@compiled
def _scatter(
    columns: Floats, members: Floats, means: Floats, offsets: Floats, scatters: Floats
) -> None:
    for centre in range(len(means)):
        count = 0
        for sample in range(members.shape[1]):
            if members[centre, sample] > _NEGLIGIBLE:
                weight = np.sqrt(members[centre, sample])
                for axis in range(len(columns)):
                    offsets[axis, count] = weight * (columns[axis, sample] - means[centre, axis])
                count += 1
        for axis in range(len(columns)):
            for other in range(axis + 1):
                total = offsets.dtype.type(0)
                for member in range(count):
                    total += offsets[axis, member] * offsets[other, member]
                scatters[centre, axis, other] = scatters[centre, other, axis] = total


@compiled
def _distances(
    columns: Floats, means: Floats, roots: Floats, tile: Floats, rest: Floats, distances: Floats
) -> None:
    """Squared Mahalanobis distances, by forward substitution. `tile` and `rest` are scratch."""
    for start in range(0, columns.shape[1], _TILE):
        for centre in range(len(means)):
            found = distances[centre, start : start + _TILE]
            for at in range(len(found)):
                found[at] = 0
            for axis in range(len(columns)):
                values, mean = columns[axis, start:], means[centre, axis]
                for at in range(len(found)):
                    rest[at] = values[at] - mean
                row = roots[centre, axis]
                for j in range(0, axis - 3, 4):  # Four at a time, to store less often.
                    a, b, c, d = row[j], row[j + 1], row[j + 2], row[j + 3]
                    for at in range(_TILE):
                        two = a * tile[j, at] + b * tile[j + 1, at]
                        rest[at] -= two + c * tile[j + 2, at] + d * tile[j + 3, at]
                for j in range(axis - axis % 4, axis):
                    a = row[j]
                    for at in range(_TILE):
                        rest[at] -= a * tile[j, at]
                scale = np.reciprocal(row[axis])
                for at in range(_TILE):
                    tile[axis, at] = rest[at] * scale
                    rest[at] = 0  # Or the unused end of the last tile could turn denormal.
                for at in range(len(found)):
                    found[at] += tile[axis, at] * tile[axis, at]


@compiled
def _leave_out(
    distances: Floats,
    log_volumes: Floats,
    own: Floats,
    totals: Floats,
    precision: Floats,
    counts: float,
    axes: int,
) -> None:
    """Turn each distance into Student's 1 + distance / tails, in the cloud without that sample.

    Taking a sample out stretches its offset, and changes the scatter by rank one.
    """
    for centre in range(len(totals)):
        total = totals[centre]
        usual = _scale(max(total, _LEAST_OTHERS), counts)
        usual_volume, usual_factor = axes * np.log(usual), 1 / (usual * _TAILS)
        for sample in range(len(precision)):
            weight, distance = own[centre, sample], distances[centre, sample]
            log_volume, factor = usual_volume, usual_factor
            if weight > _NEGLIGIBLE:
                others = max(total - weight, _LEAST_OTHERS)
                stretch, scale = max(total / others, 1.0), _scale(others, counts)
                volume = max(1 - weight * stretch * distance, 1e-3)
                log_volume = np.log(volume) + axes * np.log(scale)
                factor = stretch * stretch / (volume * scale * _TAILS)
            log_volumes[centre, sample] = log_volume
            distances[centre, sample] = 1 + distance * factor * precision[sample]


@compiled
def _scale(members: float, shared_counts: float) -> float:
    """From a scatter to the covariance of a further member."""
    return (1 + 1 / members) / (shared_counts + max(members - 1, 0.0))
