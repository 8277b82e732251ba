import numpy as np
import pytest

from algorithms.errors import InputError
from algorithms.expression.cohorts import on_one_scale
from algorithms.expression.scale import Values, scale_of
from algorithms.expression.transforms import _cap, choose_transform, steadying_transform
from tests.expression_support import simulate

RNG = np.random.default_rng(0)
INTENSITIES = simulate(genes=2000, missing=0.01)[0]
POSITIVE = np.maximum(INTENSITIES, 1.5)
COUNTS = RNG.poisson(RNG.lognormal(1, 3, 2000), (30, 2000)).astype(float)
TABLES = {
    "intensities": (POSITIVE, Values.INTENSITIES),
    "whole intensities": ((POSITIVE + 20).round(), Values.INTENSITIES),
    "less background": (INTENSITIES - 150, Values.INTENSITIES),
    "ratios": (RNG.lognormal(0, 1, (30, 2000)), Values.INTENSITIES),
    "tpm": (COUNTS / 7.3, Values.INTENSITIES),
    "counts": (COUNTS, Values.COUNTS),
    "log2": (np.log2(POSITIVE), Values.LOGS),
    "log10": (np.log10(POSITIVE), Values.LOGS),
    "logged counts": (np.log2(COUNTS + 1), Values.LOGS),
    "log ratios": (RNG.normal(size=(30, 2000)), Values.LOGS),
    "centred": (RNG.normal(0, 300, (30, 2000)), Values.CENTRED),
}


@pytest.mark.parametrize(("values", "kind"), TABLES.values(), ids=TABLES)
def test_values_are_told_apart_and_only_linear_ones_are_logged(values, kind):
    scale = scale_of(values)
    assert scale.values == kind
    changed = choose_transform("auto", scale, values.shape[1]).apply(values)
    assert (np.isnan(changed) == np.isnan(values)).all()
    assert not np.isinf(changed).any()
    assert np.array_equal(changed, values, equal_nan=True) != scale.is_linear
    assert not scale_of(changed).is_linear


@pytest.mark.parametrize("make", [choose_transform, steadying_transform])
@pytest.mark.parametrize("values", [INTENSITIES, COUNTS], ids=["intensities", "counts"])
def test_a_sample_is_transformed_alone_and_its_brightness_drops_out(make, values):
    transform = make("auto", scale_of(values), values.shape[1])
    np.testing.assert_allclose(transform.apply(3 * values[4:5]), transform.apply(values)[4:5])


def test_log2_is_the_plain_logarithm_with_a_floor_only_where_one_is_needed():
    for values, expected in ((POSITIVE, np.log2(POSITIVE)), (COUNTS, np.log2(COUNTS + 1))):
        changed = choose_transform("log2", scale_of(values), 2000).apply(values)
        np.testing.assert_allclose(changed, expected)


def test_a_small_panel_keeps_its_overall_level():
    panel = np.array([[100.5, 200, 400], [200.5, 400, 800]])
    assert (np.diff(choose_transform("auto", scale_of(panel), 3).apply(panel), axis=0) > 0.99).all()


def test_a_cohort_on_the_same_scale_is_left_alone():
    second, note = on_one_scale(POSITIVE[:20], POSITIVE[20:], "new")
    np.testing.assert_array_equal(second, POSITIVE[20:])
    assert "same scale" in note


@pytest.mark.parametrize("change", [np.log2, np.log10, lambda x: 1000 * x, lambda x: x / 500])
@pytest.mark.parametrize("first", [lambda x: x, np.log], ids=["intensities", "logs"])
def test_a_cohort_on_another_scale_is_brought_back(first, change):
    second, note = on_one_scale(first(POSITIVE[:20]), change(POSITIVE[20:]), "new")
    assert "another scale" in note
    assert (np.isnan(second) == np.isnan(POSITIVE[20:])).all()
    assert np.nanmedian(second / first(POSITIVE[20:])) == pytest.approx(1, abs=0.3)


def test_centred_genes_on_one_side_only_and_a_small_panel_in_other_units_are_refused():
    logs = np.log2(POSITIVE)
    centred = logs - np.nanmean(logs, axis=0)
    with pytest.raises(InputError, match="Were its genes centred"):
        on_one_scale(logs[:20], centred[20:], "new")
    with pytest.raises(InputError, match="first cohort's genes are centred"):
        on_one_scale(centred[:20], logs[20:], "new")
    with pytest.raises(InputError, match="same units"):
        on_one_scale(logs[:20, :30], POSITIVE[20:, :30], "new")
    with pytest.raises(InputError, match="same units"):
        on_one_scale(POSITIVE[:20, :50], 4 * POSITIVE[20:, :50], "new")
    assert "same range" in on_one_scale(POSITIVE[:20, :50], POSITIVE[20:, :50], "new")[1]


@pytest.mark.parametrize("size", [1, 2, 51, 777])
def test_the_cap_is_numpys_percentile(size):
    values = np.random.default_rng(size).lognormal(size=size)
    assert _cap(values) == pytest.approx(np.percentile(values, 98), rel=1e-13)
