"""A data set under one setting of the filters, with the sums by sample that all fits share."""

import numpy as np

from algorithms.arrays import Floats
from algorithms.genotypes.dosages import Genotypes
from algorithms.genotypes.haploids import diploid_calls
from algorithms.genotypes.heterozygosity import standardised_heterozygosity
from algorithms.genotypes.streamed import WeightedCalls
from algorithms.genotypes.weights import standardising_weights
from algorithms.work import Progress
from app.formats.dataset import GenotypeDataset
from app.study.genotypes.screening import Screened
from app.study.slot import Slot


class Panel:
    def __init__(self, dataset: GenotypeDataset, screened: Screened) -> None:
        self.dataset, self.screened = dataset, screened
        self._heterozygosity: Slot[Floats] = Slot()
        self._worth: Slot[Floats] = Slot()
        self._weighted: dict[bool, Slot[WeightedCalls]] = {False: Slot(), True: Slot()}

    @property
    def genotypes(self) -> Genotypes:
        return self.dataset.checked_genotypes()

    def heterozygosity(self, progress: Progress) -> Floats:
        return self._heterozygosity.get(
            lambda: standardised_heterozygosity(self.genotypes, self.screened.kept, progress),
            progress,
        )

    def worth(self, progress: Progress) -> Floats:
        """How many diploid calls each sample's are worth."""
        return self._worth.get(
            lambda: diploid_calls(self.genotypes, self.screened.kept, progress), progress
        )

    def weighted(self, progress: Progress, *, standardised: bool) -> WeightedCalls:
        def make() -> WeightedCalls:
            genotypes, kept = self.genotypes, self.screened.kept
            ones = np.ones(len(kept.markers))
            weights = standardising_weights(genotypes, kept) if standardised else ones
            return WeightedCalls(genotypes, kept, weights, progress)

        return self._weighted[standardised].get(make, progress)
