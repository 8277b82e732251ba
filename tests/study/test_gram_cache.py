import errno
import os
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from algorithms.errors import InputError
from algorithms.genotypes import gram
from algorithms.genotypes.dosages import Dosages, steps_of
from algorithms.genotypes.packed import PackedGenotypes, pack
from algorithms.genotypes.quality import apply_filters
from algorithms.work import silent
from app.home import cache_home
from app.launch import launch
from app.study import matrix_cache
from app.study.genotypes import grams
from app.study.genotypes.grams import worth_keeping
from app.study.matrix_cache import BOUND_VARIABLE, MatrixCache, entry_bytes
from tests.support import first_of_each, simulate, write_bed, write_sheet

COUNTS, TRUTH = simulate((50, 50, 49), 600, missing=0.02)
SIZE = len(COUNTS)
KEYS = [digit * 32 for digit in "abcd"]


@pytest.fixture(autouse=True)
def folder(monkeypatch):
    """The cache's folder. Here even a small matrix is kept, however full the disk."""
    monkeypatch.delenv(BOUND_VARIABLE, raising=False)
    monkeypatch.setattr(grams, "worth_keeping", lambda *_: True)
    monkeypatch.setattr(matrix_cache, "LEFT_FREE", 0)
    return cache_home() / "grams"


def finish_writing():
    for thread in threading.enumerate():
        if thread.name == matrix_cache.WRITER:
            thread.join()


def filtered(genotypes, maf=0.01, without=()):
    candidates = ~np.isin(np.arange(genotypes.n_samples), without)
    nowhere = np.zeros(genotypes.n_markers, bool)
    return genotypes, apply_filters(genotypes, nowhere, maf, 0.5, candidates=candidates)


def is_hit(genotypes, kept, kind="count_gram"):
    """Hit or miss, the matrix must be the computed one."""
    stages = set()
    matrix = getattr(grams, kind)(genotypes, kept, lambda stage, _: stages.add(stage))
    finish_writing()
    expected = getattr(gram, kind)(genotypes, kept)
    assert (matrix.tobytes(), matrix.strides) == (expected.tobytes(), expected.strides)
    assert not matrix.flags.writeable
    return stages == {grams.HASHING, grams.READING}


USUAL = filtered(pack(COUNTS))


@pytest.mark.parametrize("kind", ["count_gram", "standardised_gram"])
@pytest.mark.parametrize(
    "case",
    [
        USUAL,
        filtered(pack(COUNTS % 3)),
        filtered(pack(COUNTS), without=range(3, 90, 2)),
        filtered(Dosages(steps_of(pack(COUNTS)))),
    ],
    ids=["gaps", "whole", "some samples", "dosages"],
)
def test_the_second_time_is_a_hit_with_the_same_bytes(case, kind):
    assert [is_hit(*case, kind), is_hit(*case, kind)] == [False, True]


@pytest.mark.parametrize(
    "command", [["project", "--method", "pca"], ["project", "--method", "llda"], ["assign"]]
)
def test_a_copy_of_a_file_gives_the_same_output_without_computing(command, tmp_path, monkeypatch):
    def output(place):
        place.mkdir()
        sheet, out = write_sheet(place / "known.csv", first_of_each(TRUTH, 5)), place / "out.csv"
        arguments = [*command, write_bed(place, COUNTS), "--labels", sheet, "--out", out]
        assert launch(list(map(str, arguments))) == 0
        finish_writing()
        return out.read_bytes()

    first = output(tmp_path / "first")
    monkeypatch.delattr(gram, "_centred_gram")
    assert output(tmp_path / "second") == first


def test_whatever_changes_the_matrix_changes_the_key(monkeypatch):
    genotypes, kept = USUAL
    swapped, marker = COUNTS.copy(), kept.markers[-1]
    pair = [np.argmax(COUNTS[:, marker] == count) for count in (0, 1)]
    swapped[pair, marker] = swapped[pair[::-1], marker]  # No tally can tell.
    assert not is_hit(genotypes, kept)
    assert not is_hit(genotypes, kept, "standardised_gram")
    assert not is_hit(pack(swapped), kept)
    assert not is_hit(replace(genotypes, counts_first=~genotypes.counts_first), kept)
    assert not is_hit(*filtered(genotypes, maf=0.2))
    assert not is_hit(*filtered(genotypes, without=[0]))
    assert not is_hit(*filtered(genotypes, without=[1]))
    assert is_hit(genotypes, kept)
    monkeypatch.setattr(grams, "_program", lambda: "another version")
    assert not is_hit(genotypes, kept)


def test_calls_that_change_during_the_work_are_not_kept(folder):
    rows = USUAL[0].rows.copy()

    def rewrite(stage, _):
        if stage != grams.HASHING:
            rows[5] = 0

    grams.count_gram(replace(USUAL[0], rows=rows.view()), USUAL[1], rewrite)
    finish_writing()
    assert not folder.exists()


@pytest.mark.parametrize(
    ("n", "m", "worth"),
    [
        (155, 18_000, False),
        (485, 525_000, False),
        (20_000, 5_000, False),
        (2504, 200_000, True),
        (10_000, 100_000, True),
    ],
)
def test_only_dear_matrices_are_worth_keeping(n, m, worth):
    rows = np.broadcast_to(np.uint8(0), (m, n // 4))
    tally = SimpleNamespace(missing=np.zeros(m))
    kept = SimpleNamespace(samples=np.ones(n, bool), markers=np.arange(m), tally=tally)
    assert worth_keeping(PackedGenotypes(rows, n, np.zeros(m, bool)), kept) == worth


def test_a_cheap_matrix_leaves_nothing(folder, monkeypatch):
    monkeypatch.setattr(grams, "worth_keeping", worth_keeping)
    assert not is_hit(*USUAL)
    assert not folder.exists()


def flipped(content, place):
    return content[:place] + bytes([content[place] ^ 0x40]) + content[place + 1 :]


def test_a_damaged_entry_is_computed_again_and_mended(folder):
    is_hit(*USUAL, "standardised_gram")
    (other,) = folder.iterdir()
    is_hit(*USUAL)
    (entry,) = set(folder.iterdir()) - {other}
    whole, foreign, rng = entry.read_bytes(), other.read_bytes(), np.random.default_rng(0)
    places, band_end = (
        [0, 6, 8, 24, len(whole) - 1, *rng.integers(len(whole), size=5)],
        entry_bytes(64),
    )
    damaged = [whole[:place] for place in places] + [flipped(whole, place) for place in places]
    damaged += [foreign, whole[:band_end] + foreign[band_end:], rng.bytes(len(whole))]
    for content in [*damaged, bytes(len(whole))]:
        entry.write_bytes(content)
        assert not is_hit(*USUAL)
        assert entry.read_bytes() == whole


def test_a_folder_in_an_entrys_place_and_a_file_in_the_folders(folder):
    is_hit(*USUAL)
    (entry,) = folder.iterdir()
    entry.unlink()
    entry.mkdir()
    assert not is_hit(*USUAL)
    assert list(folder.iterdir()) == [entry]
    shutil.rmtree(folder)
    folder.write_text("mine")
    assert not is_hit(*USUAL)
    assert folder.read_text() == "mine"


@pytest.mark.parametrize("step", ["_read", "_write"])
def test_the_folder_may_go_at_any_time(step, folder, monkeypatch):
    def after_deleting(*arguments, usual=getattr(matrix_cache, step)):  # noqa: B008
        shutil.rmtree(folder)
        return usual(*arguments)

    is_hit(*USUAL, "count_gram" if step == "_read" else "standardised_gram")
    with monkeypatch.context() as patch:
        patch.setattr(matrix_cache, step, after_deleting)
        assert not is_hit(*USUAL)
    is_hit(*USUAL)
    assert is_hit(*USUAL)


@pytest.mark.parametrize("cause", [errno.ENOSPC, errno.EROFS])
def test_a_failing_disk_leaves_nothing(cause, folder, monkeypatch):
    def fail(file, *_):
        file.write(b"a start")
        raise OSError(cause, os.strerror(cause))

    monkeypatch.setattr(matrix_cache, "_write", fail)
    assert not is_hit(*USUAL)
    assert not list(folder.iterdir())


def test_what_a_killed_writer_left_is_cleared(folder):
    dying = f"""
import os, pathlib, numpy
from app.study import matrix_cache
matrix_cache.LEFT_FREE, matrix_cache._seal = 0, lambda key, at, _: os._exit(0) if at else bytes(16)
matrix_cache.MatrixCache(pathlib.Path({str(folder)!r}), 10**9).store({KEYS[0]!r}, numpy.eye(99))
"""
    subprocess.run([sys.executable, "-c", dying], cwd=Path(__file__).parents[2], check=True)
    assert [path.suffix for path in folder.iterdir()] == [".part"]
    is_hit(*USUAL)
    assert [path.suffix for path in folder.iterdir()] == [".matrix"]


def test_writers_and_readers_at_once_never_get_a_wrong_matrix(folder):
    cache = MatrixCache(folder, 2 * entry_bytes(SIZE))
    for turn in range(90):
        for _ in range(2):
            cache.store(KEYS[turn % 3], np.full((SIZE, SIZE), float(turn % 3)))
        for value, key in enumerate(KEYS[:3]):
            matrix = cache.load(key, SIZE, silent, "")
            assert matrix is None or (matrix == value).all()
    finish_writing()
    assert {path.suffix for path in folder.iterdir()} <= {".matrix"}
    assert len(list(folder.iterdir())) <= 2


def stored(cache, folder, key, size=SIZE):
    """The keys that are there afterwards."""
    for path in folder.glob("*.matrix"):  # File times are coarser than this test is quick.
        os.utime(path, (0, path.stat().st_mtime - 1))
    cache.store(key, np.eye(size))
    finish_writing()
    return sorted(path.stem for path in folder.glob("?" * 32 + ".matrix"))


def test_the_least_recently_used_goes_and_never_a_strangers_file(folder):
    folder.mkdir(parents=True)
    strangers = [folder / name for name in ("notes.txt", "my.matrix", f"{KEYS[0]}.matrix.bak")]
    for path in strangers:
        path.write_bytes(bytes(entry_bytes(SIZE)))
    cache, (a, b, c, d) = MatrixCache(folder, 2 * entry_bytes(SIZE)), KEYS
    stored(cache, folder, a)
    assert stored(cache, folder, b) == [a, b]
    os.utime(folder / f"{b}.matrix", (0, (folder / f"{b}.matrix").stat().st_mtime - 0.5))
    cache.load(a, SIZE, silent, "")
    assert stored(cache, folder, c) == [a, c]
    assert stored(cache, folder, d, 2 * SIZE) == [a, c]
    assert all(path.exists() for path in strangers)


def test_free_space_is_left(folder, monkeypatch):
    cache, (a, b, c, _) = MatrixCache(folder, 10**9), KEYS
    stored(cache, folder, a)
    monkeypatch.setattr(matrix_cache, "LEFT_FREE", 1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    assert stored(cache, folder, b) == [b]
    assert stored(cache, folder, c, SIZE + 1) == [b]


@pytest.mark.parametrize("bound", ["0", "0.00001"])
def test_the_variable_turns_it_off_or_bounds_it(bound, folder, monkeypatch):
    monkeypatch.setenv(BOUND_VARIABLE, bound)
    assert [is_hit(*USUAL), is_hit(*USUAL), folder.exists()] == [False] * 3


@pytest.mark.parametrize("bound", ["lots", "-1", "nan", "inf"])
def test_a_bound_that_is_no_size_is_named(bound, monkeypatch):
    monkeypatch.setenv(BOUND_VARIABLE, bound)
    with pytest.raises(InputError, match=f"{BOUND_VARIABLE} is '{bound}'"):
        grams.count_gram(*USUAL)


@pytest.mark.parametrize("stage", [grams.HASHING, grams.READING])
def test_it_can_be_cancelled(stage):
    def cancel(now, _):
        if now == stage:
            raise KeyboardInterrupt

    is_hit(*USUAL)
    with pytest.raises(KeyboardInterrupt):
        grams.count_gram(*USUAL, cancel)
    assert is_hit(*USUAL)


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")
def test_only_the_user_can_read_it(folder, home):
    is_hit(*USUAL)
    assert folder.is_relative_to(home)
    assert [path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir())] == [0, 0]
