"""The automatic route: kernel ridge classifiers on softly weighted genes, averaged.

Whether a few genes or thousands tell the classes apart is not known, and a few dozen samples are
too few to find out. So five weightings, from even to sharp, each get an equal say.
"""

import numpy as np

from algorithms.arrays import Floats, Ints
from algorithms.expression.split import Split
from algorithms.expression.transforms import FEWEST_TO_NORMALISE
from algorithms.work import Progress, silent, spans

_MOST_GENES = 10_000
_GENES_PER_BLOCK = 2_500
_RIDGE = 0.1  # Beside a kernel whose mean diagonal is 1.
_INTERCEPT = 10.0  # Its prior variance.
_BEND = 0.25
_PRIOR_DISCOUNT = 0.25


def soft_gene_scores(split: Split, y: Ints, progress: Progress = silent) -> Floats:
    """Each tested sample's score for each class, (tested, classes). `y` has no empty class."""
    # A tested sample that is a training one too has its products among theirs.
    others = split.tested[~np.isin(split.tested, split.training)]
    points = np.concatenate(_centred(Split(split.table, split.training, others), progress))
    training, members = points[: len(y)], np.eye(y.max() + 1)[y]
    if not training.shape[1]:
        return np.tile(members.mean(axis=0), (len(split.tested), 1))
    place = np.empty(len(split.table.values), np.int64)
    place[np.concatenate([split.training, others])] = np.arange(len(points))

    def fit(weights: Floats) -> tuple[Floats, Floats]:
        kernel = _kernel(points, len(y), weights, progress)
        within, across = kernel[: len(y)], kernel[place[split.tested]]
        system = within + _INTERCEPT + _RIDGE * np.eye(len(y))
        duals = np.asarray(np.linalg.solve(system, members), np.float64)
        return (across + _INTERCEPT) @ duals, duals

    variances = _moderated(training.var(axis=0))
    even, duals = fit(variances**-0.5)
    alone = _moderated_f(training, members)
    # What a gene adds beside the others: unlike F, this discounts noise that genes share.
    jointly = ((training.T @ duals) ** 2).sum(axis=1) / variances
    weightings = (np.ones_like(alone), alone, alone**2, alone * jointly)
    scores = np.mean([even, *(fit(weights)[0] for weights in weightings)], axis=0)
    # New samples' scores shrink toward the class shares, which would favour large classes twice.
    return np.asarray(scores - _PRIOR_DISCOUNT * members.mean(axis=0))


def _centred(split: Split, progress: Progress) -> tuple[Floats, Floats]:
    """The most variable genes about their training means, less each sample's trend with level."""
    variances = split.variances(progress)
    varying = np.flatnonzero(variances > 1e-20 * variances.max())
    genes = np.sort(varying[np.argsort(-variances[varying], kind="stable")[:_MOST_GENES]])
    training, tested = split.points(genes)
    levels = training.mean(axis=0)
    training, tested = training - levels, tested - levels
    # Arrays differ in background and saturation, which bend faint and bright genes apart. In ratios
    # and centred genes, though, a gene's mean is no level: it is mostly the signal itself.
    if len(genes) >= FEWEST_TO_NORMALISE and levels.var() > variances[genes].mean():
        trends = np.linalg.qr(np.vander(levels - levels.mean(), 3))[0]
        training -= training @ trends @ trends.T
        tested -= tested @ trends @ trends.T
    return training, tested


def _moderated(variances: Floats) -> Floats:
    """Halfway to the typical gene's, so that no gene is trusted for being quiet by chance."""
    return np.asarray(variances + max(np.median(variances), 1e-3 * variances.mean(), 1e-30))


def _moderated_f(centred: Floats, members: Floats) -> Floats:
    sizes = members.sum(axis=0)
    means = members.T @ centred / sizes[:, None]
    return np.asarray(sizes @ means**2 / _moderated((centred - members @ means).var(axis=0)))


def _kernel(points: Floats, n_training: int, weights: Floats, progress: Progress) -> Floats:
    """Of all the points with the training ones, which come first.

    Half linear and half Gaussian: a straight fit cannot pick out a class between two others.
    """
    products, norms = np.zeros((len(points), n_training)), np.zeros(len(points))
    for genes in spans(len(weights), _GENES_PER_BLOCK):
        progress("", None)
        block = points[:, genes] * np.sqrt(weights[genes])
        training, others = block[:n_training], block[n_training:]
        products[:n_training] += training @ training.T
        products[n_training:] += others @ training.T
        norms += np.vecdot(block, block)
    size = norms[:n_training].mean() or 1.0
    products, norms = products / size, norms / size
    gaussian = np.exp(-_BEND * (norms[:, None] + norms[:n_training] - 2 * products)) / (2 * _BEND)
    return np.asarray((products + gaussian) / 2)
