"""Axes of all the samples that a subset stands for. The subset's own are only their start."""

from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Floats
from algorithms.eigen import canonical_signs
from algorithms.genotypes.gram import count_offsets
from algorithms.projection.laplacian_on_axes import laplacian_rotation
from algorithms.projection.refinement import refined, under_kernel
from algorithms.work import Progress
from app.study.genotypes.fit import Fit
from app.study.genotypes.memory import check_pairs
from app.study.genotypes.methods import METHODS
from app.study.genotypes.parameters import KERNEL
from app.study.recipe import Recipe
from app.study.slot import Slot

_SPARE_AXES, _WIDTH_STEP = 10, 32  # A pass takes as long for one axis as for 32.
_BYTES_PER_VALUE = 120


@dataclass(frozen=True, eq=False)
class Principal:
    """`axes` has a row for every input sample, with NaN for those that were left out."""

    axes: Floats
    shares: Floats


class Everyone:
    def __init__(self, base: Fit) -> None:
        self._base, self.samples = base, base.screened.fitted
        self._principal: dict[bool, Slot[Principal]] = {False: Slot(), True: Slot()}

    @staticmethod
    def can_plot(recipe: Recipe) -> bool:
        """Other methods, and weights for all pairs, need a whole kernel."""
        estimator = recipe.method.estimator
        if estimator == METHODS["llda"].estimator:
            return bool(recipe.settings["similarity"] == "one")
        return not recipe.method.uses_labels

    def principal(self, recipe: Recipe, progress: Progress) -> Principal:
        """In the space of the recipe's method, with a few more axes than it asks for."""
        standardised, width = recipe.method.standardised, recipe.dims + _SPARE_AXES
        width += -width % _WIDTH_STEP
        plain = recipe.with_method("pca" if standardised else "kernel-pca")
        key = width, () if standardised else recipe.values_of(KERNEL)
        return self._principal[standardised].get(
            lambda: self._refine(plain.with_settings(dims=width), progress), progress, key
        )

    def discriminants(self, weights: Floats, recipe: Recipe, progress: Progress) -> Floats:
        """LLDA's axes, given the `weights` of all samples that may be fitted."""
        axes, settings = self.principal(recipe, progress).axes, recipe.settings
        space = self._base.spaces.space(recipe, progress)
        nearest = space.neighbours(settings["neighbours"], settings["search_dims"], progress)
        subset, own = self._base.fitted[self.samples], axes[self.samples]
        rotation = laplacian_rotation(own, weights, subset, nearest, settings["known_weight"])
        rotation = rotation[:, : recipe.dims]
        return np.asarray(axes @ (rotation * canonical_signs(own @ rotation)))

    def _refine(self, recipe: Recipe, progress: Progress) -> Principal:
        base, standardised = self._base, recipe.method.standardised
        space, subset = base.spaces.space(recipe, progress), base.fitted[self.samples]
        check_pairs(len(subset), _BYTES_PER_VALUE, against=recipe.dims)
        own = space.principal(recipe.dims, progress).embedding_[:, : recipe.dims]
        start = np.zeros((len(subset), own.shape[1]))
        start[subset] = own
        calls = base.panel.weighted(progress, standardised=standardised)
        values, vectors = refined(calls.gram_times, start, progress)
        if not standardised:
            counts = base.spaces.on_counts(recipe, progress)
            offsets, squares = (
                count_offsets(calls.genotypes, calls.kept, progress),
                calls.squares(progress),
            )
            slopes = counts.kernel.slopes(offsets[self.samples], squares[self.samples])
            values, vectors = under_kernel(
                values, vectors, slopes, counts.gram, space.kernel, subset
            )
        axes = np.full((len(self.samples), len(values)), np.nan)
        axes[self.samples] = vectors * canonical_signs(vectors) * np.sqrt(values)
        if (projected := base.screened.projected).any():
            # They take the places of the samples that the subset's fit places alike.
            placed = base.for_everyone(base.axes(np.zeros((len(own), 0)), recipe, progress), np.nan)
            placed = np.column_stack([placed, np.ones(len(placed))])
            peers = self.samples & (base.placed if 2 * subset.sum() < len(subset) else True)
            axes[projected] = placed[projected] @ np.linalg.lstsq(placed[peers], axes[peers])[0]
        return Principal(axes, values / len(subset) / space.kernel.diagonal().mean())
