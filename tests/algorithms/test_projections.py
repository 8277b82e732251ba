import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.decomposition import KernelPCA as SklearnKernelPCA

from algorithms.projection.best_view import best_axes
from algorithms.projection.kernel_pca import KernelPCA
from algorithms.projection.kernels import CentredKernel
from algorithms.projection.laplacian import LaplacianLDA
from algorithms.projection.local_fisher import SELF
from algorithms.projection.max_margin import MaximumMargin
from algorithms.projection.space import KernelSpace
from algorithms.projection.ssdr import SSDR
from tests.reference import dense
from tests.support import as_floats, simulate


def kernel_of(counts, degree=2):
    return CentredKernel(degree=degree).fit_transform(dense.gram(as_floats(counts)))


@pytest.mark.parametrize("sizes", [(10, 10), (400, 300)])
@pytest.mark.parametrize("degree", [1, 2, 3])
def test_kernel_pca_equals_scikit_learn(sizes, degree):
    counts = simulate(sizes, markers=300)[0].astype(float)
    oracle = SklearnKernelPCA(5, kernel="poly", degree=degree, gamma=1, eigen_solver="dense")
    model = KernelPCA(5).fit(CentredKernel(degree=degree).fit_transform(counts @ counts.T))
    dense.assert_same_axes(model.embedding_, oracle.fit_transform(counts), 1e-5)


@given(
    n=st.integers(8, 300),
    markers=st.sampled_from([60, 800]),
    missing=st.sampled_from([0, 0.3]),
    known=st.sampled_from([0, 0.1, 0.5]),
    degree=st.sampled_from([1, 2]),
    neighbours=st.integers(1, 25),
    seed=st.integers(0, 1000),
)
def test_llda_equals_its_dense_twin(n, markers, missing, known, degree, neighbours, seed):
    counts, truth = simulate((n // 2, n // 4, n // 4), markers, missing=missing, seed=seed)
    rng = np.random.default_rng(seed)
    y = np.where(rng.random(len(truth)) < known, np.unique(truth, return_inverse=True)[1], -1)
    kernel = dense.centred_kernel(dense.gram(as_floats(counts)), degree)
    # Where two samples are exactly as near, either is a right choice of neighbour.
    nearest = np.sort(dense.squared_distances(dense.scores(kernel)[:, :10]), axis=1)[:, :27]
    assume(np.diff(nearest).min() > 1e-10 * nearest.max())
    model = LaplacianLDA(4, neighbours).fit(KernelSpace(kernel), y)
    dense.assert_same_axes(model.embedding_, dense.llda(kernel, y, neighbours))


def test_llda_takes_its_other_parameters_as_the_twin_does():
    kernel = kernel_of(simulate((50, 50))[0])
    y = np.where(np.arange(100) % 7, -1, np.arange(100) // 50)
    model = LaplacianLDA(4, search_dims=3, known_weight=7.5).fit(KernelSpace(kernel), y)
    dense.assert_same_axes(model.embedding_, dense.llda(kernel, y, 10, 3, 7.5))


def test_the_gaussian_and_linear_kernels_equal_scikit_learns():
    counts = simulate((30, 20), markers=300)[0].astype(float)
    gamma = 1 / (0.5 * dense.squared_distances(counts).mean())
    for ours, theirs in (("gaussian", "rbf"), ("linear", "linear")):
        kernel = CentredKernel(ours, width=0.5).fit_transform(counts @ counts.T)
        expected = SklearnKernelPCA(5, kernel=theirs, gamma=gamma).fit_transform(counts)
        dense.assert_same_axes(KernelPCA(5).fit(kernel).embedding_, expected, 1e-6)


@pytest.mark.parametrize("kind", ["linear", "polynomial", "gaussian"])
def test_a_kernel_can_take_the_place_of_its_gram_matrix(kind):
    counts = simulate((200, 100), markers=300)[0].astype(float)
    gram = counts @ counts.T
    apart = CentredKernel(kind).fit_transform(gram)
    assert CentredKernel(kind).fit_transform(gram, overwrite=True) is gram
    np.testing.assert_array_equal(gram, apart)


@pytest.mark.parametrize("similarity", ["one", "dot", "gaussian"])
@pytest.mark.parametrize("n", [60, 240])
def test_llda_with_mixed_ancestry_and_each_similarity_equals_its_twin(n, similarity):
    kernel = kernel_of(simulate((n // 3,) * 3)[0])
    weights = dense.one_hot(np.where(np.arange(n) % 5, -1, np.arange(n) // (n // 3)))
    weights[[1, 2, n - 1]] = [[0.5, 0.5, 0], [0.9, 0, 0.1], [0.2, 0.3, 0.5]]
    model = LaplacianLDA(4, similarity=similarity).fit(KernelSpace(kernel), weights)
    dense.assert_same_axes(model.embedding_, dense.llda(kernel, weights, similarity=similarity))


@pytest.mark.parametrize(
    ("model", "twin"),
    [
        (MaximumMargin(5), dense.mmc),
        (SSDR(5), dense.ssdr),
        (SSDR(5, 3, 2), lambda kernel, y: dense.ssdr(kernel, y, 3, 2)),
        (SELF(5), dense.local_fisher),
        (SELF(5, 0.1), lambda kernel, y: dense.local_fisher(kernel, y, 0.1)),
    ],
    ids=["mmc through scatter matrices", "ssdr", "ssdr 3 2", "self", "self 0.1"],
)
@pytest.mark.parametrize(
    ("sizes", "every"), [((25, 15, 10), 1), ((25, 15, 10), 4), ((120, 80, 50), 9)]
)
def test_the_other_methods_equal_their_twins(model, twin, sizes, every):
    counts, truth = simulate(sizes, missing=0.02)
    y = np.where(np.arange(len(truth)) % every, -1, np.unique(truth, return_inverse=True)[1])
    kernel = kernel_of(counts)
    dense.assert_same_axes(model.fit(KernelSpace(kernel), y).embedding_, twin(kernel, y))


def test_duplicates_are_each_others_neighbours_and_not_their_own():
    counts = np.repeat(simulate((20, 20))[0], 3, axis=0)
    nearest = KernelSpace(kernel_of(counts)).neighbours(2, 10)
    own = np.arange(120)[:, None]
    assert (nearest != own).all()
    assert (nearest // 3 == own // 3).all()


def test_the_best_view_parts_the_close_classes_before_it_widens_clear_gaps():
    rng = np.random.default_rng(0)
    truth = np.repeat([0, 1, 2], 40)
    axes = rng.normal(size=(120, 10))
    axes[truth == 0, :2] += [30, 25]
    axes[truth == 1, 6] += 5
    assert best_axes(axes, np.where(np.arange(120) % 8, -1, truth)) == (0, 6)
    assert best_axes(axes, np.full(120, -1)) == (0, 1)
