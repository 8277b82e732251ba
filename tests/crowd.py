"""A study of any size with made-up results, so that the window can be worked on its own."""

from dataclasses import replace

import numpy as np

from algorithms.arrays import UNKNOWN
from algorithms.errors import InputError
from algorithms.work import silent
from app.study.genotypes.analysis import GenotypeAnalysis
from app.study.genotypes.screening import screen
from app.study.recipe import Recipe
from app.study.results import Ancestry, Calls, Flag, Projection, Reference, Scree
from app.study.roles import Roles
from app.study.study import Study
from tests.support import dataset_of

AXES, MARKERS, MOST_FITTED = 10, 64, 4000


def crowd(n, classes=25):
    """A study whose truth has `classes` populations, from large to rare, and its analysis."""
    rng = np.random.default_rng(n)
    shares = 0.8 ** np.linspace(0, 25, classes)
    population = rng.choice(classes, n, p=shares / shares.sum())
    centres = rng.normal(size=(5, AXES))[np.arange(classes) % 5]
    centres += rng.normal(0, 0.3, centres.shape)
    axes = centres[population] + rng.normal(0, 0.12, (n, AXES))
    columns = {
        "population": tuple(f"pop{p}" for p in population.tolist()),
        "age": tuple(f"{age:.3f}" for age in rng.uniform(20, 90, n).tolist()),
    }
    dataset = replace(dataset_of(rng.integers(0, 3, (n, MARKERS), np.uint8)), columns=columns)
    return Study.of(dataset).with_truth("population"), MadeUp(dataset, axes)


class MadeUp(GenotypeAnalysis):
    """Its axes are given, and it calls by the distance to each class's mean."""

    def __init__(self, dataset, axes):
        super().__init__(dataset)
        self._axes = axes
        roles = Roles(projected=frozenset(dataset.sample_ids[MOST_FITTED:]))
        self._screened = screen(dataset, Recipe(roles=roles), silent)

    def filtering(self, recipe, progress=silent):
        return self._screened

    def prepare(self, recipe, progress):
        overview = Projection("Overview", "PC", self._axes, None, (0, 1), False)
        yield Reference(self.filtering(recipe, progress), overview)

    def prepare_calls(self, recipe, progress):
        pass

    def scree(self, recipe, progress=silent):
        return Scree("PC", 0.5 ** np.arange(1, AXES + 1), 5)

    def baseline(self, recipe):
        return None

    def project(self, labels, recipe, progress=silent):
        return Projection("Projection", "Axis", self._axes[:, ::-1].copy(), None, (0, 1), True)

    def assign(self, labels, recipe, progress=silent):
        used = np.unique(labels.y[labels.known])
        if len(used) < 2:
            raise InputError("Label two classes.")
        means = np.array([self._axes[labels.y == code].mean(axis=0) for code in used])
        scores = 4 * (2 * self._axes @ means.T - (means**2).sum(axis=1))
        shares = np.exp(scores - scores.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        best, sure, n = shares.argmax(axis=1), shares.max(axis=1), len(shares)
        flag = np.where(sure < 0.8, Flag.UNCERTAIN, Flag.NONE)
        nobody = np.full(n, UNKNOWN)
        ancestry = Ancestry(shares, shares, (), nobody, np.zeros(n, bool), np.argsort(sure)[:10])
        names = tuple(labels.names[code] for code in used)
        return Calls("Made up", names, best, nobody, flag, None, sure, ancestry=ancestry)
