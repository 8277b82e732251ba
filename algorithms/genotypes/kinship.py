"""KING-robust kinship (Manichaikul et al. 2010), which needs no allele frequencies.

Over the markers that two samples share, with H the lower of their counts of heterozygotes,

    kinship = 1/2 - sum (g_i - g_j)^2 / 4H.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.genotypes.bit_product import add_products
from algorithms.genotypes.dosages import Genotypes
from algorithms.genotypes.gaps import add_gap_sums
from algorithms.genotypes.packed import (
    FIRST_HOMOZYGOTE,
    HETEROZYGOTE,
    SECOND_HOMOZYGOTE,
    PackedGenotypes,
)
from algorithms.genotypes.planes import padded
from algorithms.genotypes.subsets import whole_calls
from algorithms.genotypes.tallies import heterozygous_by_sample, tally_markers
from algorithms.work import Progress, map_blocks, part_of, silent, spans

# The least kinship of duplicates, and of relatives of the first, second and third degree.
DUPLICATE, FIRST_DEGREE, SECOND_DEGREE, THIRD_DEGREE = (2 ** -(d + 1.5) for d in range(4))

# For strangers at unlinked markers, the estimate's standard error is at most about 0.5 / sqrt(H).
# Five of those keep chance pairs out where there are few markers, or few in common.
_CHANCE = 5 * 0.5

MOST_AT_ONCE = 10_000  # Samples, whose pairs then take 1.6 GB.
_BLOCK_MARKERS = 8_192
_ROWS = 64
_HETEROZYGOTE_UNIT = 2.0**26  # Lets one double hold two exact counts.
_STAGE = "Finding relatives"


@dataclass(frozen=True, eq=False)
class Pairs:
    """Pairs of samples, closest first, with `first` < `second`.

    `too_homozygous`, (n,), flags the samples with so few heterozygous calls that not even a
    duplicate would stand out from chance.
    """

    first: Ints
    second: Ints
    kinship: Floats
    too_homozygous: Bools

    def __len__(self) -> int:
        return len(self.first)

    def where(self, chosen: Bools) -> "Pairs":
        first, second, kinship = self.first[chosen], self.second[chosen], self.kinship[chosen]
        return Pairs(first, second, kinship, self.too_homozygous)

    def among(self, samples: Bools) -> "Pairs":
        return self.where(samples[self.first] & samples[self.second])


def related_pairs(
    genotypes: Genotypes,
    markers: Ints,
    above: float,
    progress: Progress = silent,
    *,
    beyond_chance: bool = True,
    at_once: int = MOST_AT_ONCE,
) -> Pairs:
    """The pairs whose kinship at `markers` is above a bound."""
    n = genotypes.n_samples
    if n <= at_once:
        calls = whole_calls(genotypes, progress=progress)
        return _pairs_within(calls, markers, above, progress, beyond_chance)
    # Each two blocks are searched together. A block's own pairs count when it meets the next.
    size, found, too_homozygous = at_once // 2, [], np.zeros(n, bool)
    blocks = [np.arange(n)[block] for block in spans(n, size)]
    meetings = list(combinations(range(len(blocks)), 2))
    for done, (one, other) in enumerate(meetings):
        report = part_of(progress, done / len(meetings), 1 / len(meetings))
        samples = np.concatenate([blocks[one], blocks[other]])
        calls = whole_calls(genotypes, samples, part_of(report, 0, 0))
        pairs = _pairs_within(calls, markers, above, report, beyond_chance)
        own = np.where(pairs.second < size, other == one + 1, one == len(blocks) - 2)
        pairs = pairs.where(own | ((pairs.first < size) & (pairs.second >= size)))
        found.append((samples[pairs.first], samples[pairs.second], pairs.kinship))
        too_homozygous[samples] = pairs.too_homozygous
    first, second, kinship = (np.concatenate(part) for part in zip(*found, strict=True))
    order = np.lexsort((first, second, -kinship))
    return Pairs(first[order], second[order], kinship[order], too_homozygous)


def _pairs_within(
    calls: PackedGenotypes, markers: Ints, above: float, progress: Progress, beyond_chance: bool
) -> Pairs:
    n, size = calls.n_samples, padded(calls.n_samples)
    missing = tally_markers(calls, np.ones(n, bool), progress).missing[markers]
    heterozygous = heterozygous_by_sample(calls, markers, progress)
    share = 1 / (1 + 100 * missing.mean() / n)  # Of the time, for the first pass.

    # With x = g - 1, the sum of squared differences is homozygotes_i + homozygotes_j - 2 x_i . x_j.
    products, ones = np.zeros((size, size)), np.ones(len(markers))
    add_products(
        products, calls.rows, markers, ones, _BLOCK_MARKERS, part_of(progress, 0, share), _STAGE
    )
    homozygous = products.diagonal()

    # lost[i, j] counts i's homozygotes and heterozygotes at the markers that j lacks.
    lost, gappy = np.zeros((size, size)), markers[missing > 0]
    values = np.zeros((len(gappy), 4))
    values[:, [FIRST_HOMOZYGOTE, SECOND_HOMOZYGOTE]] = 1
    values[:, HETEROZYGOTE] = _HETEROZYGOTE_UNIT
    report = part_of(progress, share, 1 - share)
    add_gap_sums(lost, calls.rows, gappy, values, _BLOCK_MARKERS, report, _STAGE)

    def close_pairs(rows: slice) -> tuple[Ints, Ints, Floats, Floats]:
        left = slice(rows.stop)
        own, other = (
            _two_counts(lost[rows, left] if len(gappy) else np.zeros(1)),
            _two_counts(lost[left, rows].T if len(gappy) else np.zeros(1)),
        )
        fewer = np.minimum(heterozygous[rows, None] - own[0], heterozygous[left] - other[0])
        squares = homozygous[rows, None] - own[1] + homozygous[left] - other[1]
        kinship = 0.5 - (squares - 2 * products[rows, left]) / np.maximum(4 * fewer, 1)
        close = np.tril((kinship > above) & (fewer > 0), rows.start - 1)
        later, earlier = np.nonzero(close)
        return earlier, later + rows.start, kinship[close], fewer[close]

    blocks = map_blocks(close_pairs, spans(n, _ROWS), part_of(progress, 1, 0), _STAGE)
    first, second, kinship, fewer = (np.concatenate(part) for part in zip(*blocks, strict=True))
    order = np.argsort(-kinship, kind="stable")
    if beyond_chance:
        order = order[(kinship * np.sqrt(fewer) > _CHANCE)[order]]
    too_homozygous = DUPLICATE * np.sqrt(heterozygous) <= _CHANCE
    return Pairs(first[order], second[order], kinship[order], too_homozygous)


def _two_counts(sums: Floats) -> tuple[Floats, Floats]:
    heterozygotes = np.floor(sums / _HETEROZYGOTE_UNIT)
    return heterozygotes, sums - heterozygotes * _HETEROZYGOTE_UNIT


def set_aside(pairs: Pairs, merit: Floats, progress: Progress = silent) -> dict[int, int]:
    """Choose samples so that no pair is left. Each maps to its closest pair with one that stays.

    Those with the fewest relatives stay first, so two parents stay in place of their child. Among
    equals, the higher `merit`, (n,), stays.
    """
    ends = np.concatenate([pairs.first, pairs.second])
    others = np.concatenate([pairs.second, pairs.first])
    relatives = np.bincount(ends, minlength=len(merit))
    lists = np.split(np.argsort(ends, kind="stable"), np.cumsum(relatives)[:-1])
    undecided, stays = relatives > 0, np.zeros(len(merit), bool)
    while undecided.any():
        progress(_STAGE, None)
        fewest = np.flatnonzero(undecided & (relatives == relatives[undecided].min()))
        sample = fewest[merit[fewest].argmax()]
        leaving = others[lists[sample]][undecided[others[lists[sample]]]]
        stays[sample], undecided[sample], undecided[leaving] = True, False, False
        for gone in leaving:
            relatives[others[lists[gone]]] -= 1
    return {
        int(sample): int((lists[sample][stays[others[lists[sample]]]] % len(pairs)).min())
        for sample in np.unique(ends[~stays[ends]])
    }
