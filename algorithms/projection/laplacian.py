"""The semi-supervised Laplacian linear discriminant (LLDA) of Roshan."""

from typing import Self

import numpy as np

from algorithms.membership import Target, as_weights
from algorithms.projection.graphs import Edges, laplacian, neighbour_pairs
from algorithms.projection.on_scores import STAGE, ScoreProjection, leading_directions
from algorithms.projection.space import KernelSpace
from algorithms.work import Progress, silent

# The global term grows with n and the local one does not, so in a small set the local term swamps
# the structure. Below the paper's smallest set, the neighbours and their weights shrink with n.
PAPER_SMALLEST_SET = 90


class LaplacianLDA(ScoreProjection):
    """Spread all samples while keeping neighbours and known classmates together.

    W holds the leading eigenvectors of Z'(Lg - 2 Ll)Z, where Lg and Ll are the Laplacians of the
    complete and the local graph. `similarity`, "one", "dot" or "gaussian", weights both.
    """

    def __init__(
        self,
        n_components: int,
        neighbours: int = 10,
        search_dims: int = 10,
        known_weight: float = 100.0,
        similarity: str = "one",
    ) -> None:
        self.n_components = n_components
        self.neighbours = neighbours
        self.search_dims = search_dims
        self.known_weight = known_weight
        self.similarity = similarity

    def fit(self, space: KernelSpace, y: Target, progress: Progress = silent) -> Self:
        n, weights = len(y), as_weights(y)
        shrink = min(1.0, n / PAPER_SMALLEST_SET)
        count = max(1, round(self.neighbours * shrink))
        nearest = space.neighbours(count, self.search_dims, progress)
        progress(STAGE, None)
        similarity = space.similarity(self.similarity, self.search_dims)
        rows, columns = neighbour_pairs(nearest, weights)
        alike = np.ones(len(rows)) if similarity is None else similarity[rows, columns]
        graph = laplacian(
            n,
            uniform=float(similarity is None),
            dense=similarity,
            edges=Edges(rows, columns, -2 * shrink * alike),
            cliques=weights,
            strengths=-2 * shrink * self.known_weight,
        )
        scores = space.scores(progress)
        _, directions, axes = leading_directions(scores, graph, self.n_components, progress)
        self._take(scores, directions, axes)
        return self
