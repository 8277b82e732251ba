import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from algorithms.errors import InputError
from algorithms.genotypes import gram
from algorithms.genotypes.gram import count_gram, standardised_gram
from algorithms.genotypes.packed import NO_CALL, PackedGenotypes, pack
from algorithms.genotypes.quality import apply_filters
from algorithms.genotypes.weights import grouped_weights
from tests.reference import dense
from tests.support import as_floats, simulate


@pytest.fixture(scope="module")
def any_overlap():
    """Lifts the refusal of pairs that share few markers, to reach every pattern of gaps."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gram, "MOST_THIN_PAIRS", 1)
        yield


@st.composite
def cases(draw):
    """Genotypes with some pattern of gaps, what the filters keep, and the kept counts."""
    n, m = draw(st.integers(2, 300)), draw(st.integers(1, 700))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    counts = rng.binomial(2, rng.random(m), (n, m)).astype(np.uint8)
    chance = {
        "none": 0,
        "sparse": 0.01,
        "heavy": 0.7,
        "by sample": rng.random((n, 1)) ** 0.5,
        "by marker": rng.random(m),
        "disjoint batches": np.arange(n)[:, None] % 2 == np.arange(m) % 2,
        "empty samples": rng.random((n, 1)) < 0.2,
    }
    counts[rng.random((n, m)) < chance[draw(st.sampled_from(list(chance)))]] = NO_CALL
    counts_first = rng.random(m) < 0.5
    rows = pack(counts).rows.copy()
    if n % 4:
        rows[:, -1] |= draw(st.integers(0, 255)) & 255 << 2 * (n % 4)  # Padding may hold anything.
    genotypes = PackedGenotypes(rows, n, counts_first)
    try:
        kept = apply_filters(genotypes, rng.random(m) < 0.1, 0, 0)
    except InputError:
        assume(False)
    floats = np.where(counts_first, 2 - as_floats(counts), as_floats(counts))
    return genotypes, kept, floats[np.ix_(kept.samples, kept.markers)]


@settings(max_examples=150)
@given(cases(), st.integers(1, 900))
def test_count_gram_equals_its_twin(any_overlap, case, block):
    genotypes, kept, counts = case
    actual = count_gram(genotypes, kept, block_markers=block)
    np.testing.assert_allclose(actual, dense.gram(counts), atol=1e-7)


@given(cases(), st.integers(1, 900))
def test_standardised_gram_equals_its_twin_at_the_grouped_weights(any_overlap, case, block):
    genotypes, kept, counts = case
    weights = grouped_weights(kept.tally.frequency) / len(kept.markers)
    actual = standardised_gram(genotypes, kept, block_markers=block)
    np.testing.assert_allclose(actual, dense.centred_products(counts, weights), atol=1e-8)


def test_without_gaps_the_gram_matrix_is_the_plain_product():
    counts, _ = simulate(markers=20_000)
    genotypes = pack(counts)
    kept = apply_filters(genotypes, np.zeros(20_000, bool), 0.01, 0.5)
    plain = counts[:, kept.markers].astype(float)
    np.testing.assert_allclose(count_gram(genotypes, kept), plain @ plain.T, rtol=1e-12)


def test_grouped_weights_are_within_two_percent():
    p = np.linspace(1e-4, 1 - 1e-4, 50_000)
    assert np.abs(np.log(grouped_weights(p) * 2 * p * (1 - p))).max() < np.log(1.02)


def test_grouping_leaves_the_principal_axes_as_they_are():
    counts, _ = simulate((40, 30, 20, 10), missing=0.02)
    genotypes = pack(counts)
    kept = apply_filters(genotypes, np.zeros(1500, bool), 0.01, 0.5)
    exact = dense.scores(dense.relationship(as_floats(counts[:, kept.markers])))
    grouped = dense.scores(standardised_gram(genotypes, kept))
    for axis in range(3):
        assert abs(np.corrcoef(exact[:, axis], grouped[:, axis])[0, 1]) > 0.9999


def test_progress_rises_and_can_cancel():
    genotypes = pack(simulate((150, 150), missing=0.05)[0])
    kept = apply_filters(genotypes, np.zeros(1500, bool), 0.01, 0.5)
    seen = []
    count_gram(genotypes, kept, lambda _, done: seen.append(done), block_markers=128)
    assert np.diff(seen).min() > -1e-12
    assert seen[0] == 0
    assert seen[-1] == pytest.approx(1)

    def cancel_midway(_, done):
        if done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        count_gram(genotypes, kept, cancel_midway, block_markers=128)
