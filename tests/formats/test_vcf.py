import gzip
import sys

import numpy as np
import pytest

from algorithms.errors import InputError
from algorithms.genotypes.packed import PackedGenotypes
from app.formats.readers import read_dataset
from tests.formats.genotype_files import (
    as_bcf,
    assert_reads_back,
    cohort,
    in_a_new_process,
    matrix_of,
    read_matrix,
    vcf_header,
    write_bcf,
    write_vcf,
)

NAN = np.nan


@pytest.fixture
def vcf(tmp_path):
    def write(*records, ids="abc"):
        """Each record is REF, ALT, FORMAT and the cells."""
        rows = [[*"15.", *x.split()[:2], *"...", *x.split()[2:]] for x in records]
        text = vcf_header(ids) + "".join("\t".join(row) + "\n" for row in rows)
        (tmp_path / "x.vcf").write_text(text)
        return tmp_path / "x.vcf"

    return write


MANY_ALTS = ",".join("A" + "C" * length for length in range(1, 12))
RECORDS = {
    "A C GT 0 1 .": [[0, 2, NAN]],
    "T C GT 0/0 1|0 1/.": [[2, 1, NAN]],
    "A C GT 1 0|1 .": [[2, 1, NAN]],
    "A C GT 0 .|1 1|1": [[0, NAN, 2]],
    "A C GT:DS 0/0:0.4 0/1 1/1:.": [[0, 1, 2]],
    "A C GT:DS ./.:0.4 0/1 ./.:.": [[0.4, 1, NAN]],
    "T C GT:DP:DS .:3:0.5 1/1:3:1.95 ./.": [[1.5, 0, NAN]],
    "A C GT:DS .:0.3 1 ./.:0.3": [[0.6, 2, 0.3]],
    "A C,G GT:DS ./.:0.5,1 1/2 0/0": [[0.5, 0, 2], [0.5, 1, 0], [1, 1, 0]],
    "A C GT:DS ./././.:1 0/0/0/1:1 1/1/1/1:4": [[NAN, 0.5, 2]],
    "A C GT 0/0/0/1 0/1 1": [[0.5, 1, 2]],
    f"A {MANY_ALTS} GT 11/11 10/11 10/10": [[2, 1, 0]],
    "A T,C GT 0/1 2/2 ./1": [[1, 0, NAN], [1, 0, NAN], [0, 2, NAN]],
    "T C DP:DS 3:0.25 3 4:2.001": [[1.75, NAN, 0]],
    "A C,G DS 0.5,1 . 0,0": [[0.5, NAN, 2], [0.5, NAN, 0], [1, NAN, 0]],
    "A G,C DS 0.5,0 . 2,0": [[0.5, NAN, 2]],
}


@pytest.mark.parametrize("record", RECORDS)
@pytest.mark.parametrize("convert", [lambda path: path, as_bcf], ids=["vcf", "bcf"])
def test_a_record_gives_its_columns_among_usual_ones(vcf, record, convert):
    path = convert(vcf("A C GT 0/0 0/1 1/1", record, "G C GT 0/0 0/1 1/1"))
    np.testing.assert_allclose(read_matrix(path).T, [[0, 1, 2], *RECORDS[record], [2, 1, 0]])


def test_a_phase_mark_may_lead_and_gt_need_not_come_first(vcf):
    path = vcf("A C GT |0|1 /1/1 |0", "A C DP:GT 9:0/1 9 9:1/1")
    np.testing.assert_array_equal(read_matrix(path).T, [[1, 2, 0], [1, NAN, 2]])


@pytest.mark.parametrize("ploidy", [1, 3, 4])
@pytest.mark.parametrize("write", [write_vcf, write_bcf])
def test_any_ploidy_goes_on_the_diploid_scale(tmp_path, ploidy, write):
    data = cohort(13, 20, alleles=3, ploidy=ploidy)
    assert_reads_back(read_dataset([write(tmp_path / "x", data)]), data, in_listed_order=True)


def test_whole_dosages_take_two_bits(vcf):
    assert isinstance(read_dataset([vcf("A C DS 0.0 1.000 .")]).genotypes, PackedGenotypes)


def test_markers_without_an_id_are_named_by_place_and_sex_chromosomes_are_flagged(vcf):
    path = vcf("A C GT 0 1 0", "A T,C GT 0 1 2")
    path.write_text("\nchrX\t".join(path.read_text().rsplit("\n1\t", 1)))
    dataset = read_dataset([path])
    assert dataset.feature_ids == ["1:5", "chrX:5_A", "chrX:5_T", "chrX:5_C"]
    assert dataset.off_autosomes.tolist() == [False, True, True, True]


def test_a_record_without_calls_is_missing_and_reported(vcf):
    dataset = read_dataset([vcf("A C GT 0 1 0", "A C DP 1 2 3")])
    assert np.isnan(matrix_of(dataset)[:, 1]).all()
    assert "neither GT nor DS, read as missing: 1" in dataset.notes[1]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ("A C GT 0/0 0/2 1/1", "line 8: a call has allele 2"),
        ("A C GT 0/0 1-Jan 1/1", 'line 8: "1-Jan" is not a genotype'),
        ("A C GT 0/0 0/1", "line 8: 2 calls, but the header names 3"),
        ("A C GT 0/0 0/1 0/0 0/0", "line 8: 4 calls"),
        ("A C GT 0/0/0/0 0/1", "line 8: 2 calls"),
        ("A C", "line 8: 8 columns"),
        ("A C DS 0 3.5 1", 'line 8: "3.5" is not a count or dosage'),
        ("A C,G DS 0,0 1 1,0", "line 8: a call is damaged"),
        ("A C,G DS 0,0 2,2 1,0", "line 8: .* sum"),
    ],
)
def test_a_bad_record_is_refused_with_its_line(vcf, record, message):
    with pytest.raises(InputError, match=message):
        read_dataset([vcf("A C GT 0 1 0", record)])


@pytest.mark.parametrize(
    ("records", "ids", "message"),
    [
        ([], "abc", "no markers"),
        ([], "", "no samples"),
        (["A C DP 1 2 3"], "abc", "neither GT nor DS"),
        (["A C GT 0 1 1"], "aba", "duplicate ids: a"),
    ],
)
def test_a_file_with_nothing_to_analyse_says_why(vcf, records, ids, message):
    with pytest.raises(InputError, match=message):
        read_dataset([vcf(*records, ids=ids)])


def test_files_that_were_put_end_to_end_must_have_one_header(vcf):
    text, path = vcf("A C GT 0 1 0").read_text(), vcf()
    path.write_text(text + text)
    assert read_matrix(path).shape == (3, 2)
    path.write_text(text + text.replace("a\tb", "b\ta"))
    with pytest.raises(InputError, match="line 13: a second header"):
        read_dataset([path])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:-30], "truncated"),
        (lambda data: data[:99] + b"x" * 9 + data[108:], "damaged"),
    ],
)
def test_a_damaged_gzip_is_refused(tmp_path, change, message):
    path = write_vcf(tmp_path / "x", cohort(20, 50))
    path.write_bytes(change(gzip.compress(path.read_bytes())))
    with pytest.raises(InputError, match=message):
        read_dataset([path])


def test_a_bcf_that_was_cut_is_refused_or_reported(tmp_path):
    path = write_bcf(tmp_path / "x", cohort(100, 900))
    whole = path.read_bytes()
    path.write_bytes(whole[:-28])
    assert "may be truncated" in read_dataset([path]).notes[1]
    path.write_bytes(whole[:-99])
    with pytest.raises(InputError, match=r"x\.bcf, record \d+: the file is truncated"):
        read_dataset([path])


@pytest.mark.parametrize(("name", "library"), [("x.bcf", "cyvcf2"), ("x.pgen", "pgenlib")])
def test_a_missing_library_is_named(tmp_path, monkeypatch, name, library):
    monkeypatch.setitem(sys.modules, library, None)
    (tmp_path / name).touch()
    with pytest.raises(InputError, match=f"{library}, which is not installed"):
        read_dataset([tmp_path / name])


def test_calls_that_come_from_dosages_are_reported(vcf):
    dataset = read_dataset([vcf("A C GT:DS ./.:0.4 ./.:1.5 ./.")])
    assert "Calls without a GT, read from DS: 2." in dataset.notes


def test_a_file_that_was_cut_in_its_last_call_is_refused_or_reported(vcf):
    path = vcf("A C GT 0/0 0/1 0/1")
    path.write_text(path.read_text()[:-3])
    with pytest.raises(InputError, match=r"x\.vcf seems truncated"):
        read_dataset([path])
    path.write_text(path.read_text() + "\n")
    assert read_dataset([path]).notes == ("Read as VCF.",)
    for record in ["A C GT 0 1 1", "A C DS 0 1 0.25"]:
        path.write_text(vcf(record).read_text()[:-1])
        assert "may be truncated" in read_dataset([path]).notes[1]


def test_parts_may_share_a_position_but_not_a_marker(vcf, tmp_path):
    first = vcf("A C GT 0 1 0", "A G GT 0 1 0", "A G GT 0 1 1").rename(tmp_path / "first.vcf")
    assert read_matrix(first, vcf("A AT GT 0 1 0")).shape == (3, 4)
    second = vcf("A AT GT 0 1 0", "G A GT 0 1 0")
    second.write_text(second.read_text().replace("\n1\t5\t.", "\nchr1\t5\trs7"))
    with pytest.raises(InputError, match=r"first\.vcf and x\.vcf hold the same marker, 1:5"):
        read_dataset([first, second])


def test_cells_that_a_spreadsheet_quoted_are_read(vcf):
    dataset = read_dataset([vcf('A "C,G" GT "0/0" 0/1 1/1', ids=['"a,1"', '"b ""2"""', "c"])])
    assert dataset.sample_ids == ("a,1", 'b "2"', "c")
    assert matrix_of(dataset).tolist() == [[0], [1], [2]]


@pytest.mark.parametrize(
    ("record", "field", "damaged"),
    [("A C GT 0/0 0/1 1/1", b"\x11\x01\x21", 0x27), ("A C DS 0 1 2", b"\x11\x02\x15", 0x17)],
)
def test_a_bcf_field_of_the_wrong_type_gives_a_message(vcf, record, field, damaged):
    path = as_bcf(vcf(record))
    plain = gzip.decompress(path.read_bytes())
    path.write_bytes(plain)
    assert read_matrix(path).tolist() == [[0], [1], [2]]
    path.write_bytes(plain.replace(field, field[:-1] + bytes([damaged])))
    code = """import pathlib, sys; from app.formats.readers import read_dataset
read_dataset([pathlib.Path(sys.argv[1])])"""
    assert "InputError: x.bcf, record 1: its " in in_a_new_process(code, path).stderr


def test_warming_up_leaves_nothing_to_compile(vcf):
    code = """import pathlib, sys
from app.formats import genotype_readers, readers
from app.formats.genotypes import lexicon, vcf_scan
kernels = vcf_scan._scan, vcf_scan._take_field, lexicon._look_up
genotype_readers.warm_up()
print(*(len(kernel.signatures) for kernel in kernels))
readers.read_dataset([pathlib.Path(sys.argv[1])])
print(*(len(kernel.signatures) for kernel in kernels))"""
    assert in_a_new_process(code, vcf("A C GT 0 1 0", "A C DS 0 1 2")).stdout.split() == ["1"] * 6
