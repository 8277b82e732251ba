"""Calls that outgrow the memory go to the disk, and a disk without room gives a message."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from algorithms.errors import InputError
from algorithms.work import silent
from app.formats import matrix_out, spool
from app.formats.readers import read_dataset
from app.study.genotypes.cohort import with_samples_of
from tests.formats import genotype_files as files
from tests.formats.genotype_files import cohort, in_a_new_process, is_mapped, matrix_of

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Needs Linux's limits and /proc")


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(spool, "MOST_IN_MEMORY", 100)
    monkeypatch.setattr("app.formats.genotypes.vcf._BLOCK", 1_000)


def test_ordinary_calls_stay_in_memory(tmp_path, home):
    dataset = read_dataset([files.write_vcf(tmp_path / "x", cohort(50, 200))])
    assert not is_mapped(dataset.genotypes.rows)
    assert not any(home.iterdir())


@on_linux
def test_the_file_is_private_unnamed_and_gone_with_its_calls(tmp_path, home, little_memory):
    def held():
        links = (link for link in Path("/proc/self/fd").iterdir() if link.exists())
        return [link.stat() for link in links if home in link.readlink().parents]

    dataset = read_dataset([files.write_vcf(tmp_path / "x", cohort(50, 200))])
    assert [(file.st_nlink, file.st_mode & 0o077) for file in held()] == [(0, 0)]
    del dataset
    assert not held()


def test_a_late_fraction_keeps_the_calls_before_and_after_it(tmp_path, little_memory):
    path = files.write_vcf(tmp_path / "x", cohort(9, 200))
    expected = matrix_of(read_dataset([path]))
    triploid = "\n1\t150\todd\tA\tC\t.\t.\t.\tGT" + "\t0/0/1" * 9
    path.write_text(path.read_text().replace("\n1\t151\t", f"{triploid}\n1\t151\t"))
    dataset = read_dataset([path])
    assert is_mapped(dataset.genotypes.steps)
    np.testing.assert_allclose(matrix_of(dataset), np.insert(expected, 150, 2 / 3, axis=1))
    assert "fractions, the first at odd," in dataset.notes[-1]


def test_joined_files_and_a_second_data_set_go_to_the_disk(tmp_path, little_memory):
    beds = [files.write_bed(tmp_path / f"c{k}", cohort(30, 90, k)) for k in (1, 2)]
    bim = beds[1].with_suffix(".bim")
    bim.write_text("".join(f"2{x[1:]}\n" for x in bim.read_text().replace("rs", "x").splitlines()))
    whole = read_dataset(beds)
    assert is_mapped(whole.genotypes.rows)
    expected = np.hstack([files.read_matrix(bed) for bed in beds])
    np.testing.assert_array_equal(matrix_of(whole), expected)

    twice = with_samples_of(whole, whole, silent)
    assert is_mapped(twice.genotypes.rows)
    used = twice.matched[0][1]
    np.testing.assert_array_equal(matrix_of(twice)[:, used], np.tile(expected[:, used], (2, 1)))


@pytest.mark.parametrize("write", [files.write_vcf, files.write_traw, files.write_eigenstrat])
def test_a_file_that_the_disk_cannot_hold_is_refused_early(write, tmp_path, monkeypatch):
    path, seen = write(tmp_path / "x", cohort(1_000, 10_000)), []
    little = shutil.disk_usage(tmp_path)._replace(free=spool._SPARE_DISK + 800_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: little)
    monkeypatch.setattr(spool, "MOST_IN_MEMORY", 100_000)
    monkeypatch.setattr("app.formats.genotypes.vcf._BLOCK", 100_000)
    with pytest.raises(InputError, match=r"on the disk\. They need .* STRATISCOPE_HOME"):
        read_dataset([path], progress=lambda stage, done: seen.append((stage, done)))
    assert all(done < 0.2 for stage, done in seen if stage == f"Reading {path.name}")


@on_linux
def test_a_disk_that_fills_up_gives_a_message(tmp_path, little_memory, monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", lambda dir: Path("/dev/full").open("wb"))  # noqa: SIM115
    with pytest.raises(InputError, match=r"x\.vcf is large.*No space left"):
        read_dataset([files.write_vcf(tmp_path / "x", cohort(50, 200))])


@on_linux
def test_calls_are_read_under_a_limit_that_they_exceed(tmp_path):
    """The limit is on the process's own memory, and does not count mapped files."""
    pgenlib, n, m = pytest.importorskip("pgenlib"), 20_000, 4_000
    (tmp_path / "x.psam").write_text("#IID\n" + "".join(f"s{i}\n" for i in range(n)))
    (tmp_path / "x.bim").write_text("".join(f"1 rs{i} 0 {i + 1} C A\n" for i in range(m)))
    with pgenlib.PgenWriter(bytes(tmp_path / "x.pgen"), n, m, dosage_present=True) as writer:
        writer.append_dosages(np.full(n, 0.5))
        for marker in range(1, m):
            writer.append_biallelic(np.full(n, marker % 2, np.int8))
    code = """import pathlib, resource, sys, pgenlib, psutil
from app.formats import spool
from app.formats.readers import read_dataset
limit = psutil.Process().memory_info().data + 80_000_000
resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
for spool.MOST_IN_MEMORY in (4_000_000, 10**9):
    steps = read_dataset([pathlib.Path(sys.argv[1])]).genotypes.steps
    print(steps.nbytes, steps.sum() / 30_000)"""
    done = in_a_new_process(code, tmp_path / "x.pgen")
    assert done.stdout.split() == ["160000000", str(n * (0.5 + m / 2))]
    assert "MemoryError" in done.stderr  # Without the disk.


@pytest.mark.parametrize("ploidy", [2, 4])
def test_an_export_in_many_bands_has_every_call(ploidy, tmp_path, monkeypatch):
    monkeypatch.setattr(matrix_out, "_BAND_BYTES", 500)
    monkeypatch.setattr(matrix_out, "_BYTES_AT_ONCE", 1)
    dataset = read_dataset([files.write_vcf(tmp_path / "x", cohort(31, 150, ploidy=ploidy))])
    _, *lines = matrix_out.matrix_lines(dataset, ("",) * 31, silent)
    cells = [[cell or "nan" for cell in line.split(",")[2:]] for line in lines]
    np.testing.assert_array_equal(np.array(cells, float), matrix_of(dataset))
