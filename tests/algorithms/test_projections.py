import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import KernelPCA as SklearnKernelPCA

from algorithms.projection.best_view import best_axes
from algorithms.projection.kernel_pca import KernelPCA
from algorithms.projection.kernels import centred_polynomial
from algorithms.projection.laplacian import LaplacianLDA
from algorithms.projection.space import KernelSpace
from tests.reference import dense
from tests.support import as_floats, simulate


def kernel_of(counts, degree=2):
    return centred_polynomial(dense.gram(as_floats(counts)), degree)


@pytest.mark.parametrize("sizes", [(10, 10), (400, 300)])
@pytest.mark.parametrize("degree", [1, 2, 3])
def test_kernel_pca_equals_scikit_learn(sizes, degree):
    counts = simulate(sizes, markers=300)[0].astype(float)
    oracle = SklearnKernelPCA(5, kernel="poly", degree=degree, gamma=1, eigen_solver="dense")
    model = KernelPCA(5).fit(centred_polynomial(counts @ counts.T, degree))
    dense.assert_same_axes(model.embedding_, oracle.fit_transform(counts), 1e-5)


@given(
    n=st.integers(8, 200),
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
    model = LaplacianLDA(4, neighbours).fit(KernelSpace(kernel), y)
    dense.assert_same_axes(model.embedding_, dense.llda(kernel, y, neighbours))


def test_llda_takes_its_other_parameters_as_the_twin_does():
    kernel = kernel_of(simulate((50, 50))[0])
    y = np.where(np.arange(100) % 7, -1, np.arange(100) // 50)
    model = LaplacianLDA(4, search_dims=3, known_weight=7.5).fit(KernelSpace(kernel), y)
    dense.assert_same_axes(model.embedding_, dense.llda(kernel, y, 10, 3, 7.5))


def test_axes_and_signs_do_not_depend_on_sample_order():
    counts, _ = simulate((50, 40, 30))
    y = np.where(np.arange(120) % 10, -1, np.arange(120) // 50)
    order = np.random.default_rng(1).permutation(120)
    plain = LaplacianLDA(5).fit(KernelSpace(kernel_of(counts)), y).embedding_
    shuffled = LaplacianLDA(5).fit(KernelSpace(kernel_of(counts[order])), y[order]).embedding_
    np.testing.assert_allclose(shuffled, plain[order], atol=1e-4 * np.abs(plain).max())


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
