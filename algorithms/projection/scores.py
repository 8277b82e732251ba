"""All of a kernel's scores, stored for the products that a refit makes."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints, Singles, empty_aligned
from algorithms.krylov import Columns
from algorithms.work import Progress, map_blocks, silent, spans

# Variance below this share of a sample's own is rounding, not a direction in the data.
NEGLIGIBLE = 1e-9
PANEL = 256
COLUMNS_TOGETHER = 4  # As `krylov.sweep` takes them.


class Panel(NamedTuple):
    """Z[rows, columns], transposed. Those columns are zero in earlier rows."""

    columns: slice
    rows: slice
    entries: Singles


class Scores:
    """A matrix Z, (n, rank), with ZZ' equal to the centred kernel. Its maker fills the `panels`.

    Z is the kernel PCA scores up to a rotation, which changes no projection made from all of
    them. A refit spends its time reading Z, so Z is in single precision. Sums are in double.

    Parameters
    ----------
    order : (n,), the sample of each stored row
    null : (n, n - rank), an orthonormal basis of what Z leaves out, if Z is lower triangular
    """

    def __init__(self, rank: int, order: Ints, null: Floats | None = None) -> None:
        self.rank, self.order, self._null = rank, order, null
        self.place: Ints = np.argsort(order)
        n, stored = len(order), np.arange(rank + -rank % COLUMNS_TOGETHER)
        lengths = n - (null is not None) * (stored - stored % PANEL)
        starts = np.append(0, lengths.cumsum())
        entries = empty_aligned((starts[-1],), np.float32)
        entries[starts[rank] :] = 0
        self.columns = Columns(entries, starts, lengths, order)
        self.panels = [
            Panel(
                span,
                slice(n - lengths[span.start], n),
                entries[starts[span.start] : starts[span.stop]].reshape(-1, lengths[span.start]),
            )
            for span in spans(rank, PANEL)
        ]

    @cached_property
    def to_unit_variance(self) -> float:
        """The factor that gives the columns a mean variance of 1."""
        return float(np.sqrt(len(self.order) / self._squared_lengths.mean()))

    @cached_property
    def _squared_lengths(self) -> Floats:
        entries = [panel.entries for panel in self.panels]
        return np.concatenate([np.einsum("ij,ij->i", z, z, dtype=np.float64) for z in entries])

    def rows(self, samples: Ints) -> Floats:
        places, found = self.place[samples], np.zeros((self.rank, len(samples)))
        for columns, rows, entries in self.panels:
            reached = places >= rows.start
            found[columns, reached] = entries[:, places[reached] - rows.start]
        return found.T

    def times(self, directions: Floats, progress: Progress = silent, stage: str = "") -> Floats:
        """Z W."""

        def product(block: slice) -> Floats:
            width = self.rank if self._null is None else min(block.stop, self.rank)
            parts = [
                entries[:, block.start - rows.start : block.stop - rows.start]
                for _, rows, entries in self.panels
                if rows.start <= block.start
            ]
            return np.asarray(np.concatenate(parts, dtype=np.float64).T @ directions[:width])

        blocks = spans(len(self.order), PANEL)
        return np.concatenate(map_blocks(product, blocks, progress, stage))[self.place]

    def by_sample(self, directions: Floats) -> Floats:
        """Coefficients A, (n, c), with Z'A = W. A sample's centred kernel times A places it."""
        if self._null is None:  # Eigenvectors, whose columns are orthogonal.
            return self.times(directions / self._squared_lengths[:, None])
        # Substitution by blocks, as SciPy's would hold the GIL.
        found = np.zeros((len(self.order), directions.shape[1]))
        for columns, rows, entries in self.panels[::-1]:
            wide = entries.astype(np.float64)
            rest = directions[columns] - wide @ found[rows]
            found[columns] = np.linalg.solve(wide[:, : len(wide)], rest)
        found = found[self.place]
        return np.asarray(found - self._null @ (self._null.T @ found))
