"""The nearest mean classifier."""

from typing import Self

import numpy as np

from algorithms.arrays import UNKNOWN, Floats, Ints


def class_averager(y: Ints) -> tuple[Ints, Floats]:
    """The known classes, and the matrix, (classes, n), that averages over each."""
    classes = np.unique(y[y != UNKNOWN])
    members = y == classes[:, None]
    return classes, members / members.sum(axis=1, keepdims=True)


class NearestMean:
    """Call each sample by the nearest mean of known samples."""

    def fit(self, points: Floats, y: Ints) -> Self:
        self.classes_, averager = class_averager(y)
        self.means_ = averager @ points
        return self

    def distances(self, points: Floats) -> Floats:
        """Squared distances, (n, classes), less a constant for each sample."""
        return np.asarray((self.means_**2).sum(axis=1) - 2 * points @ self.means_.T)

    def predict(self, points: Floats) -> Ints:
        return np.asarray(self.classes_[self.distances(points).argmin(axis=1)])
