"""Semi-supervised dimensionality reduction (SSDR) of Zhang, Zhou and Chen."""

from typing import Self

import numpy as np

from algorithms.arrays import Floats
from algorithms.membership import Target, as_weights
from algorithms.projection.graphs import laplacian
from algorithms.projection.on_scores import STAGE, ScoreProjection, leading_directions
from algorithms.projection.space import KernelSpace
from algorithms.work import Progress, silent


class SSDR(ScoreProjection):
    """Spread all samples, part known samples of different classes, and join classmates.

    The graph has 1/n^2 on every pair, plus `cannot_link` (the authors' alpha) shared among the
    pairs from different classes, less `must_link` (beta) shared among the pairs of classmates.
    A mixed pair is must-link by its overlap, and cannot-link by the rest.
    """

    def __init__(
        self, n_components: int, cannot_link: float = 1.0, must_link: float = 20.0
    ) -> None:
        self.n_components = n_components
        self.cannot_link = cannot_link
        self.must_link = must_link

    def fit(self, space: KernelSpace, y: Target, progress: Progress = silent) -> Self:
        progress(STAGE, None)
        weights = as_weights(y)
        known = weights.sum(axis=1, keepdims=True)
        n_must = _pairs(weights)
        part = _share(self.cannot_link, _pairs(known) - n_must)
        join = _share(self.must_link, n_must)
        # Every known pair is parted, which the cliques of the classes take back for classmates.
        graph = laplacian(
            len(y),
            uniform=1 / len(y) ** 2,
            cliques=np.hstack([known, weights]),
            strengths=np.array([part] + [-part - join] * weights.shape[1]),
        )
        scores = space.scores(progress)
        _, directions, axes = leading_directions(scores, graph, self.n_components, progress)
        self._take(scores, directions * scores.to_unit_variance, axes * scores.to_unit_variance)
        return self


def _pairs(weights: Floats) -> float:
    """The overlap summed over unordered pairs of different samples."""
    return float(((weights.sum(axis=0) ** 2).sum() - (weights**2).sum()) / 2)


def _share(total: float, pairs: float) -> float:
    return total / pairs if pairs > 1e-9 else 0.0
