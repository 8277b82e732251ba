"""The maximum margin criterion (MMC) of Li, Jiang and Zhang."""

from typing import Self

import numpy as np

from algorithms.errors import InputError
from algorithms.membership import Target, as_weights, is_known, known_classes
from algorithms.projection.factoring import all_scores
from algorithms.projection.graphs import laplacian
from algorithms.projection.on_scores import STAGE, ScoreProjection, leading_directions
from algorithms.projection.space import KernelSpace
from algorithms.work import Progress, map_blocks, silent, spans

_NEGLIGIBLE = 1e-10  # Of a sample's variance; single-precision scores cannot resolve less.
_BLOCK = 256


class MaximumMargin(ScoreProjection):
    """Between-class less within-class scatter, fitted on the known samples alone.

    That is LLDA's criterion, with weight 1/n on every pair and 1/n_c within class c.
    """

    def __init__(self, n_components: int) -> None:
        self.n_components = n_components

    def fit(self, space: KernelSpace, y: Target, progress: Progress = silent) -> Self:
        progress(STAGE, None)
        known = is_known(y)
        if len(known_classes(y)) < 2:
            raise InputError("MMC needs known samples in at least two classes.")
        weights = as_weights(y)[np.ix_(known, known_classes(y))]

        # Off the known samples' span the criterion is zero, and any direction would do.
        scores = space.scores(progress)
        points = scores.rows(np.flatnonzero(known))
        points -= points.mean(axis=0)
        blocks = spans(len(points), _BLOCK)
        among = np.vstack(map_blocks(lambda rows: points[rows] @ points.T, blocks, progress, STAGE))
        if among.trace() <= _NEGLIGIBLE * space.kernel.trace() / len(y):
            raise InputError("MMC needs known samples whose genotypes differ.")
        in_span = all_scores(among, progress)
        graph = laplacian(
            len(points),
            uniform=1 / len(points),
            cliques=weights,
            strengths=-2 / weights.sum(axis=0),
        )
        best = leading_directions(in_span, graph, self.n_components, progress)[1]
        directions = points.T @ in_span.by_sample(best)
        self._take(scores, directions, scores.times(directions, progress, STAGE))
        return self
