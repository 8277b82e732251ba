"""How much each marker has to do with an axis."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.genotypes.dosages import Dosages, Genotypes
from algorithms.genotypes.passes import sums_over_samples
from algorithms.genotypes.quality import Kept
from algorithms.work import Progress, silent


def marker_loadings(
    genotypes: Genotypes, kept: Kept, axes: Floats, progress: Progress = silent
) -> Floats:
    """Each kept marker's standardised counts times the kept samples' `axes`, (samples, k).

    Each axis's loadings have a mean square of 1. For PCA they are its weights on the markers.
    """
    scores, p = np.zeros((genotypes.n_samples, axes.shape[1])), kept.tally.frequency
    scores[kept.samples] = (axes - axes.mean(axis=0)) / np.maximum(axes.std(axis=0), 1e-300)
    loadings = sums_over_samples(genotypes, kept, scores, progress, "Checking the axes")
    loadings /= np.sqrt(2 * p * (1 - p))[:, None]
    if not isinstance(genotypes, Dosages):
        loadings[genotypes.counts_first[kept.markers]] *= -1
    return np.asarray(loadings / np.maximum(np.sqrt((loadings**2).mean(axis=0)), 1e-300))
