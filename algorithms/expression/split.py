"""Training samples, and samples to call. All that is learned comes from the first."""

from dataclasses import dataclass
from threading import Lock
from typing import Self

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.work import Progress, silent, spans, stream_blocks

_GENES_PER_BLOCK = 2048
_VALUES_PER_BLOCK = 1_000_000


@dataclass(frozen=True, eq=False)
class Products:
    """Inner products about the training mean.

    Attributes
    ----------
    within : (training, training)
    across : (tested, training)
    norms : (tested,), each with itself
    """

    within: Floats
    across: Floats
    norms: Floats

    def squared_distances(self) -> tuple[Floats, Floats]:
        """Among the training samples, and from the tested ones to them."""
        own = self.within.diagonal()
        return (
            np.maximum(own[:, None] + own - 2 * self.within, 0),
            np.maximum(self.norms[:, None] + own - 2 * self.across, 0),
        )


class Table:
    """Values, (n, m), with NaN where missing. All of its splits slice one Gram matrix."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self.gappy: Bools = np.asarray(np.isnan(values).any(axis=0))
        self._gram: Floats | None = None
        self._lock = Lock()

    def gram(self, progress: Progress = silent) -> Floats:
        """Over the genes with no gaps. A split moves the origin to its own training mean."""

        def product(genes: slice) -> Floats:
            block = self.values[:, genes].compress(~self.gappy[genes], axis=1)
            block -= block.mean(axis=0)  # Else large values would cancel the small differences.
            return np.asarray(block @ block.T)

        with self._lock:
            if self._gram is None:
                blocks = spans(len(self.gappy), _GENES_PER_BLOCK)
                gram = np.zeros((len(self.values),) * 2)
                for done, part in enumerate(stream_blocks(product, blocks)):
                    progress("Computing similarities", done / len(blocks))
                    gram += part
                self._gram = gram
            return self._gram


class Split:
    """`training` and `tested` are rows of the table. They may overlap."""

    def __init__(self, table: Table, training: Ints, tested: Ints) -> None:
        self.table, self.training, self.tested = table, training, tested
        self.n_features = table.values.shape[1]
        self._products: Products | None = None

    @classmethod
    def of(cls, training: Floats, tested: Floats) -> Self:
        rows = np.arange(len(training) + len(tested))
        table = Table(np.concatenate([training, tested]))
        return cls(table, rows[: len(training)], rows[len(training) :])

    def part(self, training: Ints, tested: Ints) -> "Split":
        """A split of the training samples alone, by their places among them."""
        return Split(self.table, self.training[training], self.training[tested])

    def on(self, features: Ints | slice) -> "Split":
        return Split.of(*self._values(features))

    def points(self, features: Ints | slice) -> tuple[Floats, Floats]:
        """The training and the tested samples, with each gap filled by the training mean."""
        training, tested = self._values(features)
        if not self.table.gappy[features].any():
            return training, tested
        present = ~np.isnan(training)
        counts = present.sum(axis=0)
        means = np.nansum(training, axis=0) / np.maximum(counts, 1)
        usable = ~np.isnan(tested) & (counts > 0)
        return np.where(present, training, means), np.where(usable, tested, means)

    def all_points(self, progress: Progress) -> tuple[Floats, Floats]:
        """The `points` of every gene. A large table is copied in blocks, to allow a cancel."""
        training, tested = (self._copy(rows, progress) for rows in (self.training, self.tested))
        gappy = np.flatnonzero(self.table.gappy)
        for block in spans(len(gappy), _GENES_PER_BLOCK):
            progress("", None)
            training[:, gappy[block]], tested[:, gappy[block]] = self.points(gappy[block])
        return training, tested

    def variances(self, progress: Progress = silent) -> Floats:
        """Of each gene among the training samples."""
        parts = []
        for genes in spans(self.n_features, _GENES_PER_BLOCK):
            progress("", None)
            parts.append(self.points(genes)[0].var(axis=0))
        return np.concatenate(parts)

    def products(self, progress: Progress = silent) -> Products:
        if self._products is None:
            self._products = self._multiply(progress)
        return self._products

    def _values(self, features: Ints | slice) -> tuple[Floats, Floats]:
        values = self.table.values
        # Indexing would lay the columns out one by one, which makes the rows slow to take.
        values = values[:, features] if isinstance(features, slice) else values.take(features, 1)
        return values[self.training], values[self.tested]

    def _copy(self, rows: Ints, progress: Progress) -> Floats:
        copy = np.empty((len(rows), self.n_features))
        for block in spans(len(rows), 1 + _VALUES_PER_BLOCK // self.n_features):
            progress("", None)
            copy[block] = self.table.values[rows[block]]
        return copy

    def _multiply(self, progress: Progress) -> Products:
        gram = self.table.gram(progress)
        within, across = gram[self.training][:, self.training], gram[self.tested][:, self.training]
        norms = gram.diagonal()[self.tested]
        gappy = np.flatnonzero(self.table.gappy)
        for block in spans(len(gappy), _GENES_PER_BLOCK):
            progress("Computing similarities", block.start / len(gappy))
            training, tested = self.points(gappy[block])
            means = training.mean(axis=0)
            training, tested = training - means, tested - means
            within += training @ training.T
            across += tested @ training.T
            norms += (tested**2).sum(axis=1)
        to_mean, tested_to_mean = within.mean(axis=1), across.mean(axis=1)
        of_mean = to_mean.mean()
        return Products(
            within - (to_mean[:, None] + to_mean) + of_mean,
            across - (tested_to_mean[:, None] + to_mean) + of_mean,
            norms - 2 * tested_to_mean + of_mean,
        )
