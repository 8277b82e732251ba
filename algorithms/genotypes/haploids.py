"""Pseudo-haploid samples, such as ancient DNA, in which one read stands for both alleles."""

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.genotypes.dosages import Genotypes
from algorithms.genotypes.packed import HETEROZYGOTE
from algorithms.genotypes.quality import Kept
from algorithms.genotypes.tallies import sum_by_sample
from algorithms.work import Progress, silent

_NEXT_TO_NONE = 0.05  # Of the fitted samples' median heterozygosity.


def diploid_calls(genotypes: Genotypes, kept: Kept, progress: Progress = silent) -> Floats:
    """What each sample's calls, (n,), are worth. A pseudo-haploid one has twice the noise."""
    seen = _heterozygosity(genotypes, kept, np.ones(len(kept.markers)), progress)
    return np.where(_are_haploid(seen, kept), kept.calls / 2, kept.calls)


def hidden_heterozygosity(
    genotypes: Genotypes,
    kept: Kept,
    projected: Bools,
    weights: Floats,
    basis: Floats,
    places: Floats,
    norms: Floats,
    progress: Progress,
) -> Floats:
    """The weighted heterozygous calls, (projected,), that were read as homozygous; 0 if diploid.

    Each adds its weight to the sample's product with itself, and on average nothing to that with
    another. They are taken to be as many as fitted samples of that ancestry have. `places`,
    (projected, axes), are further rows of `basis`, and `norms` the products as they were read.
    """
    seen = _heterozygosity(genotypes, kept, weights, progress)
    fitted = seen[kept.samples]
    expected = (fitted.mean() + places @ (fitted @ basis)).clip(fitted.min(), fitted.max())
    expected = np.minimum(expected, norms / 2)  # The most that doubling a read can add.
    return np.where(_are_haploid(seen, kept)[projected], expected, 0)


def _heterozygosity(
    genotypes: Genotypes, kept: Kept, weights: Floats, progress: Progress
) -> Floats:
    values = np.outer(weights, np.arange(4) == HETEROZYGOTE)
    sums = sum_by_sample(genotypes, kept.markers, values, progress)
    return np.asarray(sums * len(weights) / np.maximum(kept.calls, 1))


def _are_haploid(heterozygosity: Floats, kept: Kept) -> Bools:
    return np.asarray(heterozygosity < _NEXT_TO_NONE * np.median(heterozygosity[kept.samples]))
