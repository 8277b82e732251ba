import numpy as np
import pytest

from algorithms.projection import factoring, on_scores
from algorithms.projection.factoring import all_scores
from algorithms.projection.laplacian import LaplacianLDA
from algorithms.projection.local_fisher import SELF
from algorithms.projection.space import KernelSpace
from algorithms.work import silent
from tests.reference import dense
from tests.support import simulate


def kernel_with(kind, n):
    """A centred kernel of three populations."""
    rng = np.random.default_rng(n)
    if kind == "equal eigenvalues":
        groups = np.arange(n) // 3
        return dense.centred_kernel(1.0 * (groups[:, None] == groups), 1)
    few = kind.startswith("few markers")
    counts = simulate((n - n // 2 - n // 4, n // 2, n // 4), n // 2 if few else 4 * n)[0]
    if "duplicates" in kind:
        counts[[3, 4, n // 2, n - 1]] = counts[[0, 0, n - 2, 7]]
    if kind == "many duplicates":
        counts[n // 2 :][: n // 36] = counts[: n // 36]
    points = counts - counts.mean(axis=0)
    kernel = points @ points.T
    if "gaps" in kind:
        noise = rng.normal(0, 0.002 * kernel.diagonal().mean(), (n, n))
        kernel += noise + noise.T - 2 * np.diag(noise.diagonal())
    if kind == "poor samples":
        kernel[[0, 9, n - 1], [0, 9, n - 1]] *= [0.05, -1, -8]
    return dense.centred_kernel(kernel - 1, 1)


FEW_FLAT = ["plain", "duplicates", "duplicates with gaps", "many duplicates", "poor samples"]
MANY_FLAT = ["few markers", "few markers with gaps", "equal eigenvalues"]


@pytest.mark.parametrize("n", [30, 257, 770])
@pytest.mark.parametrize("kind", FEW_FLAT + MANY_FLAT)
def test_scores_factor_the_positive_part_of_the_kernel(kind, n, monkeypatch):
    if kind in FEW_FLAT and n > 500:  # These must not pay for a full decomposition.
        monkeypatch.delattr(factoring, "PositivePart")
    kernel = kernel_with(kind, n)
    scores, exact = all_scores(kernel, silent), dense.scores(kernel)
    z, positive = scores.rows(np.arange(n)), exact @ exact.T
    assert z.shape == exact.shape
    np.testing.assert_allclose(z @ z.T, positive, atol=1e-6 * positive.max())

    directions = np.random.default_rng(0).normal(size=(scores.rank, 3))
    np.testing.assert_allclose(scores.times(directions), z @ directions, atol=1e-9)
    shortest = np.linalg.pinv(z.T) @ directions
    dense.assert_same_axes(scores.by_sample(directions), shortest)


@pytest.mark.parametrize("kind", ["plain", "duplicates with gaps", "few markers with gaps"])
@pytest.mark.parametrize(
    ("model", "twin"), [(LaplacianLDA, dense.llda), (SELF, dense.local_fisher)]
)
def test_a_fit_that_is_shared_among_threads_equals_its_twin(kind, model, twin, monkeypatch):
    monkeypatch.setattr(on_scores, "_ENTRIES_PER_PART", 10_000)
    kernel, y = kernel_with(kind, 530), np.where(np.arange(530) % 9, -1, np.arange(530) // 200)
    fitted = model(6).fit(KernelSpace(kernel), y)
    dense.assert_same_axes(fitted.embedding_, twin(kernel, y))
    dense.assert_same_axes(fitted.transform(kernel), fitted.embedding_)
    np.testing.assert_array_equal(
        model(6).fit(KernelSpace(kernel), y).embedding_, fitted.embedding_
    )


@pytest.mark.parametrize("kind", ["plain", "duplicates with gaps", "few markers with gaps"])
def test_a_cancel_in_mid_factoring_leaves_the_space_whole(kind):
    kernel, reports = kernel_with(kind, 530), []
    whole = all_scores(kernel, lambda _, done: reports.append(done))
    assert any(0 < done < 1 for done in reports if done)
    space, left = KernelSpace(kernel.copy()), iter(reports[:-2])

    def cancel(*_):
        if next(left, "none") == "none":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        space.scores(cancel)
    np.testing.assert_array_equal(space.scores().columns.entries, whole.columns.entries)
