"""The compiled passes, at sizes on both sides of their word, chunk and block edges."""

import numpy as np
import pytest

from algorithms.genotypes import tallies
from algorithms.genotypes.bit_product import order_by_weight
from algorithms.genotypes.gaps import add_gap_sums
from algorithms.genotypes.packed import MISSING, PackedGenotypes, pack_codes
from algorithms.genotypes.planes import padded
from algorithms.symmetric_product import times
from algorithms.work import silent


def random_calls(n, m, missing):
    called = (1 - missing) / 3
    chances = [called, missing, called, called]
    codes = np.random.default_rng(n).choice(4, (m, n), p=chances).astype(np.uint8)
    return codes, PackedGenotypes(pack_codes(codes), n, np.zeros(m, bool))


@pytest.mark.parametrize("n", [1, 31, 32, 33, 1101])
def test_tallies_equal_plain_counts_over_many_blocks(monkeypatch, n):
    monkeypatch.setattr(tallies, "_BLOCK_BYTES", 100)
    codes, genotypes = random_calls(n, 150, 0.2)
    rng = np.random.default_rng(0)
    samples, markers, values = rng.random(n) < 0.8, np.arange(0, 150, 2), rng.random((75, 4))

    counts = (codes[:, samples, None] == np.arange(4)).sum(axis=1)
    np.testing.assert_array_equal(tallies.tally_markers(genotypes, samples).codes, counts)
    sums = np.take_along_axis(values, codes[markers], axis=1).sum(axis=0)
    np.testing.assert_allclose(tallies.sum_by_sample(genotypes, markers, values), sums, rtol=1e-12)


@pytest.mark.parametrize("missing", [0.002, 0.05, 0.6])
def test_gap_sums_equal_a_plain_product(missing):
    n, m = 70, 5000
    codes, genotypes = random_calls(n, m, missing)
    values, out = np.random.default_rng(0).random((m, 4)), np.zeros((padded(n), padded(n)))
    add_gap_sums(out, genotypes.rows, np.arange(m), values, 4500, silent, "")
    plain = np.take_along_axis(values, codes, axis=1).T @ (codes == MISSING)
    np.testing.assert_allclose(out[:n, :n], plain, rtol=1e-12)


@pytest.mark.parametrize("n", [1, 4, 7, 1283])
def test_the_symmetric_product_equals_the_plain_one_in_any_layout(n):
    rng = np.random.default_rng(n)
    wide, vector = rng.random((2 * n, 2 * n)), rng.random(n)
    wide += wide.T.copy()
    corner = wide[:n, :n]
    for matrix in (corner, corner.copy(), corner.T, wide[::2, ::2]):
        np.testing.assert_allclose(times(matrix, vector), matrix @ vector, rtol=1e-12)


def test_the_order_by_weight_is_the_stable_one():
    weights = 1e-6 * 1.02 ** np.random.default_rng(0).integers(0, 400, 5000)
    np.testing.assert_array_equal(order_by_weight(weights), np.argsort(weights, kind="stable"))
