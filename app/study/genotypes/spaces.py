"""The slow work on one set of fitted samples: Gram matrices, kernels and the atlas."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.ancestry.atlas import Atlas
from algorithms.arrays import Bools, Floats
from algorithms.genotypes.dosages import Dosages, Genotypes
from algorithms.genotypes.quality import Kept
from algorithms.genotypes.subsets import whole_calls
from algorithms.projection.kernels import CentredKernel
from algorithms.projection.space import KernelSpace
from algorithms.symmetric import centre
from algorithms.work import Progress
from app.formats.memory import check_memory
from app.study.genotypes.grams import count_gram, standardised_gram
from app.study.genotypes.memory import ATLAS_BYTES, KERNEL_BYTES, PCA_BYTES, check_pairs
from app.study.genotypes.panel import Panel
from app.study.genotypes.parameters import KERNEL
from app.study.recipe import Recipe
from app.study.slot import Slot

_WORTH_GATHERING = 0.8  # Bits are counted for every sample up to the last fitted one.


@dataclass(frozen=True, eq=False)
class OnCounts:
    gram: Floats
    kernel: CentredKernel
    space: KernelSpace


class Spaces:
    """Each has its own slot, so that making the atlas never holds up a fit on the kernel.

    Matrices that are `passing`, as they go with the labels, stay out of the cache on disk.
    """

    def __init__(self, panel: Panel, fitted: Bools, *, passing: bool) -> None:
        self._panel, self.fitted, self._passing = panel, fitted, passing
        self._size = int(fitted.sum())
        self._gram: Slot[Floats] = Slot()
        self._on_counts: Slot[OnCounts] = Slot()
        self._standardised: Slot[KernelSpace] = Slot()
        self._atlas: Slot[Atlas] = Slot()

    def space(self, recipe: Recipe, progress: Progress) -> KernelSpace:
        """The space that the recipe's method works in."""
        if recipe.method.standardised:
            return self.standardised(progress)
        return self.on_counts(recipe, progress).space

    def standardised(self, progress: Progress) -> KernelSpace:
        def make() -> KernelSpace:
            check_pairs(self._size, PCA_BYTES)
            gram = standardised_gram(*self._calls(progress), progress, passing=self._passing)
            if self._panel.screened.subset and isinstance(self._panel.genotypes, Dosages):
                centre(gram := gram.copy())  # It is about everyone's mean, not the subset's.
            return KernelSpace(gram)

        return self._standardised.get(make, progress)

    def on_counts(self, recipe: Recipe, progress: Progress) -> OnCounts:
        def make_gram() -> Floats:
            check_pairs(self._size, KERNEL_BYTES)
            return count_gram(*self._calls(progress), progress, passing=self._passing)

        def make() -> OnCounts:
            gram, kernel = self._gram.get(make_gram, progress), CentredKernel(*key)
            return OnCounts(gram, kernel, KernelSpace(kernel.fit_transform(gram)))

        key = recipe.values_of(KERNEL)
        return self._on_counts.get(make, progress, key)

    def atlas(self, progress: Progress) -> Atlas:
        def make() -> Atlas:
            kernel, panel = self.standardised(progress).kernel, self._panel
            check_pairs(self._size, ATLAS_BYTES)
            rates, heterozygosity = panel.screened.call_rate, panel.heterozygosity(progress)
            return Atlas(kernel, rates[self.fitted], heterozygosity[self.fitted], progress)

        return self._atlas.get(make, progress)

    def _calls(self, progress: Progress) -> tuple[Genotypes, Kept]:
        genotypes, kept = self._panel.genotypes, self._panel.screened.kept
        samples = np.flatnonzero(self.fitted)
        if isinstance(genotypes, Dosages) or len(samples) > _WORTH_GATHERING * samples[-1]:
            return genotypes, replace(kept, samples=self.fitted)
        check_memory(
            f"Gathering {len(samples):,} samples",
            genotypes.n_markers * len(samples) / 4,
            "Close other programs, or use a file with fewer markers.",
        )
        kept = replace(kept, samples=self.fitted[samples], calls=kept.calls[samples])
        return whole_calls(genotypes, samples, progress), kept
