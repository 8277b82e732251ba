"""What the filters on samples, and the Quality page, go by."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.genotypes.kinship import MOST_AT_ONCE, Pairs, related_pairs
from algorithms.genotypes.quality import Kept
from algorithms.genotypes.tallies import heterozygous_by_sample, missing_by_sample
from algorithms.work import Progress
from app.formats.dataset import GenotypeDataset
from app.study.genotypes.memory import check_pairs

_KINSHIP_BYTES = 16


def call_rates(dataset: GenotypeDataset, markers: Ints, progress: Progress) -> Floats:
    """A second data set's samples are judged on those of `markers` that it gave."""
    missing = missing_by_sample(dataset.checked_genotypes(), markers, progress)
    offered = np.full(dataset.n_samples, len(markers))
    for samples, given in dataset.matched:
        offered[samples] = given[markers].sum()
    return np.asarray((len(markers) - missing) / np.maximum(offered, 1))


def heterozygosities(dataset: GenotypeDataset, kept: Kept, progress: Progress) -> Floats:
    heterozygous = heterozygous_by_sample(dataset.checked_genotypes(), kept.markers, progress)
    return heterozygous / np.where(kept.calls > 0, kept.calls, np.nan)


def usual_range(values: Floats, deviations: float) -> tuple[float, float]:
    reach = deviations * values.std() + 1e-12  # Equal values must not part by rounding.
    return float(values.mean() - reach), float(values.mean() + reach)


def relatives(dataset: GenotypeDataset, kept: Kept, above: float, progress: Progress) -> Pairs:
    check_pairs(min(dataset.n_samples, MOST_AT_ONCE), _KINSHIP_BYTES)
    return related_pairs(dataset.checked_genotypes(), kept.markers, above, progress)
