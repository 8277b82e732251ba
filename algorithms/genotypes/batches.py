"""Samples that share their gaps, as those of one array do.

A streamed product is scaled up by each sample's own share of the markers, which is right only if
the two lack markers independently. Two of one array have more in common than that.
"""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Bools, Floats, Ints, Singles
from algorithms.genotypes.decoding import decoded
from algorithms.genotypes.dosages import Genotypes, at_markers
from algorithms.genotypes.passes import sums_over_markers
from algorithms.genotypes.quality import Kept
from algorithms.genotypes.tallies import tally_markers
from algorithms.work import Progress, part_of

MOST_BATCHES = 16
_FEW_GAPS = 0.02  # Of the markers. Sharing so few changes a product by no more than that.
_PROBE_MARKERS, _PROBE_SAMPLES = 4_096, 1_000
_STANDARD_ERRORS = 6
_ALIKE = 0.7  # Of the correlation with the most alike.


@dataclass(frozen=True, eq=False)
class Batches:
    """`of`, (n,), has each sample's batch. A pair's product needs its batches' factor too."""

    of: Ints
    factors: Floats


def find_batches(genotypes: Genotypes, kept: Kept, variance: Floats, progress: Progress) -> Batches:
    """`variance` is each kept marker's share. Samples with gaps of their own make one batch."""
    of = np.zeros(genotypes.n_samples, np.int64)
    gappy = np.flatnonzero(kept.calls < (1 - _FEW_GAPS) * len(kept.markers))
    if len(gappy) > 1:
        of[gappy] = _by_pattern(genotypes, kept.markers, gappy, part_of(progress, 0, 0))
    if not of.any():
        return Batches(of, np.ones((1, 1)))
    of = np.unique(of, return_inverse=True)[1]
    sizes = np.bincount(of)
    tallies = (tally_markers(genotypes, of == batch, progress) for batch in range(len(sizes)))
    rates = np.array([tally.call_rate[kept.markers] for tally in tallies])
    held, shared = rates @ variance, rates * variance @ rates.T
    # A sample makes no pair with itself.
    np.fill_diagonal(shared, (sizes * shared.diagonal() - held) / np.maximum(sizes - 1, 1))
    by_chance = np.outer(held, held)
    # Where a pair has next to nothing in common, scaling that up would give only noise.
    return Batches(of, np.where(shared > by_chance / 20, by_chance / np.maximum(shared, 1e-12), 1))


def _by_pattern(genotypes: Genotypes, markers: Ints, gappy: Ints, progress: Progress) -> Ints:
    """The pattern, from 1, that each sample's gaps follow best, or 0."""
    rng = np.random.default_rng(0)
    probe = at_markers(genotypes, np.sort(rng.permutation(markers)[:_PROBE_MARKERS]))
    every, samples = np.arange(probe.n_markers), np.sort(rng.permutation(gappy)[:_PROBE_SAMPLES])
    gaps = _standardised(decoded(probe, every, slice(0, len(every)), samples, _is_gap))
    beyond_chance = _STANDARD_ERRORS / len(every) ** 0.5
    alike = gaps.T @ gaps - np.eye(len(samples))
    linked = alike > np.maximum(_ALIKE * alike.max(axis=1, keepdims=True), beyond_chance)
    patterns = [np.ones(len(every))]
    while linked.any() and len(patterns) < MOST_BATCHES:
        leader = linked.sum(axis=1).argmax()
        members = linked[leader] | (np.arange(len(samples)) == leader)
        patterns.append(_standardised(gaps[:, members].sum(axis=1)))
        linked[members], linked[:, members] = False, False
    columns = np.column_stack(patterns)
    sums = sums_over_markers(probe, every, gappy, _is_gap, columns.__getitem__, progress)
    # The first column counted the gaps. It now gives the least sum that chance would not.
    counts = sums[:, 0]
    sums[:, 0] = beyond_chance * np.sqrt(counts * (1 - counts / len(every))) + 1e-3
    return np.asarray(sums.argmax(axis=1))


def _standardised(columns: Floats | Singles) -> Floats:
    columns = columns - columns.mean(axis=0)
    return np.asarray(columns / np.maximum(np.linalg.norm(columns, axis=0), 1e-12))


def _is_gap(counts: Floats, _: slice) -> Bools:
    return np.isnan(counts)
