"""Projected samples as the atlas sees them. They are compared with it, and never change it."""

from functools import partial

import numpy as np

from algorithms.ancestry.atlas import Atlas
from algorithms.ancestry.blends import nearest_blends
from algorithms.ancestry.similarity import STAGE, summed
from algorithms.arrays import Bools, Floats, Ints
from algorithms.projection.placement import Times, without_echo
from algorithms.work import Progress, silent

_OFF_LINE = 6.0  # Standard deviations. Each sample is tried against up to 80 groups.
_MOST_LANDMARKS, _MOST_PAIRS = 512, 8_000_000
_COMPANY = 8  # Fewer that are alike may be a family.
_ALIKE_NOISES = 4.0


def landmarks(n_new: int) -> Ints:
    """The newcomers that all others are compared with; few, so the cost stays in proportion."""
    count = min(n_new, _MOST_LANDMARKS, _MOST_PAIRS // n_new)
    return np.linspace(0, n_new - 1, count * (count > _COMPANY)).astype(int)


class Newcomers:
    """Only `displaced` and `novel` depend on which other samples came along.

    Parameters
    ----------
    rows : further rows of the atlas's kernel, (new, n). Given only as a product, they cannot be
        cleared of what relatives share.
    norms : (new,), their diagonal
    among : (new, landmarks or 0), the kernel between them and their `landmarks`
    heterozygosity : (new,), on the kernel's scale
    calls : (new,), at how many of `n_markers` each is called

    Attributes
    ----------
    times : multiplies their rows of the similarity matrix, (new, individuals), by columns
    group : (new,), the nearest natural group
    displaced : (new,), the squared distance from that group, as far as it is beyond doubt
    novel : (new,), those that share with others what no blend of the natural groups has
    axes, lengths, precision, strays, to_own : as for the fitted samples
    """

    def __init__(
        self,
        atlas: Atlas,
        rows: Floats | Times,
        norms: Floats,
        among: Floats,
        heterozygosity: Floats,
        calls: Floats,
        n_markers: int,
        progress: Progress = silent,
    ) -> None:
        similarity, groups = atlas.similarity, atlas.groups
        usual_calls = similarity.usual_call_rate * n_markers
        self.precision: Floats = np.clip(calls / usual_calls, 1e-3, 1)

        progress(STAGE, None)
        # The atlas is centred on the individuals, and the kernel on all of their replicates.
        if callable(rows):
            offsets, n = np.zeros(len(norms)), len(atlas.kept)
            if n < len(atlas.individual):
                offsets = _on_individuals(atlas, rows, np.full((n, 1), 1 / n), progress)[:, 0]
        else:
            rows = rows[:, atlas.kept] - atlas.means
            offsets = rows.mean(axis=1)
            rows -= offsets[:, None]
        norms = norms - 2 * offsets - atlas.means.mean()
        self.lengths: Floats = norms - heterozygosity
        self.times: Times
        if callable(rows):
            uncentred = partial(_on_individuals, atlas, rows)
            self.times = lambda columns, tell: uncentred(columns - columns.mean(axis=0), tell)
        else:
            matrix = similarity.further_rows(rows, self.lengths, self.precision)
            self.times = lambda columns, _: summed(matrix, columns)

        progress(STAGE, None)
        members = np.eye(len(groups.gaps))[groups.of] * similarity.precision[:, None]
        averager = members / members.sum(axis=0)
        both = self.times(np.hstack([averager, _axis_coefficients(atlas)]), progress)
        to_groups = both[:, : len(groups.gaps)]
        self.axes: Floats = both[:, len(groups.gaps) :].copy()
        self.group = group = (to_groups - groups.to_own @ averager / 2).argmax(axis=1)
        self.to_own: Floats = to_groups[np.arange(len(group)), group]
        self.strays = atlas.are_strays(group, norms - 2 * self.to_own, self.precision)

        # Many foreigners would make a group if fitted. Here each may lie off its nearest group,
        # on the line to another,
        shifts = (self.to_own[:, None] - to_groups - groups.leads[group]) ** 2
        clear = shifts * self.precision[:, None] > (_OFF_LINE * groups.spreads[group]) ** 2
        lengths = np.maximum(groups.distances[group], similarity.noise)
        self.displaced: Floats = (clear * shifts / lengths).max(axis=1)
        # or in a direction that the fitted samples lack, which only its likeness to others shows.
        self.novel: Bools = np.zeros(len(group), bool)
        if among.size:
            among = among - offsets[:, None] - offsets[landmarks(len(among))] - atlas.means.mean()
            among_groups = averager.T @ similarity.times(averager)
            np.fill_diagonal(among_groups, groups.to_own @ averager)
            shared = partial(self._shared_offsets, among, to_groups, among_groups, similarity.noise)
            from_group = shared(np.eye(len(among_groups))[group])
            self.displaced = np.maximum(self.displaced, from_group)
            # Hybrids share an offset from their group too, but none from their blend of groups.
            self.novel = from_group > 0
            if self.novel.any():
                self.novel &= shared(nearest_blends(among_groups, to_groups)[0]) > 0

    def _shared_offsets(
        self, among: Floats, to_groups: Floats, among_groups: Floats, noise: float, blends: Floats
    ) -> Floats:
        """The product of a sample's offset from its blend of groups with its closest company's."""
        chosen = landmarks(len(among))
        products = among - (to_groups - blends @ among_groups) @ blends[chosen].T
        products -= blends @ to_groups[chosen].T
        products -= (
            _ALIKE_NOISES * noise / np.sqrt(np.outer(self.precision, self.precision[chosen]))
        )
        products[chosen, np.arange(len(chosen))] = -np.inf
        return np.asarray(np.partition(products, -_COMPANY, axis=1)[:, -_COMPANY])


def _on_individuals(atlas: Atlas, rows: Times, columns: Floats, progress: Progress) -> Floats:
    by_sample = np.zeros((len(atlas.individual), columns.shape[1]))
    by_sample[atlas.kept] = columns
    return np.asarray(rows(by_sample, progress) - atlas.means @ columns)


def _axis_coefficients(atlas: Atlas) -> Floats:
    vectors = atlas.axes / np.linalg.norm(atlas.axes, axis=0)
    spread = atlas.similarity.noise * len(vectors) ** 0.5
    # The matrix has no diagonal, but a new sample is like every member of its group.
    seen = without_echo(atlas.strengths + atlas.groups.to_own @ vectors**2, spread, spread**2)
    return atlas.axes / seen
