"""The settings that users may change, each declared once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Parameter:
    """A number from `low` to `high`, a switch, or one of `choices`, as its default is.

    It applies only while the setting named by `only_with` has the value given there.
    """

    name: str
    title: str
    help: str
    default: float | str
    low: float = 0
    high: float = 1
    choices: tuple[str, ...] = ()
    zero_means: str = ""
    rare: bool = False
    only_with: tuple[str, str] | None = None

    @property
    def is_whole(self) -> bool:
        return isinstance(self.default, int)

    def applies(self, settings: Settings) -> bool:
        return self.only_with is None or settings[self.only_with[0]] == self.only_with[1]


# fmt: off
FILTERS = (
    Parameter(
        "maf", "Least MAF", "Drop markers whose rarer allele has a lower frequency than this.",
        default=0.01, high=0.5,
    ),
    Parameter(
        "call_rate", "Least call rate",
        "Drop markers that are called in a smaller share of the samples than this.", default=0.5,
    ),
    Parameter(
        "sex_chromosomes", "Keep X, Y, Z, W and MT",
        "Keep markers on sex and mitochondrial chromosomes. They tend to split samples by sex.",
        default=False,
    ),
)

KERNEL = (
    Parameter(
        "kernel", "Kernel", "How the similarity of two samples follows from their allele counts.",
        default="polynomial", choices=("linear", "polynomial", "gaussian"), rare=True,
    ),
    Parameter(
        "degree", "Degree", "The degree of the polynomial kernel (x.y + 1)^degree.",
        default=2, low=1, high=4, rare=True, only_with=("kernel", "polynomial"),
    ),
    Parameter(
        "width", "Width", "The Gaussian kernel's width, in mean squared distances between samples.",
        default=1.0, low=0.1, high=100, rare=True, only_with=("kernel", "gaussian"),
    ),
)

GRAPH = (
    Parameter(
        "neighbours", "Neighbours",
        "How many of its most similar samples each sample is kept close to.",
        default=10, low=1, high=200,
    ),
    Parameter(
        "search_dims", "Search axes",
        "How many kernel PCA axes are used to find each sample's neighbours.",
        default=10, low=1, high=100, rare=True,
    ),
    Parameter(
        "similarity", "Similarity",
        "The weight of a pair in both graphs: 1, or by its dot product or Gaussian similarity.",
        default="one", choices=("one", "dot", "gaussian"), rare=True,
    ),
)

KNOWN_WEIGHT = Parameter(
    "known_weight", "Known-pair weight",
    "How hard two known members of a class are pulled together. A neighbour counts 1.",
    default=100.0, high=10_000,
)

LINKS = (
    Parameter(
        "cannot_link", "Cannot-link weight",
        "How hard SSDR pushes known samples of different classes apart.", default=1.0, high=1000,
    ),
    Parameter(
        "must_link", "Must-link weight",
        "How hard SSDR pulls known classmates together.", default=20.0, high=1000,
    ),
)

BLEND = Parameter(
    "blend", "Share of PCA",
    "SELF's balance between the known samples (near 0) and everyone's variance (1).",
    default=0.5, low=0.001,
)

CLUSTERS = Parameter(
    "clusters", "Clusters",
    "How many clusters to find. 0 takes the estimate, or the number of known classes if larger.",
    default=0, high=200, zero_means="Estimate",
)

DIMS = Parameter(
    "dims", "Axes", "How many axes to offer in the plots and to export.",
    default=10, low=1, high=1000, rare=True,
)

SEED = Parameter(
    "seed", "Random seed", "Seeds the starts of k-means and every random choice of labels.",
    default=0, high=2**31 - 1, rare=True,
)
# fmt: on

PARAMETERS = {
    parameter.name: parameter
    for parameter in (*FILTERS, *KERNEL, *GRAPH, KNOWN_WEIGHT, *LINKS, BLEND, CLUSTERS, DIMS, SEED)
}
