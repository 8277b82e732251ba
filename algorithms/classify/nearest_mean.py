"""The nearest mean classifier."""

from typing import Self

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.membership import Target, class_averager, known_classes


class NearestMean:
    """Call each sample by the nearest mean of known samples."""

    def fit(self, points: Floats, y: Target) -> Self:
        self.classes_ = known_classes(y)
        self.means_ = class_averager(y) @ points
        return self

    def distances(self, points: Floats) -> Floats:
        """Squared distances, (n, classes), less a constant for each sample."""
        return np.asarray((self.means_**2).sum(axis=1) - 2 * points @ self.means_.T)

    def predict(self, points: Floats) -> Ints:
        return np.asarray(self.classes_[self.distances(points).argmin(axis=1)])
