"""What the label-driven projections share: their axes are directions in the kernel's scores."""

from collections.abc import Callable

from algorithms.arrays import Floats
from algorithms.eigen import canonical_signs, leading_eigenpairs
from algorithms.projection.graphs import Laplacian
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
    scores: Scores,
    graph: Laplacian,
    count: int,
    progress: Progress,
    whiten: Callable[[Floats], Floats] = lambda directions: directions,
) -> tuple[Floats, Floats]:
    """The largest eigenvalues of Z'LZ, and its eigenvectors.

    With `whiten` as the product with C ** -0.5, those of Z'LZ against C.
    """

    def criterion(directions: Floats) -> Floats:
        return whiten(scores.transposed_times(graph(scores.times(whiten(directions)))))

    values, vectors = leading_eigenpairs(criterion, scores.rank, count, progress, STAGE)
    return values, whiten(vectors)
