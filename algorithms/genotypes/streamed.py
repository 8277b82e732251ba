"""Further rows of a Gram matrix, for so many samples that the rows are never formed.

The rows are X F', for the calls X of the placed samples and F of the fitted ones. So their product
with a few columns C is X (F' C): one pass over the markers.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.arrays import Bools, Floats, Singles
from algorithms.genotypes.batches import find_batches
from algorithms.genotypes.decoding import ValueOf, decoded, deviations
from algorithms.genotypes.dosages import Genotypes
from algorithms.genotypes.gap_fit import by_band, fit_places, moments_of
from algorithms.genotypes.haploids import hidden_heterozygosity
from algorithms.genotypes.passes import STAGE, sums_over_markers, sums_over_samples
from algorithms.genotypes.quality import Kept
from algorithms.genotypes.weights import exact_weights
from algorithms.work import Progress, map_blocks, part_of, spans

_NEARLY_WHOLE = 0.9  # With more of the markers, scaling up is as good as least squares.
_MARKERS_PER_TASK, _SAMPLES_PER_TASK = 256, 256
_GAPPY_AT_ONCE = 25_600  # Each has hundreds of moments.

LoadingsAt = Callable[[slice], Floats | Singles]


class WeightedCalls:
    """All samples' deviations from the markers' means. It does not depend on who is fitted.

    Attributes
    ----------
    scale : (n,), which takes a sum over a sample's own markers up to all, by their variance
    batches : what a pair's product needs beyond the two scales
    """

    def __init__(
        self, genotypes: Genotypes, kept: Kept, weights: Floats, progress: Progress
    ) -> None:
        self.genotypes, self.kept, self.weights = genotypes, kept, weights
        self.deviations = deviations(2 * kept.tally.frequency, weights)
        self.scale = np.ones(genotypes.n_samples)
        self._squares: Floats | None = None
        self.variance: Floats = weights / exact_weights(kept.tally.frequency)
        shares = self.variance / self.variance.sum()
        if (kept.calls < len(weights)).any():
            self.scale /= np.maximum(self._totals(_called, shares, progress), 1e-12)
        self.batches = find_batches(genotypes, kept, shares, progress)

    def squares(self, progress: Progress) -> Floats:
        """Each sample's product with itself."""
        if self._squares is None:
            ones = np.ones_like(self.weights)
            sums = self._totals(lambda *calls: self.deviations(*calls) ** 2, ones, progress)
            self._squares = self.scale * sums
        return self._squares

    def gram_times(self, columns: Floats, progress: Progress) -> Floats:
        """The centred Gram matrix of all kept samples times `columns`, (kept samples, c)."""
        kept, samples = self.kept, self.kept.samples
        centred = np.zeros((len(samples), columns.shape[1]))
        centred[samples] = columns - columns.mean(axis=0)

        def loadings_of(scaled: Floats, report: Progress) -> LoadingsAt:
            loadings = sums_over_samples(self.genotypes, kept, scaled, report, STAGE)
            return (loadings * np.sqrt(self.weights)[:, None]).__getitem__

        products = self.products(samples, slice(None), centred, loadings_of, progress)
        own = self.scale * self.batches.factors.diagonal()[self.batches.of]
        if (own != 1).any():  # A sample shares all of its markers with itself.
            products -= (self.squares(part_of(progress, 1, 0)) * (own - 1))[:, None] * centred
        return np.asarray(products[samples] - products[samples].mean(axis=0))

    def products(
        self,
        samples: Bools,
        others: Bools | slice,
        columns: Floats,
        loadings_of: Callable[[Floats, Progress], LoadingsAt],
        progress: Progress,
    ) -> Floats:
        """The scaled-up products of `samples` with `others`, times `columns`, in rows for all.

        `loadings_of` multiplies the others' deviations by such columns.
        """
        products, of = np.zeros((len(samples), columns.shape[1])), self.batches.of
        batches = np.unique(of[samples])
        for done, batch in enumerate(batches):
            report = part_of(progress, done / len(batches), 1 / len(batches))
            scale = (self.scale * self.batches.factors[batch, of])[others, None]
            loadings = loadings_of(columns * scale, part_of(report, 0, 0.5))
            rows, report = np.flatnonzero(samples & (of == batch)), part_of(report, 0.5, 0.5)
            products[rows] = self.scale[rows, None] * sums_over_markers(
                self.genotypes, self.kept.markers, rows, self.deviations, loadings, report
            )
        return products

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
        tiles, rate = spans(len(calls.weights), _MARKERS_PER_TASK), calls.kept.tally.call_rate
        at = self._loadings_of(self._basis, progress)
        loadings = np.concatenate(map_blocks(at, tiles, progress, STAGE))

        def moments(span: slice) -> Singles:
            return moments_of(loadings[span], rate[span], calls.variance[span])

        whole = np.sum([by_band(moments(span), rate[span]) for span in tiles], axis=0)
        for chunk in spans(len(gappy), _GAPPY_AT_ONCE):
            seen = calls.scale[gappy[chunk], None] * sums_over_markers(
                calls.genotypes, calls.kept.markers, gappy[chunk], _called, moments, progress
            )
            for rows in spans(len(seen), _SAMPLES_PER_TASK):
                progress(STAGE, None)
                found = fit_places(along[chunk][rows], seen[rows], whole)
                self._places[chunk][rows], self._lacking[chunk][rows] = found

    def _centred_products(self, columns: Floats, progress: Progress) -> Floats:
        products = self._products(columns - columns.mean(axis=0), progress)
        products -= products[self._fitted].mean(axis=0)
        return products

    def _products(self, columns: Floats, progress: Progress) -> Floats:
        """In rows for every sample, and about the markers' means."""
        samples = self._fitted | self._placed
        return self._calls.products(samples, self._fitted, columns, self._loadings_of, progress)

    def _loadings_of(self, columns: Floats, _: Progress) -> Callable[[slice], Singles]:
        """They are made in the pass that uses them, so the calls are read only once."""
        # Weights that are denormal in single precision would slow the product many times over.
        real = np.abs(columns) > 1e-12 * np.abs(columns).max(axis=0)
        return partial(self._loadings, (columns * real).astype(np.float32))

    def _loadings(self, columns: Singles, span: slice) -> Singles:
        calls, fitted = self._calls, np.flatnonzero(self._fitted)
        values = decoded(calls.genotypes, calls.kept.markers, span, fitted, calls.deviations)
        return np.asarray(values @ columns)


def _called(counts: Floats, _: slice) -> Bools:
    return ~np.isnan(counts)
