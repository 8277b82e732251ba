"""Slow, obvious twins of the fast routines. Counts are floats, with NaN for a missing call."""

import numpy as np


def centred_products(counts, weights):
    n, m = counts.shape
    deviations = counts - np.nanmean(counts, axis=0)
    products = np.zeros((n, n))
    for i in range(n):
        terms = weights * deviations[i] * deviations
        shared = np.isfinite(terms).sum(axis=1)
        products[i] = np.nansum(terms, axis=1) * m / np.maximum(shared, 1)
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


def llda(kernel, y, neighbours=10, search_dims=10, known_weight=100):
    z, n = scores(kernel), len(y)
    shrink = min(1, n / 90)
    classmates = (y[:, None] == y) & (y >= 0)
    weights = np.zeros((n, n))
    for i in range(n):
        distances = ((z[:, :search_dims] - z[i, :search_dims]) ** 2).sum(axis=1)
        others = sorted(set(range(n)) - {i}, key=lambda j: (not classmates[i, j], distances[j]))
        for j in others[: max(1, round(neighbours * shrink))]:
            weights[i, j] = weights[j, i] = 1
    weights[classmates] = known_weight
    local = shrink * (np.diag(weights.sum(axis=1)) - weights)
    complete = n * np.eye(n) - 1
    _, directions = np.linalg.eigh(z.T @ (complete - 2 * local) @ z)
    return z @ directions[:, ::-1]


def assert_same_axes(actual, expected, tolerance=1e-4):
    """Equal up to each axis's sign. The default allows for scores in single precision."""
    expected = expected[:, : actual.shape[1]]
    signs = np.sign((actual * expected).sum(axis=0))
    np.testing.assert_allclose(actual * signs, expected, atol=tolerance * np.abs(expected).max())
