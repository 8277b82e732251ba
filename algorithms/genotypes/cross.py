"""Products of projected samples with fitted ones, in time proportional to the former's number.

As in the Gram matrix, a pair's product runs over the markers that both have, and is scaled up.
But another array may hold mostly common alleles, which vary more, so the scale goes by variance.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from algorithms.arrays import Bools, Floats, Ints, Singles
from algorithms.genotypes.decoding import decoded, deviations
from algorithms.genotypes.dosages import Genotypes
from algorithms.genotypes.gap_fit import BANDS, by_band, fit_places, moments_of
from algorithms.genotypes.gram import count_offsets
from algorithms.genotypes.haploids import hidden_heterozygosity
from algorithms.genotypes.quality import Kept
from algorithms.genotypes.weights import exact_weights, standardising_weights
from algorithms.work import Progress, map_blocks, part_of, silent, spans

STAGE = "Placing the projected samples"

_BLOCK_VALUES, _MOST_MARKERS = 8_000_000, 4_096
_MARKERS_PER_TASK, _SAMPLES_PER_TASK = 256, 256
_LEAST_SHARED = 0.05  # Of the projected sample's own markers. Scaling fewer up gives only noise.


@dataclass(frozen=True, eq=False)
class Cross:
    """Products with the fitted samples, (projected, fitted), and with itself, (projected,).

    A pseudo-haploid sample's `norms` are those that it would have as a diploid, with its `hidden`
    heterozygosity. That is 0 for other samples.
    """

    products: Floats
    norms: Floats
    hidden: Floats


def standardised_cross(
    genotypes: Genotypes, kept: Kept, projected: Bools, basis: Floats, progress: Progress = silent
) -> Cross:
    """Further rows of `standardised_gram`. `basis`, (fitted, axes), is orthonormal."""
    weights = standardising_weights(genotypes, kept)
    return _Sums(genotypes, kept, projected, kept.samples, weights, basis, progress).cross()


def standardised_among(
    genotypes: Genotypes, kept: Kept, projected: Bools, chosen: Bools, progress: Progress = silent
) -> Floats:
    """The products of the projected samples with `chosen` ones that are not fitted either."""
    weights, basis = standardising_weights(genotypes, kept), np.zeros((chosen.sum(), 0))
    return _Sums(genotypes, kept, projected, chosen, weights, basis, progress).scaled()


def count_cross(
    genotypes: Genotypes, kept: Kept, projected: Bools, basis: Floats, progress: Progress = silent
) -> Cross:
    """Further rows of `count_gram`."""
    weights = np.ones(len(kept.markers))
    cross = _Sums(genotypes, kept, projected, kept.samples, weights, basis, progress).cross()
    offsets = count_offsets(genotypes, kept)
    cross.products[:] += offsets[projected, None]
    cross.products[:] += offsets[kept.samples]
    return replace(cross, norms=cross.norms + 2 * offsets[projected])


class _Sums:
    """One pass over the markers. A sample's `held` is the variance of the markers that it has."""

    def __init__(
        self,
        genotypes: Genotypes,
        kept: Kept,
        projected: Bools,
        others: Bools,
        weights: Floats,
        basis: Floats,
        progress: Progress,
    ) -> None:
        self._genotypes, self._kept, self._basis = genotypes, kept, basis.astype(np.float32)
        self._others, self._projected = np.flatnonzero(others), np.flatnonzero(projected)
        self._hidden = partial(hidden_heterozygosity, genotypes, kept, projected, weights, basis)
        self._value_of = deviations(2 * kept.tally.frequency, weights, gap=np.nan)
        self._variance = (weights / exact_weights(kept.tally.frequency)).astype(np.float32)
        self._call_rate = kept.tally.call_rate
        self._gappy = (kept.tally.missing > 0) | (others > kept.samples).any()
        q, (n, axes), m = len(self._projected), basis.shape, len(weights)
        self._total = float(self._variance.sum(dtype=np.float64))
        self._products, self._norms = np.zeros((q, n)), np.zeros(q)
        self._held = np.full(q, 1e-12 * self._total)
        self._unshared = np.zeros((q, n if self._gappy.any() else 1))
        width = axes * (axes + 1) // 2 + BANDS
        self._moments, self._whole = np.zeros((q, width)), np.zeros((BANDS, width))
        size = int(np.clip(_BLOCK_VALUES // n, _MARKERS_PER_TASK, _MOST_MARKERS))
        for block in spans(m, size):
            self._add(block, part_of(progress, block.start / m, (block.stop - block.start) / m))
        self._progress = part_of(progress, 1, 0)

    def scaled(self) -> Floats:
        """The products, scaled up to all markers. Call it once."""

        def scale(rows: slice) -> None:
            held = self._held[rows, None]
            shared = np.maximum(held - self._unshared[rows], _LEAST_SHARED * held)
            self._products[rows] *= self._total / shared

        map_blocks(scale, spans(len(self._held), _SAMPLES_PER_TASK), self._progress, STAGE)
        return self._products

    def cross(self) -> Cross:
        products, basis = self.scaled(), self._basis.astype(np.float64)
        whole, scale = self._whole, self._total / self._held
        places = np.empty((len(scale), basis.shape[1]))

        def refit(rows: slice) -> None:
            products[rows] -= products[rows].mean(axis=1, keepdims=True)
            seen = self._moments[rows] * scale[rows, None]
            places[rows], lacking = fit_places(products[rows] @ basis, seen, whole)
            products[rows] += lacking @ basis.T

        map_blocks(refit, spans(len(scale), _SAMPLES_PER_TASK), self._progress, STAGE)
        norms = self._norms * scale
        hidden = self._hidden(places, norms, self._progress)
        return Cross(products, norms - hidden, hidden)

    def _add(self, block: slice, progress: Progress) -> None:
        size, gappy = block.stop - block.start, self._gappy[block]
        others = np.empty((size, len(self._others)), np.float32)
        loadings = np.empty((size, self._basis.shape[1]), np.float32)
        lacks = np.empty(others.shape if gappy.any() else 0, np.float32)

        def decode(span: slice) -> None:
            own = slice(block.start + span.start, block.start + span.stop)
            others[span] = self._deviations(own, self._others)
            if lacks.size:
                lacks[span] = gaps = np.isnan(others[span])
                others[span][gaps] = 0
            loadings[span] = others[span] @ self._basis

        map_blocks(decode, spans(size, _MARKERS_PER_TASK))
        moments = moments_of(loadings, self._call_rate[block], self._variance[block])
        self._whole += by_band(moments, self._call_rate[block])
        task = partial(self._add_rows, block, others, lacks[gappy] if lacks.size else None, moments)
        map_blocks(task, spans(len(self._projected), _SAMPLES_PER_TASK), progress, STAGE)

    def _add_rows(
        self, block: slice, others: Singles, lacks: Singles | None, moments: Singles, rows: slice
    ) -> None:
        values = self._deviations(block, self._projected[rows])
        called = ~np.isnan(values)
        values = np.where(called, values, np.float32(0))
        held = called * self._variance[block, None]
        self._products[rows] += values.T @ others
        self._norms[rows] += np.einsum("ij,ij->j", values, values)
        self._held[rows] += held.sum(axis=0, dtype=np.float64)
        self._moments[rows] += called.T.astype(np.float32) @ moments
        if lacks is not None:
            self._unshared[rows] += held[self._gappy[block]].T @ lacks

    def _deviations(self, span: slice, samples: Ints) -> Singles:
        """Weighted deviations from the fitted mean, (markers, samples), with NaN in the gaps."""
        return decoded(self._genotypes, self._kept.markers, span, samples, self._value_of)
