"""Gram matrices of genotypes, right under missing calls.

Each pair's centred inner product is taken over the markers that both samples have, and scaled up
to all markers. Filling gaps with the mean alone would pull gappy samples to the origin.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.arrays import Bytes, Floats, Ints
from algorithms.errors import InputError
from algorithms.genotypes.bit_product import add_products, order_by_weight
from algorithms.genotypes.dosage_products import along_mean_of, centred_products
from algorithms.genotypes.dosages import Dosages, Genotypes
from algorithms.genotypes.gaps import add_gap_sums
from algorithms.genotypes.packed import PackedGenotypes
from algorithms.genotypes.pair_blocks import BYTE, PairSums, sums_by_blocks
from algorithms.genotypes.planes import padded
from algorithms.genotypes.quality import Kept
from algorithms.genotypes.tallies import sum_by_sample
from algorithms.genotypes.weights import standardising_weights
from algorithms.symmetric import centre, for_row_blocks, mirror_lower
from algorithms.work import Progress, has_cluster, part_of, silent

BLOCK_MARKERS = 8_192

MOST_THIN_PAIRS = 0.2

_STAGE = "Computing similarities"


def count_gram(
    genotypes: Genotypes,
    kept: Kept,
    progress: Progress = silent,
    block_markers: int = BLOCK_MARKERS,
) -> Floats:
    """Inner products of the kept samples' allele counts at the kept markers."""
    gram = _centred_gram(genotypes, kept, np.ones(len(kept.markers)), progress, block_markers)
    offset = count_offsets(genotypes, kept, part_of(progress, 1, 0))[kept.samples]

    def add_means(rows: slice) -> None:
        gram[rows] += offset[rows, None] + offset

    for_row_blocks(add_means, len(gram))
    return gram


def count_offsets(genotypes: Genotypes, kept: Kept, progress: Progress = silent) -> Floats:
    """What each sample, (n,), adds to a centred product to make it one of counts."""
    # g_i . g_j = (g_i - mean) . (g_j - mean) + (g_i - mean) . mean + (g_j - mean) . mean + mean^2
    mean, along_mean = _along_mean(genotypes, kept, progress)
    return np.asarray(along_mean * len(mean) / np.maximum(kept.calls, 1) + mean @ mean / 2)


def _along_mean(genotypes: Genotypes, kept: Kept, progress: Progress) -> tuple[Floats, Floats]:
    """The markers' mean counts, and (g - mean) . mean over each sample's calls."""
    second_mean = 2 * kept.tally.frequency
    if isinstance(genotypes, Dosages):
        return second_mean, along_mean_of(genotypes, kept.markers, second_mean, progress)
    counts_first = genotypes.counts_first[kept.markers]
    mean = np.where(counts_first, 2 - second_mean, second_mean)
    deviations = np.array([0, 0, 1, 2]) - second_mean[:, None]
    values = deviations * np.where(counts_first, -mean, mean)[:, None] * np.array([1, 0, 1, 1])
    return mean, sum_by_sample(genotypes, kept.markers, values, progress)


def standardised_gram(
    genotypes: Genotypes,
    kept: Kept,
    progress: Progress = silent,
    block_markers: int = BLOCK_MARKERS,
) -> Floats:
    """The relationship matrix: mean products of counts that are standardised by sqrt(2p(1-p))."""
    weights = standardising_weights(genotypes, kept)
    return _centred_gram(genotypes, kept, weights, progress, block_markers)


def _centred_gram(
    genotypes: Genotypes, kept: Kept, weights: Floats, progress: Progress, block_markers: int
) -> Floats:
    if isinstance(genotypes, PackedGenotypes):
        gram, both_lack = _centred_by_bits(genotypes, kept, weights, block_markers, progress)
    else:
        gram, both_lack = _centred_dosages(genotypes, kept, weights, block_markers, progress)
    if both_lack is not None:
        _scale_up(gram, both_lack, len(kept.markers))
    return gram


def _centred_dosages(
    dosages: Dosages, kept: Kept, weights: Floats, block_markers: int, progress: Progress
) -> PairSums:
    if not has_cluster():
        return centred_products(dosages, kept, weights, block_markers, progress, _STAGE)
    if not kept.samples.all():  # The other samples' calls need not leave this machine.
        dosages = Dosages(dosages.steps.compress(kept.samples, axis=1))
    task = partial(_dosage_sums_among, dosages, kept, weights, block_markers)
    return sums_by_blocks(task, int(kept.samples.sum()), progress, _STAGE)


def _dosage_sums_among(
    dosages: Dosages,
    kept: Kept,
    weights: Floats,
    block_markers: int,
    block: Ints,
    progress: Progress,
) -> PairSums:
    some = Dosages(dosages.steps.take(block, axis=1))
    kept = replace(kept, samples=np.ones(len(block), bool))
    return centred_products(some, kept, weights, block_markers, progress, _STAGE)


def _centred_by_bits(
    genotypes: PackedGenotypes, kept: Kept, weights: Floats, block_markers: int, progress: Progress
) -> PairSums:
    samples = np.flatnonzero(kept.samples)
    size, rows = int(samples[-1]) + 1, genotypes.rows
    # The samples of a second data set must not enlarge the square.
    if padded(size) < genotypes.n_samples:
        rows = _read_only(rows[:, : padded(size) // BYTE].copy())
    if has_cluster():
        task = partial(_bit_sums_among, rows, kept, weights, block_markers)
        gram, both_lack = sums_by_blocks(task, size, progress, _STAGE)
    else:  # One block, in which the cores share the rows.
        gram, both_lack = _bit_sums(rows, kept, weights, block_markers, progress)
    # Once centred, a gap is 0, so the products run over the shared markers only.
    gram = _keep_samples(gram, samples)
    centre(gram)
    return gram, None if both_lack is None else _keep_samples(both_lack, samples)


def _bit_sums_among(
    rows: Bytes, kept: Kept, weights: Floats, block_markers: int, block: Ints, progress: Progress
) -> PairSums:
    """A pair's sums do not depend on the other samples, to the last bit."""
    some = _read_only(rows.take(block[::BYTE] // BYTE, axis=1))
    gram, both_lack = _bit_sums(some, kept, weights, block_markers, progress)
    own = np.s_[: len(block), : len(block)]
    return gram[own], None if both_lack is None else both_lack[own]


def _read_only(rows: Bytes) -> Bytes:
    """As a memory map is, which saves numba a second compile."""
    rows.flags.writeable = False
    return rows


def _bit_sums(
    rows: Bytes, kept: Kept, weights: Floats, block_markers: int, progress: Progress
) -> PairSums:
    """For all the samples in `rows`, and padding. The products are not yet centred."""
    size = padded(BYTE * rows.shape[1])
    gappy = np.flatnonzero(kept.tally.missing)
    steps = _split_progress(progress, kept)

    # Bits give the products of x = count - 1, with 0 in the gaps.
    gram = np.zeros((size, size))
    order = order_by_weight(weights)
    add_products(gram, rows, kept.markers[order], weights[order], block_markers, steps[0], _STAGE)
    mirror_lower(gram)
    if not len(gappy):
        return gram, None

    # Put each marker's mean c in its gaps: where j has one, the pair gains c * x_i. The terms for
    # (i, j) and (j, i) are added together, so a gap in both gains c * c / 2 twice.
    mean = 2 * kept.tally.frequency[gappy] - 1
    codes = np.stack(np.broadcast_arrays(-1.0, mean / 2, 0.0, 1.0), axis=1)
    markers, values = kept.markers[gappy], 2 * (weights[gappy] * mean)[:, None] * codes
    add_gap_sums(gram, rows, markers, values, block_markers, steps[1], _STAGE)
    mirror_lower(gram, average=True)

    both_lack, ones = np.zeros((size, size)), np.ones(len(gappy))
    add_products(both_lack, rows, markers, ones, block_markers, steps[2], _STAGE, of_missing=True)
    return gram, both_lack


def _split_progress(progress: Progress, kept: Kept) -> list[Progress]:
    """Share the progress bar between the three passes, by their rough cost."""
    missing = kept.tally.missing
    costs = np.array([len(missing), 100 * missing.sum() / kept.samples.sum(), (missing > 0).sum()])
    shares = costs / costs.sum()
    return [part_of(progress, shares[:step].sum(), shares[step]) for step in range(3)]


def _keep_samples(matrix: Floats, samples: Ints) -> Floats:
    """Cut a square matrix down to `samples`, in its own memory."""
    size = len(samples)
    if samples[-1] >= size:
        for row, sample in enumerate(samples):
            matrix[row, :size] = matrix[sample, samples]
    return matrix[:size, :size]


def fewest_shared(n_markers: int) -> float:
    """Below this many shared markers, scaling up would make a pair's noise an axis."""
    return float(np.clip(n_markers / 20, 1, 1_000))


def _scale_up(gram: Floats, both_lack: Floats, n_markers: int) -> None:
    """Multiply by markers / shared markers. Only the lower triangle of `both_lack` is filled."""
    lacks, fewest = both_lack.diagonal(), fewest_shared(n_markers)

    def scale(rows: slice) -> int:
        left = slice(rows.stop)
        shared = n_markers - lacks[rows, None] - lacks[left] + both_lack[rows, left]
        gram[rows, left] *= n_markers / np.maximum(shared, fewest)
        return int(np.tril(shared < fewest, rows.start - 1).sum())

    thin = sum(for_row_blocks(scale, len(gram))) / math.comb(len(gram), 2)
    if thin > MOST_THIN_PAIRS:
        raise InputError(
            f"{thin:.0%} of the pairs of samples have fewer than {fewest:,.0f} called markers in "
            "common, so they cannot be compared. Were they typed on different arrays? Raise the "
            "least call rate, to keep only the markers that they share."
        )
    mirror_lower(gram)
