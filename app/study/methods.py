"""Each method, declared once. The window's forms and the command line's options come from here.

Implementations are imported when first used, as numba and SciPy are slow to load.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from algorithms.arrays import Floats
from algorithms.work import Progress
from app.study.parameters import (
    BLEND,
    CLUSTERS,
    GRAPH,
    KERNEL,
    KNOWN_WEIGHT,
    LINKS,
    Parameter,
    Settings,
)

if TYPE_CHECKING:
    from algorithms.projection.space import KernelSpace

AUTO = "auto"
NEAREST_MEAN, K_MEANS = "nearest-mean", "k-means"


@dataclass(frozen=True)
class Embedding:
    """Axes, (n, count), with their variance shares where those mean something.

    `for_calls` gives the axes on which known and unknown samples can be compared fairly.
    """

    axes: Floats
    for_calls: Callable[[], Floats]
    shares: Floats | None = None


@dataclass(frozen=True)
class Choice:
    title: str
    help: str
    own: tuple[Parameter, ...] = ()

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.own


@dataclass(frozen=True)
class Method(Choice):
    """A projection.

    Attributes
    ----------
    estimator : its place under algorithms.projection; its arguments are named as the `own`
        parameters. Without one, the axes are the space's principal axes.
    standardised : it works on standardised markers, not on a kernel
    memorises : its axes follow the known samples' noise, so they must be placed anew for calls
    """

    axis_name: str = field(kw_only=True)
    estimator: str = ""
    uses_labels: bool = True
    standardised: bool = False
    memorises: bool = False

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.own if self.standardised else (*self.own, *KERNEL)

    def embed(
        self,
        space: KernelSpace,
        weights: Floats,
        count: int,
        settings: Settings,
        progress: Progress,
    ) -> Embedding:
        if not self.estimator:
            principal = space.principal(count, progress)
            axes = principal.embedding_[:, :count]
            return Embedding(axes, lambda: axes, principal.variance_shares_[:count])
        estimator = resolve_name(f"algorithms.projection.{self.estimator}")
        model = estimator(count, **{p.name: settings[p.name] for p in self.own})
        axes = model.fit(space, weights * self.uses_labels, progress).embedding_
        if self.memorises:
            return Embedding(
                axes, cache(lambda: model.as_if_new(space.kernel, weights.any(axis=1)))
            )
        return Embedding(axes, lambda: axes)


METHODS = {
    "llda": Method(
        "Laplacian LDA",
        "Spreads the samples while it keeps neighbours and known classmates together.",
        (*GRAPH, KNOWN_WEIGHT),
        axis_name="LLDA",
        estimator="laplacian:LaplacianLDA",
    ),
    "kernel-pca": Method(
        "Kernel PCA",
        "Principal axes of a kernel on allele counts.",
        axis_name="Kernel PC",
        uses_labels=False,
    ),
    "pca": Method(
        "PCA",
        "Principal axes of standardised markers, as in PLINK and smartpca.",
        axis_name="PC",
        uses_labels=False,
        standardised=True,
    ),
    "unsupervised-llda": Method(
        "Unsupervised LLDA",
        "Spreads the samples while it keeps neighbours together.",
        GRAPH,
        axis_name="LLDA",
        estimator="laplacian:LaplacianLDA",
        uses_labels=False,
    ),
    "mmc": Method(
        "MMC",
        "The widest margins between classes, fitted on the known samples alone.",
        axis_name="MMC",
        estimator="max_margin:MaximumMargin",
        memorises=True,
    ),
    "ssdr": Method(
        "SSDR",
        "Spreads the samples, parts known classes and joins known classmates.",
        LINKS,
        axis_name="SSDR",
        estimator="ssdr:SSDR",
        memorises=True,
    ),
    "self": Method(
        "SELF",
        "A blend of PCA and the known samples' local Fisher discriminant.",
        (BLEND,),
        axis_name="SELF",
        estimator="local_fisher:SELF",
        memorises=True,
    ),
}

CLASSIFIERS = {
    NEAREST_MEAN: Choice("Nearest mean", "Calls each sample by the nearest known class."),
    K_MEANS: Choice("k-means", "Finds clusters, which known labels seed and name.", (CLUSTERS,)),
}
