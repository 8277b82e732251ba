"""The maximum margin criterion (MMC) of Li, Jiang and Zhang."""

from typing import Self

import numpy as np

from algorithms.arrays import Floats
from algorithms.eigen import leading_eigenpairs
from algorithms.errors import InputError
from algorithms.membership import Target, as_weights, is_known, known_classes
from algorithms.projection.graphs import overlap_graph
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
        within = overlap_graph(weights / np.sqrt(weights.sum(axis=0)))

        # Off the known samples' span the criterion is zero, and any direction would do.
        points = space.scores.rows(known)
        points -= points.mean(axis=0)
        variances, vectors = np.linalg.eigh(points @ points.T)
        real = variances > _NEGLIGIBLE * max(variances[-1], space.kernel.trace() / len(y))
        if not real.any():
            raise InputError("MMC needs known samples whose genotypes differ.")
        lengths = np.sqrt(variances[real])
        in_span: Floats = vectors[:, real] * lengths

        def criterion(directions: Floats) -> Floats:
            axes = in_span @ directions  # Centred, so Lg leaves them as they are.
            return in_span.T @ (axes - 2 * within(axes))

        _, best = leading_eigenpairs(criterion, len(lengths), self.n_components, progress, STAGE)
        self._take(space.scores, points.T @ (vectors[:, real] / lengths @ best))
        return self
