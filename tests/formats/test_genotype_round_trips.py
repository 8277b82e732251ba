"""Every genotype format gives back what was written, and refuses damage with a message."""

import gzip
import re
from functools import partial

import numpy as np
import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from algorithms.errors import InputError
from app.formats import spool
from app.formats.genotype_readers import genotype_reader
from app.formats.genotypes import encoding, limits, lines, vcf
from app.formats.marker_map import REST
from app.formats.readers import read_dataset
from app.formats.reading import ReadOptions
from tests.formats import genotype_files as files
from tests.formats.genotype_files import assert_reads_back, cohort, matrix_of, read_matrix

# Each writer, and the most alleles that its format holds at a locus.
WRITERS = {
    "bed": (files.write_bed, 2),
    "pgen": (files.write_pgen, 4),
    "ped": (files.write_ped, 4),
    "ped, compound": (partial(files.write_ped, between=""), 4),
    "raw": (files.write_raw, 2),
    "traw": (files.write_traw, 2),
    "vcf": (files.write_vcf, 4),
    "vcf, phased with depths": (partial(files.write_vcf, between="|", depth=True), 4),
    "bcf": (files.write_bcf, 4),
    "eigenstrat": (files.write_eigenstrat, 2),
    "geno": (partial(files.write_eigenstrat, form="GENO"), 2),
    "tgeno": (partial(files.write_eigenstrat, form="TGENO"), 2),
    "tgeno, padded": (partial(files.write_eigenstrat, form="TGENO", padded=True), 2),
    "genepop": (files.write_genepop, 4),
    "genepop, three digits": (partial(files.write_genepop, digits=3, between_names=", "), 4),
    "structure": (files.write_structure, 4),
    "structure, one row": (partial(files.write_structure, rows=1), 4),
    "hapmap": (files.write_hapmap, 4),
    "hapmap, iupac": (partial(files.write_hapmap, iupac=True), 4),
}
TEXT = ["ped", "raw", "traw", "vcf", "eigenstrat", "genepop", "structure", "hapmap"]
quick = settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])


def written(name, folder, data, stem="toy"):
    return WRITERS[name][0](folder / stem, data)


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(encoding, "_CALLS_AT_ONCE", 150)
    monkeypatch.setattr(lines, "BLOCK", 300)
    monkeypatch.setattr(vcf, "_BLOCK", 500)


@pytest.mark.parametrize("name", WRITERS)
@quick
@given(st.integers(1, 40), st.integers(1, 29), st.integers(2, 4), st.sampled_from([0, 0.1, 0.7]))
def test_calls_survive_a_round_trip(name, tmp_path, small_blocks, n, m, alleles, missing):
    data = cohort(n, m, n * m, min(alleles, WRITERS[name][1]), missing)
    dataset = read_dataset([written(name, tmp_path, data)])
    assert_reads_back(dataset, data, in_listed_order=name.startswith(("vcf", "bcf", "pgen")))
    assert {x.split("_")[0] for x in dataset.feature_ids} == {f"rs{i}" for i in range(m)}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("n", [1, 3, 30])
def test_each_column_counts_the_allele_that_it_names(name, n, tmp_path, small_blocks):
    data = cohort(n, 60, n, min(3, WRITERS[name][1]))
    dataset = read_dataset([written(name, tmp_path, data)])
    markers, letters = dataset.markers, dict(zip("1234", "ACGT", strict=True))
    names = [letters.get(allele, allele) for allele in markers.allele_names]
    for column, values in enumerate(matrix_of(dataset).T):
        locus = int(dataset.feature_ids[column].split("_")[0][2:])
        called = ~np.isnan(values)
        bases = data.alleles[locus][data.calls[locus][called]]
        counted, other = names[markers.counted[column]], names[markers.other[column]]
        assert counted or other or not called.any()
        if counted:
            np.testing.assert_array_equal((bases == counted).sum(axis=1), values[called])
        if other not in ("", REST):
            np.testing.assert_array_equal((bases == other).sum(axis=1), 2 - values[called])
    has_map = not name.startswith(("raw", "genepop", "structure"))
    assert (markers.is_placed == has_map).all()
    assert dataset.n_reference == n


@pytest.mark.parametrize("name", TEXT)
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\t\t\n").encode(),
        lambda text: text.replace("\n", " \n\n").encode(),
        lambda text: text.rstrip().encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: gzip.compress(text[:99].encode()) + gzip.compress(text[99:].encode()),
    ],
)
def test_text_may_be_saved_in_any_usual_way(name, change, tmp_path):
    data = cohort(9, 12)
    data.ids[3] = "José"
    main = written(name, tmp_path, data)
    for path in tmp_path.iterdir():
        path.write_bytes(change(path.read_bytes().decode()))
    assert_reads_back(read_dataset([main]), data)


@pytest.mark.parametrize("name", ["raw", "vcf", "genepop", "structure"])
@pytest.mark.parametrize("odd", ["#1", "007", "−9", "回毕"])
def test_ids_come_back_as_they_were_written(name, odd, tmp_path):
    data = cohort(9, 12)
    data.ids = [odd + "x" * index for index in range(9)]
    assert list(read_dataset([written(name, tmp_path, data)]).sample_ids) == data.ids


@pytest.mark.parametrize("name", WRITERS)
def test_any_member_opens_its_set_and_all_of_them_open_it_once(name, tmp_path):
    data = cohort(9, 12)
    sources = read_dataset([written(name, tmp_path, data)]).sources
    for paths in [sources, *([path] for path in sources)]:
        assert_reads_back(read_dataset(paths), data)


@pytest.mark.parametrize("name", ["raw", "traw", "vcf", "genepop", "hapmap", "structure"])
@pytest.mark.parametrize("markers", [12, 20_000])
def test_a_format_is_told_by_its_content(name, markers, tmp_path):
    data = cohort(6, markers)
    path = written(name, tmp_path, data)
    clean = read_matrix(path)
    np.testing.assert_array_equal(read_matrix(path.rename(tmp_path / "data.txt")), clean)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\x1f\x8b\x08 cut short",
        bytes(range(256)),
        b"sample\tpop\na\t1\nb\t1\nc\t2\nd\t2\ne\t2\n",
        b"FID IID PAT MAT SEX PHENOTYPE super_pop\nf a 0 0 1 -9 EUR\n",
        b"a b c d\n" + b"".join(b"g%d 1 20 3 4\n" % gene for gene in range(20)),
        b"gene a b c d\n" + b"".join(b"g%d 1 20 3 4\n" % gene for gene in range(20)),
        b"rs,alleles,a,b\nrs1,A/C,AA,AC\n",
    ],
)
def test_other_files_are_left_to_other_readers(content, tmp_path):
    (tmp_path / "table.txt").write_bytes(content)
    assert genotype_reader(tmp_path / "table.txt") is None
    assert genotype_reader(tmp_path / "absent.txt") is None
    assert genotype_reader(tmp_path) is None


@pytest.mark.parametrize("name", TEXT)
def test_a_short_row_is_refused_with_its_file_and_line(name, tmp_path):
    path = written(name, tmp_path, cohort(12, 12))
    rows = path.read_text().splitlines()
    rows[-2] = rows[-2][:-9]
    path.write_text("\n".join(rows))
    with pytest.raises(InputError, match=rf"{path.name}, line {len(rows) - 1}: "):
        read_dataset([path])


@pytest.mark.parametrize("name", [*TEXT, "bed", "geno", "tgeno"])
def test_random_damage_gives_data_or_a_message_that_names_a_file(name, tmp_path):
    sources = read_dataset([written(name, tmp_path, cohort(9, 12))]).sources
    rng, messages = np.random.default_rng(1), []
    for _ in range(60):
        path = sources[rng.integers(len(sources))]
        clean = path.read_bytes()
        at, noise = rng.integers(len(clean)), rng.choice(list(b'\t\n ,.:/|"#-019AN\0\xff'), 2)
        path.write_bytes(clean[:at] + bytes(noise.tolist()) + clean[at + rng.integers(9) :])
        try:
            read_dataset(sources[:1])
        except InputError as error:
            messages.append(str(error))
        path.write_bytes(clean)
    assert len(messages) > 15
    assert all("toy." in message for message in messages)


@pytest.mark.parametrize("name", WRITERS)
def test_progress_is_reported(name, tmp_path):
    path, seen = written(name, tmp_path, cohort(9, 12)), []
    read_dataset([path], progress=lambda _, done: seen.append(done))
    assert 0 <= min(seen) <= max(seen) <= 1


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "bed"])  # A bed is mapped.
def test_a_cancel_midway_stops_the_reading(name, tmp_path, monkeypatch):
    monkeypatch.setattr(encoding, "_CALLS_AT_ONCE", 20_000)
    path, seen = written(name, tmp_path, cohort(400, 3_000)), []

    def cancel(stage, done):
        seen.append(done)
        if stage == f"Reading {path.name}" and 0.3 < done < 0.9:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_dataset([path], progress=cancel)
    assert 0.3 < seen[-1] < 0.9


@pytest.mark.parametrize("name", ["bed", "vcf", "pgen", "hapmap"])
def test_files_of_the_same_samples_are_joined_in_any_sample_order(name, tmp_path):
    first, second, order = cohort(11, 7, 1), cohort(11, 9, 2), np.arange(11) * 3 % 11
    expected = [read_matrix(written(name, tmp_path, x, "alone")) for x in (first, second)]
    second.calls, second.ids = second.calls[:, order].copy(), [second.ids[i] for i in order]
    paths = [written(name, tmp_path, first, "one"), written(name, tmp_path, second, "two")]
    with pytest.raises(InputError, match="same marker"):
        read_dataset(paths)
    for path in tmp_path.glob("two.*"):
        if path.suffix not in (".bed", ".pgen", ".fam", ".psam"):
            text = path.read_text().replace("rs0", "other")
            path.write_text(re.sub(r"(?m)^1(?=\s)|(?<=/[ACGT]\t)1", "2", text))
    dataset = read_dataset(paths)
    np.testing.assert_array_equal(matrix_of(dataset), np.hstack(expected))
    assert dataset.feature_ids[6:9] == ["rs6", "other", "rs1"]

    second.ids[0] = "stranger"
    with pytest.raises(InputError, match=r"not hold the same samples.*stranger"):
        read_dataset([paths[0], written(name, tmp_path, second, "three")])


@pytest.mark.parametrize("name", WRITERS)
def test_input_past_a_limit_is_refused(name, tmp_path, monkeypatch):
    path = written(name, tmp_path, cohort(9, 12))
    monkeypatch.setattr(limits, "MAX_MARKERS", 11)
    with pytest.raises(InputError, match="too large"):
        read_dataset([path])


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "bed"])
def test_calls_that_go_to_the_disk_midway_are_the_same(name, tmp_path, small_blocks, monkeypatch):
    monkeypatch.setattr(spool, "MOST_IN_MEMORY", 100)
    data = cohort(21, 40, alleles=WRITERS[name][1])
    dataset = read_dataset([written(name, tmp_path, data)])
    assert files.is_mapped(dataset.genotypes.rows)
    assert_reads_back(dataset, data, in_listed_order=name.startswith(("vcf", "bcf", "pgen")))


@pytest.mark.parametrize("name", TEXT)
def test_markers_past_the_free_memory_are_refused(name, tmp_path, monkeypatch):
    path = written(name, tmp_path, cohort(9, 12))
    little = psutil.virtual_memory()._replace(available=1_000)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: little)
    monkeypatch.setattr(limits, "_CHECK_EVERY", 1_000)
    with pytest.raises(InputError, match="more memory"):
        read_dataset([path])


@pytest.mark.parametrize("name", ["ped", "raw", "genepop", "structure"])
def test_rows_of_samples_are_refused_as_soon_as_they_outgrow_the_memory(
    name, tmp_path, monkeypatch
):
    path, seen = written(name, tmp_path, cohort(2_000, 500)), []
    little = psutil.virtual_memory()._replace(available=80_000)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: little)
    monkeypatch.setattr(limits, "_CHECK_EVERY", 10_000)
    with pytest.raises(InputError, match="more memory"):
        read_dataset([path], progress=lambda stage, done: seen.append((stage, done)))
    assert seen[-1][0] == f"Reading {path.name}"
    assert seen[-1][1] < 0.7


@pytest.mark.parametrize(
    "names", [*((name, name) for name in TEXT), ("raw", "vcf"), ("bed", "genepop"), ("bed", "vcf")]
)
def test_files_with_the_same_markers_are_refused(names, tmp_path):
    paths = [written(x, tmp_path, cohort(9, 12), f"part{at}") for at, x in enumerate(names)]
    with pytest.raises(InputError, match=r"part0.* and part1.* hold the same marker, rs\d"):
        read_dataset(paths)


def test_raw_files_with_different_markers_are_joined(tmp_path):
    one, two = (written("raw", tmp_path, cohort(9, 12), stem) for stem in ("one", "two"))
    two.write_text(two.read_text().replace("rs", "snp"))
    assert read_matrix(one, two).shape == (9, 24)


@pytest.mark.parametrize("mark", ["\t", " "])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("title", ["Raw counts of liver", "GSE12 day 7 run 2", ""])
@pytest.mark.parametrize("most", [3, 12, 900])
def test_a_table_of_counts_is_not_taken_for_structure(mark, header, title, most, tmp_path):
    counts = np.random.default_rng(most).integers(0, most, (40, 10))
    rows = [["gene", *range(1, 11)]] * header + [[f"g{i}", *row] for i, row in enumerate(counts)]
    text = "".join(mark.join(map(str, row)) + "\n" for row in rows)
    (tmp_path / "x.txt").write_text(f"{title}\n{text}")
    assert genotype_reader(tmp_path / "x.txt") is None


@pytest.mark.parametrize("extra", ["", " 7", " Lake 1"])
@pytest.mark.parametrize(
    "words", [("-9", *"1234"), ("0", *"1234"), ("-9", *"0123"), ("0", "98", "100", "102", "110")]
)
def test_structure_with_one_row_and_no_names_is_told_by_its_content(words, extra, tmp_path):
    data = cohort(30, 40, missing=0)
    data.calls[::3, -5] = -1
    path = files.write_structure(tmp_path / "x", data, 1, False, extra, words)
    assert_reads_back(read_dataset([path.rename(tmp_path / "x.txt")]), data)


def test_options_go_before_a_guess_at_structure(tmp_path):
    path = files.write_structure(tmp_path / "x", cohort(9, 12, missing=0), 1, False, "")
    path = path.rename(tmp_path / "x.txt")
    assert read_dataset([path]).kind == "genotypes"
    assert read_dataset([path], ReadOptions(kind="expression", header="no")).kind == "expression"
    assert genotype_reader(path, ReadOptions(kind="expression")) is None
    path.write_text("a 7 12 9 9\nb 12 12 8 9\n")
    assert genotype_reader(path) is None
    assert read_dataset([path], ReadOptions(structure_columns="0")).feature_ids == [
        "locus1",
        "locus2",
    ]
