"""Slow, obvious twins of the fast routines. Counts are floats, with NaN for a missing call."""

from itertools import combinations, product

import numpy as np
from scipy.linalg import eigh
from scipy.spatial.distance import cdist


def centred_products(counts, weights):
    n, m = counts.shape
    deviations = counts - np.nanmean(counts, axis=0)
    products = np.zeros((n, n))
    for i in range(n):
        terms = weights * deviations[i] * deviations
        shared = np.isfinite(terms).sum(axis=1)
        products[i] = np.nansum(terms, axis=1) * m / np.maximum(shared, np.clip(m / 20, 1, 1000))
    return products


def gram(counts):
    mean = np.nanmean(counts, axis=0)
    along = np.nanmean((counts - mean) * mean, axis=1) * len(mean)
    return centred_products(counts, 1) + along[:, None] + along + mean @ mean


def relationship(counts):
    p = np.nanmean(counts, axis=0) / 2
    return centred_products(counts, 1 / (2 * p * (1 - p))) / len(p)


def centred_kernel(gram, degree=2):
    centring = np.eye(len(gram)) - 1 / len(gram)
    return centring @ (gram + 1) ** degree @ centring


def scores(kernel):
    values, vectors = np.linalg.eigh(kernel)
    real = values > 1e-9 * values.mean()
    return (vectors[:, real] * np.sqrt(values[real]))[:, ::-1]


def one_hot(y):
    return y if y.ndim == 2 else (y[:, None] == np.arange(y.max() + 1)).astype(float)


def laplacian(weights):
    return np.diag(weights.sum(axis=1)) - weights


def squared_distances(points):
    return cdist(points, points, "sqeuclidean")


def llda(kernel, y, neighbours=10, search_dims=10, known_weight=100, similarity="one"):
    z, n = scores(kernel), len(y)
    shrink, overlap = min(1, n / 90), one_hot(y) @ one_hot(y).T
    distances = squared_distances(z[:, :search_dims])
    alike = {
        "one": lambda: np.ones((n, n)),
        "dot": lambda: 2 - cdist(z[:, :search_dims], z[:, :search_dims], "cosine"),
        "gaussian": lambda: np.exp(-distances / distances.mean()),
    }[similarity]()
    alike /= alike.mean()
    local = np.zeros((n, n))
    for i in range(n):
        order = np.lexsort((distances[i], overlap[i] == 0))
        for j in order[order != i][: max(1, round(neighbours * shrink))]:
            local[i, j] = local[j, i] = alike[i, j]
    local[overlap > 0] = known_weight * overlap[overlap > 0]
    _, directions = np.linalg.eigh(z.T @ (laplacian(alike) - 2 * shrink * laplacian(local)) @ z)
    return z @ directions[:, ::-1]


def mmc(kernel, y):
    """Through the scatter matrices, without the directions in which no known sample varies."""
    z = scores(kernel)
    criterion = np.zeros((z.shape[1], z.shape[1]))
    for label in set(y) - {-1}:
        members = z[y == label]
        gap, deviations = (
            members.mean(axis=0) - z[y >= 0].mean(axis=0),
            members - members.mean(axis=0),
        )
        criterion += len(members) * np.outer(gap, gap) - deviations.T @ deviations
    values, directions = np.linalg.eigh(criterion)
    return z @ directions[:, np.abs(values) > 1e-9 * np.abs(values).max()][:, ::-1]


def unit_scores(kernel):
    z = scores(kernel)
    return z / np.sqrt(z.var(axis=0).mean())


def ssdr(kernel, y, alpha=1, beta=20):
    z, n = unit_scores(kernel), len(y)
    pairs = list(combinations(np.flatnonzero(y >= 0), 2))
    must = [(i, j) for i, j in pairs if y[i] == y[j]]
    cannot = [(i, j) for i, j in pairs if y[i] != y[j]]
    weights = np.full((n, n), 1 / n**2)
    for links, total in ((must, -beta), (cannot, alpha)):
        for i, j in links:
            weights[i, j] = weights[j, i] = 1 / n**2 + total / len(links)
    return z @ np.linalg.eigh(z.T @ laplacian(weights) @ z)[1][:, ::-1]


def local_fisher(kernel, y, b=0.5):
    z, known = unit_scores(kernel), np.flatnonzero(y >= 0)
    distances = squared_distances(z)
    scale = np.sqrt(np.sort(distances, axis=1)[:, 7])
    between, within = np.zeros((2, len(y), len(y)))
    for i, j in product(known, known):
        affinity, size = np.exp(-distances[i, j] / (scale[i] * scale[j])), np.sum(y == y[i])
        same = y[i] == y[j]
        between[i, j] = affinity * (1 / len(known) - 1 / size) if same else 1 / len(known)
        within[i, j] = affinity / size if same else 0
    values, directions = eigh(
        (1 - b) * z.T @ laplacian(between) @ z + b * z.T @ z,
        (1 - b) * z.T @ laplacian(within) @ z + b * np.eye(z.shape[1]),
    )
    return z @ (directions * np.sqrt(values))[:, ::-1]


def assert_same_axes(actual, expected, tolerance=1e-4):
    """Equal up to each axis's sign. The default allows for scores in single precision."""
    expected = expected[:, : actual.shape[1]]
    signs = np.sign((actual * expected).sum(axis=0))
    np.testing.assert_allclose(actual * signs, expected, atol=tolerance * np.abs(expected).max())
