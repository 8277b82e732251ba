"""From genotypes, labels and a recipe to results. Each step is cached by what it depends on."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.ancestry.atlas import Atlas
from algorithms.ancestry.hybrids import outside_without_mixture
from algorithms.arrays import UNKNOWN, Floats
from algorithms.membership import known_classes
from algorithms.projection.group_count import EIGENVALUES_USED
from algorithms.projection.space import KernelSpace
from algorithms.work import Progress, silent
from app.formats.dataset import GenotypeDataset
from app.study.choices import AUTO
from app.study.genotypes.automatic import automatic_calls, profile_plot
from app.study.genotypes.calling import (
    axes_for_calls,
    check_callable,
    to_calls,
)
from app.study.genotypes.cautions import cautions, unused_labels
from app.study.genotypes.fit import Fit
from app.study.genotypes.fits import Fits
from app.study.genotypes.methods import K_MEANS, METHODS, PROFILES
from app.study.genotypes.panel import Panel
from app.study.genotypes.plotting import plot, plot_everyone
from app.study.genotypes.screening import screen
from app.study.labels import Labels
from app.study.recipe import Recipe
from app.study.results import Calls, Filtering, Flag, Projection, Reference, Scree
from app.study.slot import Slot

_UNSTEERED = "kernel-pca"


class GenotypeAnalysis:
    """The results for one data set. Threads that share it take turns."""

    def __init__(self, dataset: GenotypeDataset) -> None:
        self.dataset = dataset
        self._fits: Slot[Fits] = Slot()

    def fits(self, recipe: Recipe, progress: Progress = silent) -> Fits:
        def make() -> Fits:
            return Fits(Panel(self.dataset, screen(self.dataset, recipe, progress)))

        return self._fits.get(make, progress, recipe.filter_key)

    def filtering(self, recipe: Recipe, progress: Progress = silent) -> Filtering:
        return self.fits(recipe, progress).screened

    def space(self, recipe: Recipe, progress: Progress = silent) -> KernelSpace:
        return self.fits(recipe, progress).base.spaces.space(recipe, progress)

    def atlas(self, recipe: Recipe, progress: Progress = silent) -> Atlas:
        return self.fits(recipe, progress).base.spaces.atlas(progress)

    def prepare_calls(self, recipe: Recipe, progress: Progress) -> None:
        fit = self.fits(recipe, progress).base
        if not fit.screened.subset:  # The first labels would most likely change who is fitted.
            self.atlas(recipe, progress)
            fit.newcomers(progress)

    def prepare(self, recipe: Recipe, progress: Progress) -> Iterator[Reference]:
        unlabelled = Labels.none(self.dataset.n_samples)
        projection = self.project(unlabelled, recipe.with_method(_UNSTEERED), progress)
        fits = self.fits(recipe, progress)
        yield Reference(fits.screened, projection)
        self.space(recipe, progress)
        if fits.everyone:
            fits.everyone.principal(recipe, progress)
        else:
            fits.base.placer(recipe, progress)

    def scree(self, recipe: Recipe, progress: Progress = silent) -> Scree:
        space = self.space(recipe, progress)
        shares = space.principal(EIGENVALUES_USED, progress).variance_shares_
        name = METHODS["pca" if recipe.method.standardised else "kernel-pca"].axis_name
        return Scree(name, shares, space.estimated_groups())

    def project(self, labels: Labels, recipe: Recipe, progress: Progress = silent) -> Projection:
        fits, uses_labels = self.fits(recipe, progress), recipe.method.uses_labels
        if fits.everyone and fits.everyone.can_plot(recipe):
            fit, heard = fits.base, fits.screened.fitted
            projection = plot_everyone(fits.everyone, labels, recipe, progress)
        else:
            fit = fits.with_known(labels.y, progress) if uses_labels else fits.base
            heard = fit.fitted
            if recipe.method_name == PROFILES:
                found = fit.assignment(_callable(labels, fit, recipe), progress)
                projection = profile_plot(found, fit, recipe)
            else:
                projection = plot(fit, labels, recipe, progress)
        notes = unused_labels(labels, fit.screened, heard) * uses_labels
        notes += cautions(self.dataset, fit, recipe, progress)
        if (count := projection.axes.shape[1]) < recipe.dims:
            notes.append(f"There are only {count} of the {recipe.dims} axes asked for.")
        return replace(projection, notes=(*projection.notes, *notes))

    def assign(self, labels: Labels, recipe: Recipe, progress: Progress = silent) -> Calls:
        check_callable(labels.weights, recipe)
        fit = self.fits(recipe, progress).with_known(labels.y, progress)
        weights = _callable(labels, fit, recipe)
        if recipe.classifier_name == AUTO:
            found = fit.assignment(weights, progress)
            calls = automatic_calls(fit, found, labels, recipe, progress)
        else:
            calls = _calls_on_axes(fit, weights, labels.names, recipe, progress)
        # The automatic route works in the space of PCA, whatever is plotted.
        used = recipe.with_method("pca") if recipe.classifier_name == AUTO else recipe
        notes = unused_labels(labels, fit.screened, fit.fitted)
        notes += cautions(self.dataset, fit, used, progress)
        return replace(calls, notes=(*calls.notes, *notes))

    def baseline(self, recipe: Recipe) -> Recipe | None:
        if recipe.classifier_name == AUTO:
            return recipe.with_method("llda")
        return None if recipe.method_name == _UNSTEERED else recipe.with_method(_UNSTEERED)


def _callable(labels: Labels, fit: Fit, recipe: Recipe) -> Floats:
    """The fitted samples' weights, if they can give calls. Known samples may have been left out."""
    weights = labels.weights_of(fit.fitted)
    check_callable(weights, recipe)
    return weights


def _calls_on_axes(
    fit: Fit, weights: Floats, names: tuple[str, ...], recipe: Recipe, progress: Progress
) -> Calls:
    space, placer = fit.spaces.space(recipe, progress), fit.placer(recipe, progress)
    axes = fit.calling_axes(weights, recipe, progress)[:, : axes_for_calls(space, weights, recipe)]
    new_times = (lambda columns: placer.times(columns, progress)) if placer else None
    distances = to_calls(space, axes, weights, names, recipe, progress, new_times)
    ranked = np.full((len(axes), 2), UNKNOWN)
    ranked[:, : len(distances.names)] = np.argsort(distances.values, kind="stable")[:, :2]
    flags = np.full(len(axes), Flag.NONE)
    if recipe.classifier_name != K_MEANS:
        atlas = fit.spaces.atlas(progress)
        pooled = atlas.pooled(weights[:, known_classes(weights)])
        outside = outside_without_mixture(atlas, pooled, fit.newcomers(progress), progress)
        flags[np.append(outside[atlas.individual], outside[len(pooled) :])] = Flag.OUTSIDE
    flags[fit.little_data(progress)] = Flag.LITTLE_DATA
    best, runner_up = fit.for_everyone(ranked, UNKNOWN).T
    flags = fit.for_everyone(flags, Flag.NONE)
    return Calls(recipe.title, distances.names, best, runner_up, flags, distances.axes_used)
