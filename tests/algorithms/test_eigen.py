import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.eigen import leading_eigenpairs
from algorithms.krylov import take_step
from algorithms.work import silent

SPECTRA = {
    "noise": lambda rng, size: rng.normal(size=size),
    "a deep negative tail": lambda rng, size: rng.random(size) - 1e4 * (rng.random(size) < 0.3),
    "all negative": lambda rng, size: -1 - rng.random(size),
    "low rank": lambda rng, size: rng.random(size) * (np.arange(size) < 3),
    "few values, repeated": lambda rng, size: 1.0 + np.arange(size) % 2,
    "a repeated leader": lambda rng, size: np.where(np.arange(size) < 3, 20, rng.random(size)),
    "zero": lambda rng, size: np.zeros(size),
}


@settings(max_examples=300)
@given(st.integers(1, 250), st.integers(1, 12), st.sampled_from(list(SPECTRA)), st.integers(0, 99))
def test_lanczos_finds_the_largest_eigenpairs(size, count, kind, seed):
    rng = np.random.default_rng(seed)
    spectrum, turn = SPECTRA[kind](rng, size), np.linalg.qr(rng.normal(size=(size, size)))[0]
    matrix = turn * spectrum @ turn.T

    def take_one(basis, bands, step, _):
        take_step(basis, bands, step, matrix @ basis[step])
        return step + 1

    values, vectors = leading_eigenpairs(take_one, size, count, silent, "")
    np.testing.assert_allclose(values, np.sort(spectrum)[::-1][:count], atol=1e-7)
    np.testing.assert_allclose(matrix @ vectors, vectors * values, atol=1e-5)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(len(values)), atol=1e-9)
