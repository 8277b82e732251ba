"""Each method, declared once. The window's forms and the command line's options come from here.

Implementations are imported when first used, as numba and SciPy are slow to load.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from algorithms.arrays import Floats, Ints
from algorithms.work import Progress

if TYPE_CHECKING:
    from algorithms.projection.space import KernelSpace

AUTO = "auto"

Settings = Mapping[str, float]


@dataclass(frozen=True)
class Parameter:
    """A number that users may set. It is whole if its default is."""

    name: str
    title: str
    default: float
    low: float
    high: float
    help: str
    zero_means: str = ""
    rare: bool = False

    @property
    def is_whole(self) -> bool:
        return isinstance(self.default, int)


@dataclass(frozen=True)
class Embedding:
    """Axes, (n, count), with their variance shares where those mean something."""

    axes: Floats
    shares: Floats | None = None


@dataclass(frozen=True)
class Choice:
    title: str
    help: str
    parameters: tuple[Parameter, ...]


@dataclass(frozen=True)
class Method(Choice):
    embed: Callable[[KernelSpace, Ints, int, Settings, Progress], Embedding]
    axis_name: str
    uses_labels: bool = False
    standardised: bool = False


def _principal(
    space: KernelSpace, y: Ints, count: int, _: Settings, progress: Progress
) -> Embedding:
    model = space.principal(count, progress)
    return Embedding(model.embedding_[:, :count], model.variance_shares_[:count])


def _llda(
    space: KernelSpace, y: Ints, count: int, given: Settings, progress: Progress
) -> Embedding:
    from algorithms.projection.laplacian import LaplacianLDA

    model = LaplacianLDA(
        count, int(given["neighbours"]), int(given["search_dims"]), given["known_weight"]
    )
    return Embedding(model.fit(space, y, progress).embedding_)


FILTERS = (
    Parameter(
        "maf", "Least MAF", 0.01, 0, 0.5,
        "Drop markers whose rarer allele has a lower frequency than this.",
    ),
    Parameter(
        "call_rate", "Least call rate", 0.5, 0, 1,
        "Drop markers that are called in a smaller share of the samples than this.",
    ),
    Parameter(
        "sex_chromosomes", "Keep X, Y, Z, W and MT", False, 0, 1,
        "Keep markers on sex and mitochondrial chromosomes. They tend to split samples by sex.",
    ),
)  # fmt: skip

DIMS = Parameter("dims", "Axes", 10, 1, 1000, "How many axes to offer in the plots and to export.")
SEED = Parameter(
    "seed", "Random seed", 0, 0, 2**31 - 1,
    "Seeds the starts of k-means and the choice of labels to reveal.", rare=True,
)  # fmt: skip

_DEGREE = Parameter(
    "degree", "Kernel degree", 2, 1, 4,
    "The degree of the polynomial kernel (x.y + 1)^degree. 1 is linear.", rare=True,
)  # fmt: skip

_LLDA_PARAMETERS = (
    Parameter(
        "neighbours", "Neighbours", 10, 1, 200,
        "How many of its most similar samples each sample is kept close to.",
    ),
    Parameter(
        "known_weight", "Known-pair weight", 100.0, 0, 10_000,
        "How hard two known members of a class are pulled together. A neighbour counts 1.",
    ),
    Parameter(
        "search_dims", "Search axes", 10, 1, 100,
        "How many kernel PCA axes are used to find each sample's neighbours.", rare=True,
    ),
    _DEGREE,
)  # fmt: skip

METHODS = {
    "llda": Method(
        "Laplacian LDA",
        "Spreads the samples while it keeps neighbours and known classmates together.",
        _LLDA_PARAMETERS,
        _llda,
        "LLDA",
        uses_labels=True,
    ),
    "kernel-pca": Method(
        "Kernel PCA",
        "Principal axes of a polynomial kernel on allele counts. Labels do not move it.",
        (_DEGREE,),
        _principal,
        "Kernel PC",
    ),
    "pca": Method(
        "PCA",
        "Principal axes of standardised markers, as in PLINK and smartpca. Labels do not move it.",
        (),
        _principal,
        "PC",
        standardised=True,
    ),
}

CLASSIFIERS = {
    "nearest-mean": Choice(
        "Nearest mean",
        "Calls each sample by the nearest known class, on as many axes as the classes need.",
        (),
    ),
    "k-means": Choice(
        "k-means",
        "Finds clusters, best of 100 starts, and names each after most of its known members.",
        (
            Parameter(
                "clusters", "Clusters", 0, 0, 200,
                "How many clusters to find. 0 finds one for each known class.",
                zero_means="Per class",
            ),
        ),
    ),
}  # fmt: skip

PARAMETERS = {
    parameter.name: parameter
    for group in (
        FILTERS,
        (DIMS, SEED),
        *(choice.parameters for choice in (*METHODS.values(), *CLASSIFIERS.values())),
    )
    for parameter in group
}
