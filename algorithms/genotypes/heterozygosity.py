"""Heterozygosity on the scale of the relationship matrix."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.genotypes.dosages import ONE_ALLELE, Dosages, Genotypes
from algorithms.genotypes.quality import Kept
from algorithms.genotypes.tallies import sum_by_sample, sum_of_blocks
from algorithms.genotypes.weights import standardising_weights
from algorithms.work import Progress, silent


def standardised_heterozygosity(
    genotypes: Genotypes, kept: Kept, progress: Progress = silent
) -> Floats:
    """Each sample's heterozygous calls, (n,), weighted as in `standardised_gram`.

    Two unrelated members of one population are, squared, as far apart as the sum of theirs.
    """
    weights, markers = standardising_weights(genotypes, kept), kept.markers
    if isinstance(genotypes, Dosages):
        # A dosage between the whole numbers is a guess, which varies less than a call does.
        sums = sum_of_blocks(
            lambda span: weights[span] @ (genotypes.steps[markers[span]] == ONE_ALLELE),
            genotypes,
            len(markers),
            progress,
        )
    else:
        sums = sum_by_sample(genotypes, markers, np.outer(weights, [0, 0, 1, 0]), progress)
    return np.asarray(sums * len(markers) / np.maximum(kept.calls, 1))
