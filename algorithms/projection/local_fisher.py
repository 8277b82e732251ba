"""Semi-supervised local Fisher discriminant analysis (SELF) of Sugiyama and others."""

from typing import Self

import numpy as np

from algorithms.arrays import Bools, Floats
from algorithms.membership import Target, as_weights, is_known, known_classes
from algorithms.projection.graphs import Edges, dense_laplacian, laplacian
from algorithms.projection.on_scores import STAGE, ScoreProjection, leading_directions
from algorithms.projection.scores import Scores
from algorithms.projection.space import KernelSpace
from algorithms.work import Progress, map_blocks, silent

_SCALING_NEIGHBOUR = 7
_JITTER = 1e-13  # A Laplacian is singular. This gives it a Cholesky factor.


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
        scores, known, b = space.scores(progress), is_known(y), self.blend
        weights = as_weights(y)[np.ix_(known, known_classes(y))]
        affinity = _affinity(space.kernel, known)
        same = weights @ weights.T
        within = affinity * (weights / weights.sum(axis=0) @ weights.T)
        # Every known pair has the weight 1 / their number, which is then put right for classmates.
        members, even, pairs = np.flatnonzero(known), 1 / max(len(same), 1), same.nonzero()
        between = (affinity[pairs] - 1) * same[pairs] * even - within[pairs]
        graph = laplacian(
            len(y),
            uniform=b / len(y),
            edges=Edges(members[pairs[0]], members[pairs[1]], (1 - b) * between),
            cliques=known[:, None].astype(np.float64),
            strengths=(1 - b) * even,
        )

        # On scores that are whitened by the right-hand side, the problem is an ordinary one.
        scale = scores.to_unit_variance
        points = scale * scores.rows(members)
        images = scores.times(points.T, progress, STAGE)
        core = _whitener(scale * images[members], (1 - b) / b * within, progress)
        moved = (images[scores.order] @ core).T
        whitened = Scores(scores.rank, scores.order)

        def whiten(index: int) -> None:
            columns, rows, entries = scores.panels[index]
            panel = points[:, columns].T @ moved
            panel[:, rows] += entries
            whitened.panels[index].entries[:] = panel

        map_blocks(whiten, range(len(scores.panels)), progress, STAGE)
        values, directions, axes = leading_directions(whitened, graph, self.n_components, progress)
        directions = directions + points.T @ (core @ (points @ directions))
        lengths = scale**2 / b * np.sqrt(np.maximum(values, 0))
        self._take(scores, directions * lengths, axes * lengths)
        return self


def _affinity(kernel: Floats, known: Bools) -> Floats:
    """exp(-d^2 / s_i s_j) among known samples; s is the distance to the 7th of all neighbours."""
    norms = kernel.diagonal()
    distances = np.maximum(norms[known, None] + norms - 2 * kernel[known], 0)
    rank = min(_SCALING_NEIGHBOUR, len(kernel) - 1)
    reach = np.sqrt(np.partition(distances, rank, axis=1)[:, rank] + 1e-12 * norms.mean())
    return np.asarray(np.exp(-distances[:, known] / np.outer(reach, reach)))


def _whitener(products: Floats, edges: Floats, progress: Progress) -> Floats:
    """M for which T = I + P'MP has TT' = (I + P'LP) ** -1, given PP' and the graph of L.

    This is Andrews's square root, which needs only factors as large as P has rows.
    """
    identity, graph = np.eye(len(edges)), dense_laplacian(edges)
    progress(STAGE, None)
    root = np.linalg.cholesky(graph + _JITTER * (1 + graph.max(initial=0)) * identity)
    progress(STAGE, None)
    lower = np.linalg.cholesky(identity + root.T @ products @ root)
    progress(STAGE, None)
    return np.asarray(-root @ np.linalg.solve((lower + identity) @ lower.T, root.T))
