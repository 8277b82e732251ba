"""Each step against scikit-learn, SciPy or a plain formula."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.manifold import Isomap
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from algorithms.errors import InputError
from algorithms.evaluation.protocols import grouped_folds, training_third
from algorithms.evaluation.scores import balanced_accuracy, confusion, roc_curve
from algorithms.expression import classifiers, dimension, reductions
from algorithms.expression.calibration import calibrated
from algorithms.expression.soft_genes import soft_gene_scores
from algorithms.expression.split import Split, Table
from algorithms.selection.welch import welch
from algorithms.work import silent

seeds = st.integers(0, 10_000)


def clouds(seed, k=3, n=45, m=30, apart=0.6):
    rng = np.random.default_rng(seed)
    y = np.arange(n + 15) % k
    points = 100 + rng.normal(size=(len(y), m)) + apart * rng.normal(size=(k, m))[y]
    return points[:n], y[:n], points[n:], y[n:]


def assert_same_axes(ours, theirs):
    theirs = np.concatenate(theirs)
    ours = np.concatenate([ours.training, ours.tested])
    np.testing.assert_allclose(ours * np.sign((ours * theirs).sum(axis=0)), theirs, atol=1e-5)


@given(seeds, st.sampled_from([0, 0.02, 0.5]))
def test_sliced_products_equal_those_about_the_training_mean(seed, missing):
    rng = np.random.default_rng(seed)
    values = 1000 + rng.normal(size=(12, 40))
    values[rng.random(values.shape) < missing] = np.nan
    training, tested = np.split(rng.permutation(12), [5])
    own, other = np.ma.masked_invalid(values[training]), np.ma.masked_invalid(values[tested])
    own, other = (own - own.mean(axis=0)).filled(0), (other - own.mean(axis=0)).filled(0)
    products = Split(Table(values), training, tested).products()
    np.testing.assert_allclose(products.within, own @ own.T, atol=1e-8)
    np.testing.assert_allclose(products.across, other @ own.T, atol=1e-8)
    np.testing.assert_allclose(products.norms, (other**2).sum(axis=1), atol=1e-8)


@given(seeds, st.sampled_from([2, 8]))
def test_mds_equals_pca_which_equals_scikit_learns(seed, count):
    training, _, tested, _ = clouds(seed)
    model, split = PCA(count, svd_solver="full").fit(training), Split.of(training, tested)
    pca, mds = reductions.pca(split, count, silent), reductions.mds(split, count, silent)
    assert_same_axes(pca, [model.transform(training), model.transform(tested)])
    np.testing.assert_allclose(pca.shares, model.explained_variance_ratio_)
    np.testing.assert_allclose(mds.training, pca.training, atol=1e-7)
    np.testing.assert_allclose(mds.tested, pca.tested, atol=1e-7)


@pytest.mark.parametrize("seed", range(4))
def test_pca_keeps_the_axes_that_scikit_learn_keeps_at_98_percent(seed):
    training, _, tested, _ = clouds(seed)
    shares = reductions.pca(Split.of(training, tested), len(training), silent).shares
    assert dimension.holding_variance(shares, 0.98) == PCA(0.98).fit(training).n_components_


@pytest.mark.filterwarnings("ignore:The number of connected", "ignore:Changing the sparsity")
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("apart", "pieces"), [(0.2, 1), (4, 3)])
def test_isomap_agrees_with_scikit_learn_also_on_a_graph_in_pieces(seed, apart, pieces):
    training, _, tested, _ = clouds(seed, apart=apart)
    model = Isomap(n_neighbors=7, n_components=4, eigen_solver="dense")
    ours = reductions.isomap(Split.of(training, tested), 4, silent, 7)
    assert ours.pieces == pieces
    assert_same_axes(ours, [model.fit_transform(training), model.transform(tested)])


def test_isomap_keeps_duplicates_together_and_identical_samples_are_refused():
    training = clouds(0, apart=0)[0].repeat(2, axis=0)
    axes = reductions.isomap(Split.of(training, training[:1]), 3, silent, 7).training
    np.testing.assert_allclose(axes[::2], axes[1::2], atol=1e-5)
    with pytest.raises(InputError, match="do not differ"):
        reductions.pca(Split.of(np.ones((4, 3)), np.zeros((1, 3))), 2, silent)


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("scale", [0.1, 1, 3000], ids=["soft", "logs", "raw"])
def test_svm_agrees_with_scikit_learn_on_the_values_themselves(k, scale):
    training, y, tested, _ = clouds(k, k, m=200, apart=0.2)
    training, tested = (training - 100) * scale, (tested - 100) * scale
    theirs = SVC(kernel="linear").fit(training, y).decision_function(tested)
    ours = classifiers.svm(Split.of(training, tested), y, silent)
    np.testing.assert_allclose(ours[:, 1] if k == 2 else ours, theirs, atol=5e-3)


@pytest.mark.parametrize("kernel", ["polynomial", "gaussian"])
def test_a_kernel_parts_rings_that_a_line_cannot(kernel):
    rng = np.random.default_rng(0)
    y, angle = np.arange(120) % 2, rng.uniform(0, 2 * np.pi, 120)
    points = (1 + 2 * y)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    split = Split.of(points[:80], points[80:])
    assert (classifiers.svm(split, y[:80], silent, kernel).argmax(axis=1) == y[80:]).all()
    assert (classifiers.svm(split, y[:80], silent).argmax(axis=1) == y[80:]).mean() < 0.8


@given(seeds)
def test_knn_agrees_with_scikit_learn(seed):
    training, y, tested, _ = clouds(seed, apart=0.2)
    theirs = KNeighborsClassifier(5).fit(training, y).predict_proba(tested)
    ours = classifiers.knn(Split.of(training, tested), y, silent)
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_a_class_of_two_can_win_the_neighbours_vote():
    training, y = np.array([[0.0], [0.1], [5], [6], [7], [8]]), np.array([0, 0, 1, 1, 1, 1])
    assert classifiers.knn(Split.of(training, np.zeros((1, 1))), y, silent).argmax() == 0


def test_bags_get_few_genes_and_the_vote_is_the_members_majority():
    widths = []

    def always(label):
        def member(split, y, _):
            widths.append(split.n_features)
            return np.eye(3)[[label] * len(split.tested)]

        return member

    training, y, tested, _ = clouds(0)
    members = [always(2), always(1), always(2)]
    scores = classifiers.bagged(members, Split.of(training, tested), y, silent, 20, 5, 0)
    assert widths == [5] * 60
    assert (scores.argsort(axis=1) == [0, 1, 2]).all()


@given(seeds, st.sampled_from([2, 3, 4]))
def test_welch_agrees_with_scipy_with_missing_values(seed, k):
    values, y, *_ = clouds(seed, k, n=16 * k, m=6)
    values[np.random.default_rng(seed).random(values.shape) < 0.1] = np.nan
    groups, test = [values[y == label] for label in range(k)], welch(values, y)
    oracle = stats.ttest_ind if k == 2 else stats.f_oneway
    theirs = oracle(*groups[::-1], equal_var=False, nan_policy="omit")
    np.testing.assert_allclose(test.statistic, theirs.statistic, rtol=1e-7)
    np.testing.assert_allclose(test.p_values, theirs.pvalue, rtol=1e-6)
    rates = stats.false_discovery_control(theirs.pvalue)
    np.testing.assert_allclose(test.false_discovery_rates(), rates, rtol=1e-6)


def test_welch_ranks_a_switched_gene_first_and_does_not_test_a_constant_one():
    values, y, *_ = clouds(0, 2, m=5)
    values[:, 1], values[:, 2], values[:, 3], values[y == 0, 4] = 0, 0.1, 3 * y, np.nan
    test = welch(values, y)
    assert test.ranked()[0] == 3
    assert np.isnan(test.p_values).tolist() == [False, True, True, False, True]


@pytest.mark.parametrize("sizes", [(58, 2), (57, 3), (29, 29, 2), (52, 8), (3, 2) * 12])
def test_tiny_classes_give_no_discoveries_in_noise(sizes):
    y = np.repeat(np.arange(len(sizes)), sizes)
    values = np.random.default_rng(0).normal(size=(60, 5000))
    assert (welch(values, y).false_discovery_rates() < 0.05).sum() < 3


def test_a_group_is_tested_unless_a_class_has_no_other():
    truth = np.array([0, 1, 1, 2, 2, 0, 0, 3, 0])
    groups = np.array([0, 0, 1, 1, 2, 2, 3, 3, 4])
    folds = grouped_folds(truth, groups, 10, np.random.default_rng(0))
    assert ((folds < 0) == (groups == 3)).all()
    tested = [~training_third(truth, groups, np.random.default_rng(seed)) for seed in range(30)]
    assert (np.any(tested, axis=0) == (groups != 3)).all()


def test_the_dimension_rules():
    assert dimension.levelling_off(np.array([0.4, 0.09, 0.05, 0.04, 0])) == 2
    assert dimension.levelling_off(np.array([0.4, 0.3, 0.35])) == 1
    assert dimension.least_smoothed(np.array([0.5, 0.1, 0.5, 0.2, 0.15, 0.2])) == 4
    assert dimension.candidates_up_to(6) == [1, 2, 3, 5, 6]


def test_soft_weights_find_a_few_genes_among_many_and_a_class_between_two_others():
    rng = np.random.default_rng(0)
    y = np.arange(345) % 3
    points = rng.normal(size=(345, 3000))
    points[:, :8] += 2.0 * y[:, None]
    split = Split.of(points[:45], points[45:])
    ours = (soft_gene_scores(split, y[:45]).argmax(axis=1) != y[45:]).mean()
    assert ours < 0.05
    assert (classifiers.svm(split, y[:45], silent).argmax(axis=1) != y[45:]).mean() > 4 * ours


def test_calibration_recovers_true_probabilities_and_doubts_noise():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(4000, 3))
    truth = (2 * scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    true = np.exp(2 * scores) / np.exp(2 * scores).sum(axis=1, keepdims=True)
    np.testing.assert_allclose(calibrated(scores, scores, truth), true, atol=0.04)
    assert calibrated(scores, scores, rng.permutation(truth)).max() < 0.4


@given(seeds)
def test_scores_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    truth, calls, scores = np.arange(40) % 3, rng.integers(3, size=40), rng.integers(5, size=40)
    ours = balanced_accuracy(confusion(truth, calls, 3, 3))
    assert ours == pytest.approx(100 * balanced_accuracy_score(truth, calls))
    false, true = roc_curve(scores, truth == 1)
    assert np.trapezoid(true, false) == pytest.approx(roc_auc_score(truth == 1, scores))


@given(seeds)
def test_splits_are_stratified_and_keep_groups_whole(seed):
    rng = np.random.default_rng(seed)
    truth, alone, pairs = np.repeat([0, 1], [24, 12]), np.arange(36), np.arange(36) // 2
    for groups in (alone, pairs):
        training, folds = training_third(truth, groups, rng), grouped_folds(truth, groups, 3, rng)
        assert np.bincount(truth[training]).tolist() == [8, 4]
        assert (confusion(folds, truth, 3, 2) == [8, 4]).all()
    assert (training[::2] == training[1::2]).all()
    assert (folds[::2] == folds[1::2]).all()


def test_all_points_equal_the_points_of_every_gene():
    values = np.random.default_rng(0).normal(size=(500, 5000))
    values[::7, ::2] = np.nan
    split = Split(Table(values), np.arange(0, 500, 2), np.arange(499, 100, -1))
    for blocked, whole in zip(split.all_points(silent), split.points(slice(None)), strict=True):
        np.testing.assert_allclose(blocked, whole, rtol=0, atol=1e-14)


def test_a_training_sample_scores_as_a_copy_of_it_does():
    values, y = np.random.default_rng(0).normal(size=(30, 3000)), np.arange(20) % 3
    training, tested = np.arange(5, 25), np.array([29, 7, 0, 24])
    shared = soft_gene_scores(Split(Table(values), training, tested), y)
    copied = soft_gene_scores(Split.of(values[training], values[tested]), y)
    np.testing.assert_allclose(shared, copied, atol=1e-10)
