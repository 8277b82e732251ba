"""The samples that are placed and called, but not fitted."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from algorithms.ancestry.newcomers import Newcomers, landmarks
from algorithms.arrays import Bools, Floats
from algorithms.genotypes.cross import Cross, count_cross, standardised_among, standardised_cross
from algorithms.genotypes.streamed import StreamedRows
from algorithms.projection.placement import KinPlacer, Placer, Times, linear_twins
from algorithms.projection.space import KernelSpace
from algorithms.work import Progress
from app.study.genotypes.memory import CROSS_BYTES, check_pairs
from app.study.genotypes.panel import Panel
from app.study.genotypes.parameters import KERNEL
from app.study.genotypes.spaces import OnCounts, Spaces
from app.study.recipe import Recipe
from app.study.slot import Slot


class Placing(ABC):
    def __init__(self, panel: Panel, spaces: Spaces, placed: Bools) -> None:
        self._panel, self._spaces, self._placed = panel, spaces, placed
        self._standardised_placer: Slot[Placer] = Slot()
        self._kernel_placer: Slot[Placer] = Slot()
        self._newcomers: Slot[Newcomers] = Slot()

    def placer(self, recipe: Recipe, progress: Progress) -> Placer:
        """Places them in the space of the recipe's method."""
        if recipe.method.standardised:
            return self._standardised_placer.get(lambda: self._on_standardised(progress), progress)
        return self._kernel_placer.get(
            lambda: self._on_kernel(self._spaces.on_counts(recipe, progress), progress),
            progress,
            recipe.values_of(KERNEL),
        )

    def newcomers(self, progress: Progress) -> Newcomers:
        """As the atlas sees them."""

        def make() -> Newcomers:
            panel, atlas = self._panel, self._spaces.atlas(progress)
            rows, norms, hidden = self._for_atlas(progress)
            heterozygosity = panel.heterozygosity(progress)[self._placed] + hidden
            calls, m = panel.worth(progress)[self._placed], len(panel.screened.kept.markers)
            among = self._among(progress)
            return Newcomers(atlas, rows, norms, among, heterozygosity, calls, m, progress)

        return self._newcomers.get(make, progress)

    def _among(self, progress: Progress) -> Floats:
        """Beside a random subset, any large group has fitted members, and none need be sought."""
        panel, placed = self._panel, self._placed
        chosen = np.zeros_like(placed)
        if 2 * panel.screened.projected.sum() > placed.sum():
            chosen[np.flatnonzero(placed)[landmarks(int(placed.sum()))]] = True
        if not chosen.any():
            return np.zeros((placed.sum(), 0))
        return standardised_among(panel.genotypes, panel.screened.kept, placed, chosen, progress)

    @abstractmethod
    def _on_standardised(self, progress: Progress) -> Placer: ...

    @abstractmethod
    def _on_kernel(self, on_counts: OnCounts, progress: Progress) -> Placer: ...

    @abstractmethod
    def _for_atlas(self, progress: Progress) -> tuple[Floats | Times, Floats, Floats]:
        """Their standardised rows, their norms and their hidden heterozygosity."""


class ByRows(Placing):
    """Keeps the product of each placed sample with each fitted one."""

    def __init__(self, panel: Panel, spaces: Spaces, placed: Bools) -> None:
        super().__init__(panel, spaces, placed)
        self._cross: Slot[Cross] = Slot()

    def _on_standardised(self, progress: Progress) -> Placer:
        space, rows = self._spaces.standardised(progress), self._for_atlas(progress)[0]
        return KinPlacer(space.kernel, space.structure(progress), rows)

    def _on_kernel(self, on_counts: OnCounts, progress: Progress) -> Placer:
        space, cross = on_counts.space, self._cross_by(count_cross, on_counts.space, progress)
        rows = on_counts.kernel.transform(cross.products, cross.norms)
        return KinPlacer(space.kernel, space.structure(progress), rows)

    def _for_atlas(self, progress: Progress) -> tuple[Floats, Floats, Floats]:
        space = self._spaces.standardised(progress)
        cross = self._cross.get(
            lambda: self._cross_by(standardised_cross, space, progress), progress
        )
        return cross.products, cross.norms, cross.hidden

    def _cross_by(
        self, products: Callable[..., Cross], space: KernelSpace, progress: Progress
    ) -> Cross:
        check_pairs(int(self._placed.sum()), CROSS_BYTES, against=len(space.kernel))
        panel, basis = self._panel, space.structure(progress).basis
        return products(panel.genotypes, panel.screened.kept, self._placed, basis, progress)


class ByStream(Placing):
    """Reads the calls again for each product, and keeps nothing by pair."""

    def __init__(self, panel: Panel, spaces: Spaces, placed: Bools) -> None:
        super().__init__(panel, spaces, placed)
        self._standardised_rows: Slot[StreamedRows] = Slot()

    def _on_standardised(self, progress: Progress) -> Placer:
        structure = self._spaces.standardised(progress).structure(progress)
        return Placer(structure, self._standardised(progress).times)

    def _on_kernel(self, on_counts: OnCounts, progress: Progress) -> Placer:
        space, structure = on_counts.space, on_counts.space.structure(progress)
        rows = self._rows(space, progress, standardised=False)

        def times(columns: Floats, progress: Progress) -> Floats:
            twins = linear_twins(on_counts.gram, space.kernel, structure.basis, columns)
            return rows.times(twins, progress)

        return Placer(structure, times)

    def _for_atlas(self, progress: Progress) -> tuple[Times, Floats, Floats]:
        rows = self._standardised(progress)
        return rows.times, *rows.norms(progress)

    def _standardised(self, progress: Progress) -> StreamedRows:
        space = self._spaces.standardised(progress)
        return self._standardised_rows.get(
            lambda: self._rows(space, progress, standardised=True), progress
        )

    def _rows(self, space: KernelSpace, progress: Progress, *, standardised: bool) -> StreamedRows:
        calls = self._panel.weighted(progress, standardised=standardised)
        worth, basis = self._panel.worth(progress), space.structure(progress).basis
        return StreamedRows(calls, self._spaces.fitted, self._placed, worth, basis, progress)
