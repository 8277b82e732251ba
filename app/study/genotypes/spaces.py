"""The slow work that no label affects: filters, Gram matrices and kernels."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

import numpy as np

from algorithms.ancestry.atlas import LITTLE_DATA, Atlas
from algorithms.ancestry.newcomers import Newcomers, have_little_data, landmarks
from algorithms.arrays import Bools, Floats
from algorithms.genotypes.cross import Cross, count_cross, standardised_among, standardised_cross
from algorithms.genotypes.haploids import diploid_calls
from algorithms.genotypes.heterozygosity import standardised_heterozygosity
from algorithms.projection.kernels import CentredKernel
from algorithms.projection.placement import Placer
from algorithms.projection.space import KernelSpace
from algorithms.work import Progress
from app.formats.dataset import GenotypeDataset
from app.study.genotypes.grams import count_gram, standardised_gram
from app.study.genotypes.memory import check_memory
from app.study.genotypes.parameters import KERNEL
from app.study.genotypes.screening import screen
from app.study.recipe import Recipe

# Bytes for each pair of samples at the peak. A kernel holds the Gram matrix, itself, and the
# working copies of its factorisation; PCA holds one matrix and the counts of shared markers.
_KERNEL_BYTES, _PCA_BYTES = 48, 16
_ATLAS_BYTES = 12  # Its similarities, and a copy of the matrix without replicates.
_CROSS_BYTES = 40  # For each pair of a projected and a fitted sample.
_WAIT_SECONDS = 0.01


class Spaces:
    """The kernel spaces of a data set under one setting of the filters.

    Each has its own lock, so that making the atlas never holds up a fit on the kernel.
    """

    def __init__(self, dataset: GenotypeDataset, recipe: Recipe, progress: Progress) -> None:
        self.filter_key = recipe.filter_key
        self._dataset = dataset
        self._gram: Floats | None = None
        self._standardised: KernelSpace | None = None
        self._kernel: dict[object, tuple[KernelSpace, CentredKernel]] = {}
        self._atlas: Atlas | None = None
        self._kernel_lock, self._standardised_lock, self._atlas_lock = Lock(), Lock(), Lock()
        self._cross: Cross | None = None
        self._placers: dict[bool, tuple[KernelSpace, Placer]] = {}  # By whether standardised.
        self._newcomers: Newcomers | None = None
        self._placer_lock, self._cross_lock = Lock(), Lock()

        check_memory(dataset.n_reference, _PCA_BYTES)
        screened = screen(dataset, recipe, progress)
        self._kept, self.filtering = screened.kept, screened.filtering
        self.uneven, projected = screened.uneven, self.filtering.projected
        self._new_calls = np.zeros(0)
        if projected.any():
            self._new_calls = diploid_calls(dataset.checked_genotypes(), self._kept)[projected]

    @property
    def little_data(self) -> Bools:
        """Which of the fitted, and then the projected, samples have too few calls to be trusted."""
        fitted = self._kept.calls[self._kept.samples]
        usual = float(np.median(fitted))
        return np.append(fitted < LITTLE_DATA * usual, have_little_data(self._new_calls, usual))

    def space(self, recipe: Recipe, progress: Progress) -> KernelSpace:
        """The space that the recipe's method works in."""
        if recipe.method.standardised:
            return self._standardised_space(progress)
        with _turn(self._kernel_lock, progress):
            return self._kernel_space(recipe, progress)[0]

    def placer(self, recipe: Recipe, progress: Progress) -> Placer | None:
        """Places the projected samples in that space, if there are any."""
        if not self.filtering.projected.any():
            return None
        if standardised := recipe.method.standardised:
            space = self._standardised_space(progress)
        else:
            with _turn(self._kernel_lock, progress):
                space, kernel = self._kernel_space(recipe, progress)
        with _turn(self._placer_lock, progress):
            if standardised not in self._placers or self._placers[standardised][0] is not space:
                self._placers.pop(standardised, None)
                if standardised:
                    rows = self._standardised_cross(progress).products
                else:
                    cross = self._cross_by(count_cross, space, progress)
                    rows = kernel.transform(cross.products, cross.norms)
                placer = Placer(space.kernel, space.structure(progress), rows)
                self._placers[standardised] = space, placer
            return self._placers[standardised][1]

    def newcomers(self, progress: Progress) -> Newcomers | None:
        """The projected samples as the atlas sees them, if there are any."""
        if not self.filtering.projected.any():
            return None
        atlas, cross = self.atlas(progress), self._standardised_cross(progress)
        with _turn(self._atlas_lock, progress):
            if self._newcomers is None:
                calls, m = self._new_calls, len(self._kept.markers)
                among = self._among_projected(progress)
                heterozygosity = self._heterozygosity(progress)[self.filtering.projected]
                heterozygosity += cross.hidden
                self._newcomers = Newcomers(
                    atlas, cross.products, cross.norms, among, heterozygosity, calls, m, progress
                )
            return self._newcomers

    def atlas(self, progress: Progress) -> Atlas:
        with _turn(self._atlas_lock, progress):
            if self._atlas is None:
                kernel, filtering = self._standardised_space(progress).kernel, self.filtering
                check_memory(self._dataset.n_reference, _ATLAS_BYTES)
                rates = filtering.call_rate[filtering.fitted]
                heterozygosity = self._heterozygosity(progress)[filtering.fitted]
                self._atlas = Atlas(kernel, rates, heterozygosity, progress)
            return self._atlas

    def _heterozygosity(self, progress: Progress) -> Floats:
        return standardised_heterozygosity(self._dataset.checked_genotypes(), self._kept, progress)

    def _standardised_space(self, progress: Progress) -> KernelSpace:
        with _turn(self._standardised_lock, progress):
            if self._standardised is None:
                check_memory(self._dataset.n_reference, _PCA_BYTES)
                gram = standardised_gram(self._dataset.checked_genotypes(), self._kept, progress)
                self._standardised = KernelSpace(gram)
            return self._standardised

    def _kernel_space(
        self, recipe: Recipe, progress: Progress
    ) -> tuple[KernelSpace, CentredKernel]:
        if self._gram is None:
            check_memory(self._dataset.n_reference, _KERNEL_BYTES)
            self._gram = count_gram(self._dataset.checked_genotypes(), self._kept, progress)
        key = recipe.values_of(KERNEL)
        if key not in self._kernel:
            self._kernel.clear()
            kernel = CentredKernel(*key)
            self._kernel[key] = KernelSpace(kernel.fit_transform(self._gram)), kernel
        return self._kernel[key]

    def _standardised_cross(self, progress: Progress) -> Cross:
        space = self._standardised_space(progress)
        with _turn(self._cross_lock, progress):
            if self._cross is None:
                self._cross = self._cross_by(standardised_cross, space, progress)
            return self._cross

    def _among_projected(self, progress: Progress) -> Floats:
        genotypes, projected = self._dataset.checked_genotypes(), self.filtering.projected
        chosen = np.zeros_like(projected)
        chosen[np.flatnonzero(projected)[landmarks(int(projected.sum()))]] = True
        if not chosen.any():
            return np.zeros((projected.sum(), 0))
        return standardised_among(genotypes, self._kept, projected, chosen, progress)

    def _cross_by(
        self, products: Callable[..., Cross], space: KernelSpace, progress: Progress
    ) -> Cross:
        genotypes, projected = self._dataset.checked_genotypes(), self.filtering.projected
        check_memory(int(projected.sum()), _CROSS_BYTES, against=len(space.kernel))
        return products(genotypes, self._kept, projected, space.structure(progress).basis, progress)


@contextmanager
def _turn(lock: Lock, progress: Progress) -> Iterator[None]:
    """Hold `lock`. The wait for it can be cancelled."""
    while not lock.acquire(timeout=_WAIT_SECONDS):
        progress("Waiting for the similarities", None)
    try:
        yield
    finally:
        lock.release()
