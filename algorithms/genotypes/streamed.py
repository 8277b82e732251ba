"""Further rows of a Gram matrix, for so many samples that the rows are never formed.

The rows are X F', for the calls X of the placed samples and F of the fitted ones. So their product
with a few columns C is X (F' C): one pass over the markers.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.arrays import Bools, Floats, Singles
from algorithms.genotypes.decoding import ValueOf, decoded, deviations
from algorithms.genotypes.dosages import Genotypes
from algorithms.genotypes.gap_fit import fit_places, moments_of
from algorithms.genotypes.gram import exact_weights
from algorithms.genotypes.haploids import hidden_heterozygosity
from algorithms.genotypes.passes import STAGE, sums_over_markers, sums_over_samples
from algorithms.genotypes.quality import Kept
from algorithms.work import Progress, map_blocks, part_of, spans

_NEARLY_WHOLE = 0.9  # With more of the markers, scaling up is as good as least squares.
_MARKERS_PER_TASK, _SAMPLES_PER_TASK = 256, 256


class WeightedCalls:
    """All samples' deviations from the markers' means. It does not depend on who is fitted.

    Attributes
    ----------
    scale : (n,), which takes a sum over a sample's own markers up to all, by their variance
    """

    def __init__(
        self, genotypes: Genotypes, kept: Kept, weights: Floats, progress: Progress
    ) -> None:
        self.genotypes, self.kept, self.weights = genotypes, kept, weights
        self.deviations = deviations(2 * kept.tally.frequency, weights)
        self.scale = np.ones(genotypes.n_samples)
        self._squares: Floats | None = None
        if (kept.calls < len(weights)).any():
            variance = weights / exact_weights(kept.tally.frequency)
            held = self._totals(_called, variance / variance.sum(), progress)
            self.scale /= np.maximum(held, 1e-12)

    def squares(self, progress: Progress) -> Floats:
        """Each sample's product with itself."""
        if self._squares is None:
            ones = np.ones_like(self.weights)
            sums = self._totals(lambda *calls: self.deviations(*calls) ** 2, ones, progress)
            self._squares = self.scale * sums
        return self._squares

    def gram_times(self, columns: Floats, progress: Progress) -> Floats:
        """The centred Gram matrix of all kept samples times `columns`, (kept samples, c)."""
        kept, samples = self.kept, np.flatnonzero(self.kept.samples)
        scale, columns = self.scale[samples, None], columns - columns.mean(axis=0)
        scaled = np.zeros((len(self.scale), columns.shape[1]))
        scaled[samples] = columns * scale
        loadings = sums_over_samples(self.genotypes, kept, scaled, part_of(progress, 0, 0.5), STAGE)
        loadings *= np.sqrt(self.weights)[:, None]
        report = part_of(progress, 0.5, 0.5)
        products = scale * sums_over_markers(
            self.genotypes, kept.markers, samples, self.deviations, loadings.__getitem__, report
        )
        if (scale != 1).any():  # A sample shares all of its markers with itself.
            products -= self.squares(part_of(progress, 1, 0))[samples, None] * (scale - 1) * columns
        return np.asarray(products - products.mean(axis=0))

    def _totals(self, value_of: ValueOf, weights: Floats, progress: Progress) -> Floats:
        column, everyone = weights[:, None], np.arange(len(self.scale))
        return sums_over_markers(
            self.genotypes, self.kept.markers, everyone, value_of, column.__getitem__, progress
        )[:, 0]


class StreamedRows:
    """The products of the `placed` samples with the `fitted` ones, about the latter's mean.

    Parameters
    ----------
    worth : (n,), from `diploid_calls`
    basis : (fitted, axes), orthonormal. Gappy samples are placed on it by least squares.
    """

    def __init__(
        self,
        calls: WeightedCalls,
        fitted: Bools,
        placed: Bools,
        worth: Floats,
        basis: Floats,
        progress: Progress,
    ) -> None:
        self._calls, self._fitted, self._placed, self._basis = calls, fitted, placed, basis
        share = np.minimum(worth / len(calls.weights), 1 / calls.scale)
        self._gappy = placed & (share < _NEARLY_WHOLE)
        self._places, self._lacking = np.zeros((2, self._gappy.sum(), basis.shape[1]))
        if self._places.size:
            self._fit_gappy(progress)

    def times(self, columns: Floats, progress: Progress) -> Floats:
        """The rows, (placed, fitted), times `columns`."""
        products = self._centred_products(columns, progress)
        products[self._gappy] += self._lacking @ (self._basis.T @ columns)
        return products[self._placed]

    def norms(self, progress: Progress) -> tuple[Floats, Floats]:
        """The placed samples' products with themselves, and their hidden heterozygosity.

        They are as in `Cross`.
        """
        calls, n = self._calls, len(self._basis)
        to_mean = self._products(np.full((n, 1), 1 / n), progress)[:, 0]
        norms = calls.squares(progress) - 2 * to_mean + to_mean[self._fitted].mean()
        hidden = np.zeros(len(norms))
        if self._gappy.any():
            kept = replace(calls.kept, samples=self._fitted)
            hidden[self._gappy] = hidden_heterozygosity(
                calls.genotypes,
                kept,
                self._gappy,
                calls.weights,
                self._basis,
                self._places,
                norms[self._gappy],
                progress,
            )
        return (norms - hidden)[self._placed], hidden[self._placed]

    def _fit_gappy(self, progress: Progress) -> None:
        calls, gappy = self._calls, np.flatnonzero(self._gappy)
        along = self._centred_products(self._basis, progress)[gappy]
        tiles = spans(len(calls.weights), _MARKERS_PER_TASK)
        at = partial(self._loadings, self._scaled(self._basis))
        loadings = np.concatenate(map_blocks(at, tiles, progress, STAGE))
        whole = (loadings.T.astype(float) @ loadings)[np.triu_indices(loadings.shape[1])]
        seen = sums_over_markers(
            calls.genotypes,
            calls.kept.markers,
            gappy,
            _called,
            lambda span: moments_of(loadings[span]),
            progress,
        )

        def fit(rows: slice) -> None:
            scaled = seen[rows] * calls.scale[gappy[rows], None]
            self._places[rows], self._lacking[rows] = fit_places(along[rows], scaled, whole)

        map_blocks(fit, spans(len(gappy), _SAMPLES_PER_TASK), progress, STAGE)

    def _centred_products(self, columns: Floats, progress: Progress) -> Floats:
        products = self._products(columns - columns.mean(axis=0), progress)
        products -= products[self._fitted].mean(axis=0)
        return products

    def _products(self, columns: Floats, progress: Progress) -> Floats:
        """For every sample, about the markers' means."""
        calls, loadings = self._calls, partial(self._loadings, self._scaled(columns))
        everyone = np.arange(len(calls.scale))
        sums = sums_over_markers(
            calls.genotypes, calls.kept.markers, everyone, calls.deviations, loadings, progress
        )
        sums *= calls.scale[:, None]
        return sums

    def _scaled(self, columns: Floats) -> Singles:
        # Weights that are denormal in single precision would slow the product many times over.
        real = np.abs(columns) > 1e-12 * np.abs(columns).max(axis=0)
        return np.asarray(columns * real * self._calls.scale[self._fitted, None], np.float32)

    def _loadings(self, columns: Singles, span: slice) -> Singles:
        calls, fitted = self._calls, np.flatnonzero(self._fitted)
        values = decoded(calls.genotypes, calls.kept.markers, span, fitted, calls.deviations)
        return np.asarray(values @ columns)


def _called(counts: Floats, _: slice) -> Bools:
    return ~np.isnan(counts)
