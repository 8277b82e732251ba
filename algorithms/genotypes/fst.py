"""Hudson's Fst as a ratio of sums over markers (Bhatia et al. 2013), which no class size biases."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.genotypes.dosages import Genotypes, at_markers
from algorithms.genotypes.tallies import tally_markers
from algorithms.work import Progress, map_blocks, silent

_JACKKNIFE_BLOCKS = 100


def hudson_fst(
    genotypes: Genotypes, markers: Ints, classes: Ints, n_classes: int, progress: Progress = silent
) -> tuple[Floats, Floats]:
    """Fst for each pair of classes, (k, k), and its standard error. NaN where there is none.

    `classes`, (n,), is UNKNOWN for samples that do not count. The error is a jackknife over runs
    of `markers`, which should be in the genome's order so that linked ones leave together.
    """

    def sums(block: Ints) -> Floats:
        part = at_markers(genotypes, block)
        tallies = [tally_markers(part, classes == code) for code in range(n_classes)]
        p = np.array([tally.frequency for tally in tallies])
        alleles = np.array([2.0 * tally.called for tally in tallies])
        seen = np.minimum(alleles, 1)
        between = p @ (seen - p).T
        within = (p * (1 - p) * alleles / np.maximum(alleles - 1, 1)) @ seen.T
        return np.array([between + between.T - within - within.T, between + between.T])

    blocks = np.array_split(markers, min(_JACKKNIFE_BLOCKS, len(markers)))
    parts = np.array(map_blocks(sums, blocks, progress, "Computing Fst"))
    total = parts.sum(axis=0)
    rest = total - parts
    with np.errstate(invalid="ignore", divide="ignore"):
        fst = total[0] / total[1]
        error = np.sqrt((len(parts) - 1) * (rest[:, 0] / rest[:, 1]).var(axis=0))
    np.fill_diagonal(fst, np.nan)
    return fst, np.where(np.isnan(fst), np.nan, error)
