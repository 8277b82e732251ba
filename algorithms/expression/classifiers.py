"""The second paper's classifiers.

Each takes a split and its training classes, none of them empty, and gives each tested sample a
score for each class, (tested, classes). The largest is the call.
"""

import warnings
from collections.abc import Callable, Sequence

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from algorithms.arrays import Floats, Ints
from algorithms.classify.c45 import C45
from algorithms.classify.knn import neighbour_votes
from algorithms.classify.nearest_mean import NearestMean
from algorithms.expression.split import Split
from algorithms.projection.kernels import CentredKernel
from algorithms.work import Progress

# Many small classes are no mistake here.
warnings.filterwarnings("ignore", "The number of unique classes is greater than 50%")

Classifier = Callable[[Split, Ints, Progress], Floats]

# At this total variance, with a cost of 1, the margin is hard already. On larger values that cannot
# be separated, the solver would run for minutes to no purpose.
_MOST_VARIANCE = 100.0


def svm(
    split: Split, y: Ints, progress: Progress, svm_kernel: str = "linear", cost: float = 1.0
) -> Floats:
    products = split.products(progress)
    variance = products.within.diagonal().mean()
    if svm_kernel == "linear" or variance <= 0:
        size = max(1.0, min(cost, 1) * variance / _MOST_VARIANCE)
        within, across = products.within / size, products.across / size
    else:
        kernel = CentredKernel(svm_kernel)
        within = kernel.fit_transform(products.within / variance)
        across = kernel.transform(products.across / variance, products.norms / variance)
    # On a few dozen samples, the checks would take longer than the fit.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        model = SVC(kernel="precomputed", C=cost, random_state=0).fit(within, y)
        if len(model.classes_) > 2:
            return np.asarray(model.decision_function(across))
    # The decision function of two classes, without a second round of checks.
    scores = across[:, model.support_] @ model.dual_coef_[0] + model.intercept_[0]
    return np.column_stack([-scores, scores])


def knn(split: Split, y: Ints, progress: Progress, knn_neighbours: int = 5) -> Floats:
    return neighbour_votes(split.products(progress).squared_distances()[1], y, knn_neighbours)


def c45(split: Split, y: Ints, progress: Progress, unpruned: bool = False) -> Floats:
    training, tested = split.all_points(progress)
    return C45(pruned=not unpruned).fit(training, y, progress).predict_proba(tested)


def nearest_mean(split: Split, y: Ints, progress: Progress) -> Floats:
    training, tested = split.all_points(progress)
    distances = NearestMean().fit(training, y).distances(tested)
    return np.asarray(distances.mean(axis=1, keepdims=True) - distances)


def bagged(
    members: Sequence[Classifier],
    split: Split,
    y: Ints,
    progress: Progress,
    bags: int,
    bag_genes: int,
    seed: int,
) -> Floats:
    """The majority of the members, each of which is the majority of its fits on random genes."""
    rng, size = np.random.default_rng(seed), min(bag_genes, split.n_features)
    one_vote = np.eye(y.max() + 1)
    shares = np.zeros((len(members), len(split.tested), len(one_vote)))
    for _ in range(bags):
        progress("", None)
        bag = split.on(rng.choice(split.n_features, size, replace=False))
        for share, member in zip(shares, members, strict=True):
            share += one_vote[member(bag, y, progress).argmax(axis=1)] / bags
    # The shares are under one vote in all, so they only settle ties and grade the score.
    return np.asarray(one_vote[shares.argmax(axis=2)].sum(axis=0) + 0.99 * shares.mean(axis=0))
