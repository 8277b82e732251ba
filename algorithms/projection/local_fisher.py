"""Semi-supervised local Fisher discriminant analysis (SELF) of Sugiyama and others."""

from collections.abc import Callable
from typing import Self

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.membership import Target, as_weights, is_known, known_classes
from algorithms.projection.graphs import Edges, dense_laplacian, laplacian
from algorithms.projection.on_scores import STAGE, ScoreProjection, leading_directions
from algorithms.projection.scores import Scores
from algorithms.projection.space import KernelSpace
from algorithms.work import Progress, silent, spans

_SCALING_NEIGHBOUR = 7
_BLOCK = 256


class SELF(ScoreProjection):
    """Solves (1 - b) S_lb + b S_t against (1 - b) S_lw + b I, on scores of unit mean variance.

    S_lb and S_lw are the local Fisher scatters of the known samples, and S_t is everyone's total
    scatter. Axes are weighted by their root eigenvalues. `blend` is b: at 1 this is kernel PCA.
    """

    def __init__(self, n_components: int, blend: float = 0.5) -> None:
        self.n_components = n_components
        self.blend = blend

    def fit(self, space: KernelSpace, y: Target, progress: Progress = silent) -> Self:
        progress(STAGE, None)
        scores, known, b = space.scores, is_known(y), self.blend
        weights = as_weights(y)[np.ix_(known, known_classes(y))]
        affinity = _affinity(space.kernel, known)
        same = weights @ weights.T
        within = affinity * (weights / weights.sum(axis=0) @ weights.T)
        between = (affinity * same + 1 - same) / max(len(same), 1) - within
        members = np.flatnonzero(known)
        pairs = np.repeat(members, len(members)), np.tile(members, len(members))
        graph = laplacian(
            len(y), uniform=b / len(y), edges=Edges(*pairs, (1 - b) * between.ravel())
        )

        # On scores that are whitened by the right-hand side, the problem is an ordinary one.
        scale = scores.to_unit_variance
        whiten = _whitener(scale * scores.rows(known), (1 - b) * within, b)
        whitened = np.empty_like(scores.matrix)
        for block in spans(len(y), _BLOCK):
            progress(STAGE, None)
            whitened[block] = scale * whiten(scores.rows(block).T).T
        values, directions = leading_directions(
            Scores(whitened, np.full(len(y), scores.rank)), graph, self.n_components, progress
        )
        self._take(scores, scale * whiten(directions) * np.sqrt(np.maximum(values, 0)))
        return self


def _affinity(kernel: Floats, known: Bools) -> Floats:
    """exp(-d^2 / s_i s_j) among known samples; s is the distance to the 7th of all neighbours."""
    norms = kernel.diagonal()
    distances = np.maximum(norms[known, None] + norms - 2 * kernel[known], 0)
    rank = min(_SCALING_NEIGHBOUR, len(kernel) - 1)
    reach = np.sqrt(np.partition(distances, rank, axis=1)[:, rank] + 1e-12 * norms.mean())
    return np.asarray(np.exp(-distances[:, known] / np.outer(reach, reach)))


def _whitener(points: Floats, edges: Floats, ridge: float) -> Callable[[Floats], Floats]:
    """The product with (P'LP + ridge I) ** -0.5. P'LP has low rank, so only its span is solved."""
    strengths, modes = np.linalg.eigh(dense_laplacian(edges))
    root = (modes * np.sqrt(np.maximum(strengths, 0))).T @ points
    _, singular, span = np.linalg.svd(root, full_matrices=False)
    change = ((singular**2 + ridge) ** -0.5 - ridge**-0.5)[:, None]
    return lambda directions: directions * ridge**-0.5 + span.T @ (change * (span @ directions))
