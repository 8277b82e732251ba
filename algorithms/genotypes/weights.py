"""The markers' weights in the relationship matrix."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.genotypes.dosages import Dosages, Genotypes
from algorithms.genotypes.quality import Kept

# Markers are weighted in groups this wide, so each weight is within 2% of its exact value.
WEIGHT_STEP = 1.02


def standardising_weights(genotypes: Genotypes, kept: Kept) -> Floats:
    weigh = exact_weights if isinstance(genotypes, Dosages) else grouped_weights
    return weigh(kept.tally.frequency) / len(kept.markers)


def exact_weights(frequency: Floats) -> Floats:
    return 1 / (2 * frequency * (1 - frequency))


def grouped_weights(frequency: Floats) -> Floats:
    """1 / 2p(1-p), averaged within groups, since bits can be counted only at equal weight."""
    exact = exact_weights(frequency)
    group = (np.log(exact) / np.log(WEIGHT_STEP)).astype(np.int64)
    means = np.bincount(group, exact) / np.maximum(np.bincount(group), 1)
    return np.asarray(means[group])
