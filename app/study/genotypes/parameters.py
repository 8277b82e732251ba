"""The settings for genotypes."""

from app.study.parameters import Parameter

# fmt: off
MAF = Parameter(
    "maf", "Least MAF", "Drop markers whose rarer allele has a lower frequency than this.",
    default=0.01, high=0.5,
)

CALL_RATE = Parameter(
    "call_rate", "Least call rate",
    "Drop markers that are called in a smaller share of the samples than this.", default=0.5,
)

MARKER_HET = Parameter(
    "marker_het", "Most het.",
    "Drop markers that are heterozygous in a larger share of the samples, as paralogues are.",
    default=1.0,
)

MARKER_FILTERS = (
    CALL_RATE, MAF, MARKER_HET,
    Parameter(
        "exclude_regions", "Skip regions",
        "Drop the markers in these regions or chromosomes, such as 6:25M-35M, 8:7M-13M.",
        default="",
    ),
    Parameter(
        "sex_chromosomes", "Keep X, Y, Z, W and MT",
        "Keep markers on sex and mitochondrial chromosomes. They tend to split samples by sex.",
        default=False,
    ),
    Parameter(
        "prune", "Prune linked markers",
        "LD pruning: drop markers until no two in a window are strongly correlated.",
        default=False,
    ),
    Parameter(
        "prune_r2", "Most r²", "The largest squared correlation that pruning leaves in a window.",
        default=0.2, low=0.01, only_with=("prune", True),
    ),
    Parameter(
        "prune_window", "Window", "How many adjacent markers make one of pruning's windows.",
        default=200, low=2, high=100_000, only_with=("prune", True),
    ),
    Parameter(
        "prune_kb", "or in kb", "Set pruning's window as a distance in kb instead. 0 is off.",
        default=0, high=100_000, zero_means="Off", only_with=("prune", True),
    ),
)

SAMPLE_CALL_RATE = Parameter(
    "sample_call_rate", "Least call rate",
    "Exclude samples that are called at a smaller share of the markers than this. 0 is off.",
    default=0.0, zero_means="Off",
)

SAMPLE_HET = Parameter(
    "sample_het", "Het. within SDs",
    "Exclude samples whose heterozygosity is more standard deviations from the mean than this, as "
    "that of contaminated or inbred ones is. Populations differ in it too. 0 is off.",
    default=0.0, high=20, zero_means="Off",
)

MAX_KINSHIP = Parameter(
    "max_kinship", "Most kinship",
    "Of two samples with a higher kinship, only project one: 0.354 for duplicates, 0.177 for "
    "first-degree relatives too, 0.088 for second and 0.044 for third. 0 is off.",
    default=0.0, high=0.5, zero_means="Off",
)

FIT_AT_MOST = Parameter(
    "fit_at_most", "Fit at most",
    "With more samples than this, fit on a random subset of this size and on the known samples, "
    "and place the rest. 0 chooses by the computer's memory.",
    default=0, high=1_000_000, zero_means="Automatic",
)

SAMPLE_FILTERS = (SAMPLE_CALL_RATE, SAMPLE_HET, MAX_KINSHIP, FIT_AT_MOST)
FILTERS = (*MARKER_FILTERS, *SAMPLE_FILTERS)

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
# fmt: on
