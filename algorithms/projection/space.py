"""Everything about a kernel that no label can change, computed once and shared by all fits."""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.projection.factoring import all_scores
from algorithms.projection.group_count import EIGENVALUES_USED, estimate_groups
from algorithms.projection.kernel_pca import KernelPCA
from algorithms.projection.placement import MOST_AXES, Structure
from algorithms.projection.scores import Scores
from algorithms.work import Progress, silent

# Axes are found in tens, so that adding a class rarely needs a new decomposition.
_AXES_STEP = 10


class KernelSpace:
    """The samples as a centred kernel, (n, n), places them."""

    def __init__(self, kernel: Floats) -> None:
        self.kernel = kernel
        self._scores: Scores | None = None
        self._principal: dict[int, KernelPCA] = {}
        self._structure: Structure | None = None
        self._neighbours: dict[tuple[int, int], Ints] = {}
        self._similarity: tuple[tuple[str, int], Floats] | None = None

    def scores(self, progress: Progress = silent) -> Scores:
        if self._scores is None:
            self._scores = all_scores(self.kernel, progress)
        return self._scores

    def principal(self, count: int, progress: Progress = silent) -> KernelPCA:
        """A fitted kernel PCA with at least `count` axes, if the data has that many."""
        count += -count % _AXES_STEP
        if count not in self._principal:
            self._principal[count] = KernelPCA(count).fit(self.kernel, progress)
        return self._principal[count]

    def structure(self, progress: Progress = silent) -> Structure:
        """What it takes to place new samples."""
        if self._structure is None:
            self._structure = Structure(self.kernel, self.principal(MOST_AXES, progress).embedding_)
        return self._structure

    def neighbours(self, count: int, dims: int, progress: Progress = silent) -> Ints:
        """Each sample's `count` nearest others on the first `dims` axes, nearest first."""
        # Imported here, as the path to a plain PCA does not need it.
        from scipy.spatial import KDTree

        count = min(count, len(self.kernel) - 1)
        if (count, dims) not in self._neighbours:
            points = self.principal(dims, progress).embedding_[:, :dims]
            found = np.asarray(KDTree(points).query(points, count + 1)[1], np.int64)
            # Among duplicates, a sample need not come first in its own list.
            itself_last = np.argsort(found == np.arange(len(found))[:, None], axis=1, kind="stable")
            self._neighbours[count, dims] = np.take_along_axis(found, itself_last, 1)[:, :count]
        return self._neighbours[count, dims]

    def similarity(self, kind: str, dims: int) -> Floats | None:
        """Weights for all pairs on the first `dims` axes, with a mean of 1. None if all are 1."""
        if kind == "one":
            return None
        cached = self._similarity
        if cached is None or cached[0] != (kind, dims):
            points = self.principal(dims).embedding_[:, :dims]
            products, norms = points @ points.T, (points**2).sum(axis=1)
            if kind == "dot":
                # Centred scores have negative products, which cannot weight a graph.
                weights = 1 + products / np.sqrt(np.outer(norms, norms) + 1e-18 * norms.mean() ** 2)
            else:
                weights = np.exp((2 * products - norms[:, None] - norms) / (2 * norms.mean()))
            cached = self._similarity = (kind, dims), weights / weights.mean()
        return cached[1]

    def estimated_groups(self) -> int:
        shares = self.principal(EIGENVALUES_USED).variance_shares_
        return estimate_groups(shares, len(self.kernel))
