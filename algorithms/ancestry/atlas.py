"""Everything that no label can change, computed once and shared by all fits."""

import numpy as np

from algorithms.ancestry.groups import find_groups
from algorithms.ancestry.replicates import representatives
from algorithms.ancestry.similarity import Similarity, robust_sd
from algorithms.arrays import Bools, Floats, Ints
from algorithms.work import Progress, silent

_MOST_AXES = 60
_STRAY_EXCESS = 0.15  # Of the usual squared distance. A child of first cousins has 0.06.
_STRAY_SPREADS = 4.0


class Atlas:
    """The lie of the samples. It is never changed, so threads may share it.

    Replicates would pass for populations, so it holds one sample of each individual.

    Parameters
    ----------
    kernel : (n, n), the centred standardised Gram matrix
    call_rates : (n,), the share of the markers at which each sample is called
    heterozygosity : (n,), on the kernel's scale

    Attributes
    ----------
    kept : (individuals,), the sample that stands for each
    individual : (n,), each sample's place in `kept`
    means : (individuals,), what centring on the individuals took off the kernel's columns
    axes : (individuals, up to 60), principal axes, in units of a sample's noise
    strengths : their eigenvalues
    lengths : (individuals,), self-similarity less heterozygosity: the squared length of the
        allele frequencies that each was drawn from
    length_noise : the standard deviation of a length, from having only so many markers
    strays : (individuals,), those that are far even from their own group
    """

    def __init__(
        self,
        kernel: Floats,
        call_rates: Floats,
        heterozygosity: Floats,
        progress: Progress = silent,
    ) -> None:
        best = representatives(kernel, call_rates, progress)
        self.kept, self.individual = np.unique(best, return_inverse=True)
        n = len(self.kept)
        self.means: Floats = np.zeros(n)
        if n < len(kernel):
            kernel, call_rates = kernel[np.ix_(self.kept, self.kept)], call_rates[self.kept]
            self.means = kernel.mean(axis=0)
            kernel -= self.means
            kernel -= kernel.mean(axis=1, keepdims=True)
        heterozygosity = heterozygosity[self.kept]
        self.similarity = similarity = Similarity(kernel, call_rates, heterozygosity, progress)
        count = min(_MOST_AXES, max(n // 3, 3), n - 1)
        values, vectors = similarity.leading_axes(count, progress)
        self.strengths = values
        lengths = np.sqrt(np.maximum(values, similarity.noise))
        self.axes: Floats = vectors * lengths / similarity.noise
        # Groups are sought only in what stands above the noise.
        signal = np.maximum(values - max(similarity.noise_edge, values[-1]), 1e-9)
        self.groups = find_groups(similarity, vectors * np.sqrt(signal), progress)
        self.lengths: Floats = kernel.diagonal() - heterozygosity
        of, offsets = self.groups.of, self.lengths - 2 * self.groups.to_own
        usual = np.array([np.median(offsets[of == group]) for group in range(of.max() + 1)])
        self.length_noise = robust_sd((offsets - usual[of]) * np.sqrt(similarity.precision))
        reaches = kernel.diagonal() - 2 * self.groups.to_own
        self._bounds, self._spreads = self._usual_reaches(reaches)
        self.strays = self.are_strays(self.groups.of, reaches, similarity.precision)

    def pooled(self, weights: Floats) -> Floats:
        """The individuals' weights over classes, from their samples'."""
        sums = np.zeros((len(self.kept), weights.shape[1]))
        np.add.at(sums, self.individual, weights)
        labels = np.bincount(self.individual, weights.any(axis=1))
        return sums / np.maximum(labels, 1)[:, None]

    def are_strays(self, group: Ints, reaches: Floats, precision: Floats) -> Bools:
        """One or two foreigners make no group, and show only in their distance from everyone.

        A reach is the squared distance to the group's mean, less that mean's squared length.
        """
        spread = np.maximum(self._spreads[group], self.similarity.noise / np.sqrt(precision))
        return np.asarray(reaches > self._bounds[group] + _STRAY_SPREADS * spread)

    def _usual_reaches(self, reaches: Floats) -> tuple[Floats, Floats]:
        """For each group, the reach that its members stay under but for noise, and their spread."""
        groups = self.groups
        bounds, spreads = np.empty((2, len(groups.distances)))
        for group, to_groups in enumerate(groups.distances):
            members = groups.of == group
            usual = np.median(reaches[members])
            spreads[group] = robust_sd(reaches[members] - usual)
            # Where groups lie far apart, each is taken to hold much variety.
            to_next = np.sort(to_groups)[:2].max()
            distance = usual + groups.to_own[members].mean()
            bounds[group] = usual + max(_STRAY_EXCESS * distance, to_next / 2)
        return bounds, spreads
