import numpy as np
import pytest
from scipy import stats

from algorithms.evaluation.protocols import reveal_all, reveal_some, stratified_folds
from algorithms.evaluation.statistics import summarise

TRUTH = np.repeat([-1, 0, 1, 2, 3], [5, 30, 20, 3, 1])
LOW, HIGH = np.full(4, 2), np.full(4, 4)


def counts_over_draws(reveal):
    draws = [reveal(TRUTH, LOW, HIGH, np.random.default_rng(seed)) for seed in range(200)]
    return np.array([np.bincount(TRUTH[revealed], minlength=4) for revealed in draws])


def test_known_all_reveals_every_count_in_range_and_leaves_one_to_score():
    assert [set(column) for column in counts_over_draws(reveal_all).T] == [
        {2, 3, 4},
        {2, 3, 4},
        {2},
        {1},
    ]


def test_known_some_reveals_one_to_all_of_the_classes():
    assert set(np.count_nonzero(counts_over_draws(reveal_some), axis=1)) == {1, 2, 3, 4}


def test_folds_share_out_each_class_and_skip_a_class_of_one():
    folds = stratified_folds(TRUTH, 10, np.random.default_rng(0))
    assert set(np.bincount(folds[TRUTH == 0])) == {3}
    assert len(set(folds[TRUTH == 2])) == 3
    assert set(folds[np.isin(TRUTH, [-1, 3])]) == {-1}


def test_the_summary_agrees_with_scipy_and_skips_failed_trials():
    errors, baseline = np.random.default_rng(0).normal([[20], [21]], 3, (2, 200))
    summary = summarise(np.append(errors, np.nan), np.append(baseline, 5))
    assert summary.trials == 200
    assert (summary.low, summary.high) == pytest.approx(
        stats.ttest_1samp(errors, 0).confidence_interval()
    )
    assert summary.p_value == pytest.approx(stats.wilcoxon(errors, baseline).pvalue, rel=0.01)


def test_one_trial_has_a_mean_and_nothing_more():
    summary = summarise(np.array([7.0]), np.array([9.0]))
    assert summary.mean == 7
    assert np.isnan([summary.sd, summary.low, summary.p_value]).all()
