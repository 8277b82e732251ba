import numpy as np
import pytest

from algorithms.errors import InputError
from algorithms.genotypes.chromosomes import is_sex_or_mitochondrial
from algorithms.genotypes.packed import NO_CALL, pack
from algorithms.genotypes.quality import apply_filters
from tests.support import simulate

HUMAN = [248, 242, 198, 190, 181, 170, 159, 145, 138, 133, 135]
HUMAN += [133, 114, 107, 101, 90, 83, 80, 58, 64, 46, 50, 156, 57, 2, 0.01]
SHEEP = [275, 249, 224, 119, 107, 117, 100, 90, 94, 86, 62, 79, 83, 62, 80, 71, 72, 68, 60, 51]
SHEEP += [50, 50, 62, 42, 45, 44]


def default_filters(counts, excluded=()):
    flags = np.isin(np.arange(counts.shape[1]), excluded)
    return apply_filters(pack(counts), flags, 0.01, 0.5)


def test_each_filter_drops_its_markers_and_keeps_those_on_the_threshold():
    counts = np.tile(np.arange(100, dtype=np.uint8)[:, None] % 3, (1, 12))
    counts[:, 1] = 0
    counts[:, 2] = 1
    counts[:, 3] = [1] + [2] * 99
    counts[:, 4] = [0] + [2] * 99
    counts[:51, 5] = NO_CALL
    counts[:50, 6] = NO_CALL
    kept = default_filters(counts, excluded=[0])
    assert kept.markers.tolist() == [4, 6, 7, 8, 9, 10, 11]
    assert list(kept.dropped.values()) == [1, 1, 2, 1]


def test_empty_samples_are_left_out_and_do_not_count_against_markers():
    counts, _ = simulate((50, 50))
    counts[:60] = NO_CALL
    kept = default_filters(counts)
    assert kept.samples.tolist() == [False] * 60 + [True] * 40
    np.testing.assert_array_equal(kept.markers, default_filters(counts[60:]).markers)


def test_no_usable_markers_is_refused_with_the_reason():
    with pytest.raises(InputError, match=r"No usable markers.*7 constant"):
        default_filters(np.zeros((5, 7), np.uint8))


def test_a_single_sample_is_refused():
    with pytest.raises(InputError, match="two samples"):
        default_filters(np.ones((1, 7), np.uint8))


def test_named_chromosomes_go_in_any_spelling():
    names = ["1", "chrX", "y", "Z", "chrW", "MT", "chrM", "scaffold_X1", "0"]
    flags = is_sex_or_mitochondrial(names, np.arange(9), np.zeros(9, np.int64))
    assert flags.tolist() == [False, *[True] * 6, False, False]


@pytest.mark.parametrize(
    ("megabases", "dropped"),
    [(HUMAN, [23, 24, 25, 26]), (SHEEP, []), ([30] * 24, []), ([*HUMAN, 40], []), ([0] * 23, [])],
    ids=["human", "sheep", "fish", "27 chromosomes", "no positions"],
)
def test_23_to_26_go_only_in_humans(megabases, dropped):
    numbers = np.arange(len(megabases)) + 1
    positions = (np.array(megabases) * 1e6).astype(np.int64)
    flags = is_sex_or_mitochondrial([str(n) for n in numbers], numbers - 1, positions)
    assert numbers[flags].tolist() == dropped
