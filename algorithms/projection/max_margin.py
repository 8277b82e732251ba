"""The maximum margin criterion (MMC) of Li, Jiang and Zhang."""

from typing import Self

import numpy as np

from algorithms.arrays import Floats
from algorithms.errors import InputError
from algorithms.membership import Target, as_weights, is_known, known_classes
from algorithms.projection.graphs import dense_laplacian
from algorithms.projection.on_scores import STAGE, ScoreProjection
from algorithms.projection.space import KernelSpace
from algorithms.work import Progress, silent

_NEGLIGIBLE = 1e-10  # Of the largest variance; single-precision scores cannot resolve less.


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
        within = weights / weights.sum(axis=0) @ weights.T

        # Off the known samples' span the criterion is zero, and any direction would do.
        scores = space.scores(progress)
        points = scores.rows(np.flatnonzero(known))
        points -= points.mean(axis=0)
        variances, vectors = np.linalg.eigh(points @ points.T)
        real = variances > _NEGLIGIBLE * max(variances[-1], space.kernel.trace() / len(y))
        if not real.any():
            raise InputError("MMC needs known samples whose genotypes differ.")
        lengths = np.sqrt(variances[real])
        in_span: Floats = vectors[:, real] * lengths
        graph = dense_laplacian(1 / len(within) - 2 * within)
        progress(STAGE, None)
        best = np.linalg.eigh(in_span.T @ graph @ in_span)[1][:, ::-1][:, : self.n_components]
        directions = points.T @ (vectors[:, real] / lengths @ best)
        self._take(scores, directions, scores.times(directions))
        return self
