"""Products that are streamed equal those of the matrices that they stand for."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.genotypes import passes
from algorithms.genotypes.cross import standardised_cross
from algorithms.genotypes.decoding import deviations
from algorithms.genotypes.dosages import Dosages, steps_of
from algorithms.genotypes.gram import standardised_gram
from algorithms.genotypes.haploids import diploid_calls
from algorithms.genotypes.kinship import related_pairs
from algorithms.genotypes.packed import NO_CALL, pack
from algorithms.genotypes.quality import apply_filters
from algorithms.genotypes.streamed import StreamedRows, WeightedCalls
from algorithms.genotypes.weights import standardising_weights
from algorithms.projection.refinement import refined
from algorithms.projection.space import KernelSpace
from algorithms.work import silent
from tests.support import as_floats, simulate


def either_form(counts, dosages):
    return Dosages(steps_of(pack(counts))) if dosages else pack(counts)


def filtered(genotypes, candidates=None):
    return apply_filters(
        genotypes, np.zeros(genotypes.n_markers, bool), 0.05, 0, candidates=candidates
    )


@settings(max_examples=25)
@given(
    st.integers(8, 300),
    st.integers(40, 300),
    st.sampled_from([1, 5, 32, 33]),
    st.sampled_from([0, 0.1]),
    st.booleans(),
)
def test_both_passes_equal_a_plain_product(n, m, count, missing, dosages):
    counts, rng = simulate((n,), m, missing=missing, seed=n)[0], np.random.default_rng(m)
    genotypes = either_form(counts, dosages)
    kept = filtered(genotypes, np.arange(n) % 5 > 0)
    mean, samples = 2 * kept.tally.frequency, np.flatnonzero(kept.samples)
    plain = np.nan_to_num(as_floats(counts)[:, kept.markers] - mean)
    by_marker = rng.standard_normal((len(mean), count))
    by_sample = rng.standard_normal((n, count)) * kept.samples[:, None]
    with pytest.MonkeyPatch.context() as patch:  # Several blocks of each kind.
        sizes = {"_TILE_MARKERS": 36, "_SAMPLES_PER_TASK": 50, "_DOSAGE_SAMPLES_PER_TASK": 50}
        sizes |= {"_STRIP_MARKERS": 70, "_STRIP_SAMPLES": 32, "_STRIPS_PER_TASK": 3}
        for name, size in sizes.items():
            patch.setattr(passes, name, size)
        value_of = deviations(mean, np.ones(len(mean)))
        over_markers = passes.sums_over_markers(
            genotypes, kept.markers, samples, value_of, by_marker.__getitem__, silent
        )
        over_samples = passes.sums_over_samples(genotypes, kept, by_sample, silent, "")
    # Single precision, in sums of a few hundred terms.
    np.testing.assert_allclose(over_markers, plain[samples] @ by_marker, atol=1e-4)
    np.testing.assert_allclose(over_samples, plain.T @ by_sample, atol=1e-4)


@pytest.mark.parametrize("dosages", [False, True])
@pytest.mark.parametrize(("missing", "tolerance"), [(0, 1e-5), (0.4, 0.01)])
def test_the_gram_matrix_is_multiplied_unformed(dosages, missing, tolerance):
    """With gaps, a pair's shared markers are taken to be as many as chance gives."""
    counts = simulate(markers=6000)[0]
    counts[::3][np.random.default_rng(0).random(counts[::3].shape) < missing] = NO_CALL
    genotypes = either_form(counts, dosages)
    kept = filtered(genotypes)
    calls = WeightedCalls(genotypes, kept, standardising_weights(genotypes, kept), silent)
    gram = calls.gram_times(np.eye(len(counts)), silent)
    np.testing.assert_allclose(gram, standardised_gram(genotypes, kept), atol=tolerance)


@pytest.mark.parametrize("dosages", [False, True])
def test_streamed_rows_equal_formed_ones_also_on_another_array_and_for_haploids(dosages):
    counts = simulate(markers=4000, fst=0.1)[0]
    placed = np.arange(len(counts)) % 3 == 0
    counts[::6, counts.mean(axis=0) > 0.8] = NO_CALL
    reads = np.random.default_rng(0).integers(2, size=counts[3::12].shape)
    counts[3::12] = np.where(counts[3::12] == 1, 2 * reads, counts[3::12])
    genotypes = either_form(counts, dosages)
    kept = filtered(genotypes, ~placed)
    basis = KernelSpace(standardised_gram(genotypes, kept)).structure().basis
    formed = standardised_cross(genotypes, kept, placed, basis)
    calls = WeightedCalls(genotypes, kept, standardising_weights(genotypes, kept), silent)
    rows = StreamedRows(calls, ~placed, placed, diploid_calls(genotypes, kept), basis, silent)
    norms, hidden = rows.norms(silent)
    assert np.count_nonzero(hidden) == 8
    np.testing.assert_allclose(rows.times(np.eye(60), silent), formed.products, atol=1e-5)
    np.testing.assert_allclose([norms, hidden], [formed.norms, formed.hidden], atol=1e-4)


@pytest.mark.parametrize("rank", [3, 40])
def test_refining_finds_eigenpairs_even_where_the_rank_runs_out(rank):
    rng = np.random.default_rng(0)
    vectors, values = np.linalg.qr(rng.standard_normal((200, rank)))[0], 0.3 ** np.arange(rank)
    matrix = vectors * values @ vectors.T
    found, axes = refined(lambda x, _: matrix @ x, rng.standard_normal((200, 6)), silent)
    assert len(found) == min(rank, 6)
    np.testing.assert_allclose(found, values[: len(found)], rtol=1e-4)
    assert (abs((axes * vectors[:, : len(found)]).sum(axis=0)) > 0.9999).all()


@pytest.mark.parametrize("at_once", [20, 44, 88])
def test_relatives_sought_block_by_block_are_those_sought_at_once(at_once):
    counts = simulate(missing=0.05)[0]
    counts[[89, 40, 2, 88]], counts[7] = counts[[0, 0, 1, 87]], 0
    search = partial(related_pairs, pack(counts), np.arange(1500), -0.02, beyond_chance=False)
    whole, blocks = search(), search(at_once=at_once)
    assert len(whole) > 100
    for name, values in vars(whole).items():
        np.testing.assert_array_equal(getattr(blocks, name), values)
