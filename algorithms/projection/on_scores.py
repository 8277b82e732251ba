"""What the label-driven projections share: their axes are directions in the kernel's scores."""

from functools import partial

from algorithms.arrays import Floats
from algorithms.eigen import canonical_signs, leading_eigenpairs
from algorithms.krylov import GraphMatrix, take_criterion_steps
from algorithms.projection.scores import Scores
from algorithms.work import Progress

STAGE = "Fitting the projection"


class ScoreProjection:
    """Axes ZW, with Z all of the kernel's scores.

    Attributes
    ----------
    embedding_ : (n, axes); fewer axes than were asked for if the data has no more
    """

    def transform(self, kernel_rows: Floats) -> Floats:
        """Place new samples, given their centred kernel with the fitted ones, (new, n)."""
        return self._scores.of_new(kernel_rows) @ self._directions

    def _take(self, scores: Scores, directions: Floats) -> None:
        axes = scores.times(directions)
        signs = canonical_signs(axes)
        self._scores, self._directions = scores, directions * signs
        self.embedding_: Floats = axes * signs


def leading_directions(
    scores: Scores, graph: GraphMatrix, count: int, progress: Progress
) -> tuple[Floats, Floats]:
    """The largest eigenvalues of Z'LZ, and their eigenvectors."""
    steps = partial(take_criterion_steps, scores.matrix, scores.widths, graph)
    return leading_eigenpairs(steps, scores.rank, count, progress, STAGE)
