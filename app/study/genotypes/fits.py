"""The fits of a data set."""

import numpy as np

from algorithms.arrays import Bools, Ints
from algorithms.work import Progress
from app.study.genotypes.everyone import Everyone
from app.study.genotypes.fit import Fit
from app.study.genotypes.panel import Panel
from app.study.slot import Slot


class Fits:
    """Under one setting of the filters. Only on a subset do labels decide who is fitted."""

    def __init__(self, panel: Panel) -> None:
        self._panel, self.screened = panel, panel.screened
        subset = self.screened.subset
        self.base = Fit(panel, subset.base if subset else self.screened.fitted)
        self.everyone = Everyone(self.base) if subset else None
        self._with_labels: Slot[Fit] = Slot()

    def with_known(self, y: Ints, progress: Progress) -> Fit:
        subset = self.screened.subset
        return self._on(subset.with_known(y), progress) if subset else self.base

    def with_labelled(self, labelled: Bools, progress: Progress) -> Fit:
        subset = self.screened.subset
        return self._on(subset.with_labelled(labelled), progress) if subset else self.base

    def _on(self, fitted: Bools, progress: Progress) -> Fit:
        if np.array_equal(fitted, self.base.fitted):
            return self.base
        return self._with_labels.get(
            lambda: Fit(self._panel, fitted, passing=True), progress, fitted.tobytes()
        )
