"""Plain tables of expression, as people save them."""

import bz2
import csv
import gzip
import zipfile
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from algorithms.errors import InputError
from app.formats import text as text_files
from app.formats import workbook
from app.formats.readers import read_dataset
from app.formats.reading import IN_COLUMNS, IN_ROWS, Ambiguous
from app.formats.sheet import read_sheet
from app.formats.tables import body, delimited, limits
from tests.formats.tables import Expression, as_text, read, save, turned


def with_commas(rows):
    return [rows[0], *([row[0], *(cell.replace(".", ",") for cell in row[1:])] for row in rows[1:])]


def annotated(data, before=None, after=None, separator=","):
    """`before` and `after` map a heading to a pattern for its cells."""

    def cells(columns, k):
        return [name if k == 0 else form.format(k * 37) for name, form in (columns or {}).items()]

    rows = enumerate(data.rows())
    return as_text(
        [[row[0], *cells(before, k), *row[1:], *cells(after, k)] for k, row in rows], separator
    )


def padded(data, *lines):
    return [[line, *[""] * len(data.samples)] for line in lines]


FEATURE_COUNTS = {"Chr": "1;1", "Start": "{};9", "End": "{}", "Strand": "+;+", "Length": "{}"}
WAYS = {
    "csv": lambda d: d.rows(),
    "tabs": lambda d: as_text(d.rows(""), "\t"),
    "bars": lambda d: as_text(d.rows(), "|"),
    "spaces": lambda d: as_text(d.rows(), " ").replace("NA ", "NA   "),
    "a space after each comma": lambda d: as_text(d.rows()).replace(",", ", "),
    "spaces around cells": lambda d: as_text(d.rows()).replace(",", " , "),
    "all quoted": lambda d: as_text(d.rows(), quoting=csv.QUOTE_ALL),
    "gzip": lambda d: gzip.compress(as_text(d.rows()).encode()),
    "utf-16": lambda d: as_text(d.rows(), "\t", lineterminator="\r\n").encode("utf-16"),
    "windows": lambda d: as_text(d.rows(), lineterminator="\r\n").encode("cp1252"),
    "old mac, with a mark": lambda d: as_text(d.rows(), lineterminator="\r").encode("utf-8-sig"),
    "decimal commas": lambda d: as_text(with_commas(d.rows()), ";"),
    "decimal commas between tabs": lambda d: as_text(with_commas(d.rows()), "\t"),
    "quoted decimal commas": lambda d: with_commas(d.rows()),
    "excel's hint": lambda d: "sep=;\n" + as_text(d.rows(), ";"),
    "blank corner": lambda d: d.rows(corner=""),
    "unknown corner": lambda d: d.rows(corner="Merkmal"),
    "a comment as wide as a row": lambda d: [
        ["# made", *d.genes[: len(d.samples)]],
        *d.rows(corner=""),
    ],
    "commented header": lambda d: d.rows(corner="#gene"),
    "short header": lambda d: as_text([d.samples, *d.gene_rows()], "\t"),
    "short header with spaces": lambda d: as_text([d.samples, *d.gene_rows()], " "),
    "row numbers": lambda d: [[k or "", *row] for k, row in enumerate(d.rows())],
    "row numbers, short header": lambda d: [[k] * bool(k) + r for k, r in enumerate(d.rows())],
    "titles": lambda d: "Table 1, with values\n# made 2021\n\n" + as_text(d.rows()),
    "padded titles": lambda d: [*padded(d, "Table 1", "Values", ""), *d.rows()],
    "a title with a year": lambda d: [["Exported", "2021"], *d.rows()],
    "empty rows": lambda d: [*d.rows()[:4], [], *padded(d, ""), *d.rows()[4:], [], []],
    "a row of dashes": lambda d: [d.rows()[0], ["", *"-" * len(d.samples)], *d.gene_rows()],
    "a footnote": lambda d: [*d.rows(), [], *padded(d, "Source: our lab")],
    "a footnote with a comma": lambda d: as_text(d.rows()) + "* p < 0.05, t-test\n",
    "a lone quote": lambda d: annotated(d, {"note": "Q5 prime"}, separator="\t").replace(
        "Q5", '"5'
    ),
    "limma's statistics": lambda d: annotated(d, {"logFC": "{}", "t": "{}", "B": "{}"}),
    "a place": lambda d: annotated(d, {"start_position": "{}", "LR": "{}"}),
    "ids last": lambda d: [[*row[1:], row[0]] for row in d.rows(corner="")],
    "margins": lambda d: [["", *row, "", ""] for row in d.rows()],
    "a separator after each row": lambda d: [d.rows()[0], *([*r, ""] for r in d.gene_rows())],
    "a separator after the header": lambda d: [[*d.rows()[0], ""], *d.gene_rows()],
    "other gaps": lambda d: d.rows("#N/A"),
    "typographic minus": lambda d: as_text(d.rows("–")).replace(",-", ",−"),
    "text annotation": lambda d: annotated(d, {"symbol": "S{}", "note": 'a, "b"\nc {}'}),
    "commas between tabs": lambda d: annotated(d, {"note": "1, 2, " * 20}, separator="\t"),
    "entrez ids": lambda d: annotated(d, {"Entrez_Gene_Id": "{}"}),
    "unknown numeric ids": lambda d: annotated(d, {"Kennung": "{}", "symbol": "S{}"}),
    "annotation last": lambda d: annotated(d, after={"length": "{}", "p.value": "0.{}", "x": "y"}),
    "featureCounts": lambda d: "# Program: a; b\n" + annotated(d, FEATURE_COUNTS, separator="\t"),
    "totals": lambda d: [
        *d.rows(),
        *([n, *["9"] * len(d.samples)] for n in ("__ambiguous", "Total")),
    ],
    "groups over the header": lambda d: [["", *["a", "b"] * 9][: len(d.samples) + 1], *d.rows()],
    "samples in rows": lambda d: turned(d.rows(corner="Sample ID")),
    "a workbook": lambda d: {
        "Notes": [["Read me"]],
        "Data": [["Table 1"], [], ["gene", *d.samples]]
        + [[gene, *row] for gene, row in zip(d.genes, d.values.T.tolist(), strict=True)],
    },
}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_to_save_a_table_gives_the_same_data(way, tmp_path):
    for seed in range(9):
        data = Expression(seed)
        data.check(read(tmp_path / ("t.xlsx" if "workbook" in way else "t.txt"), WAYS[way](data)))


@pytest.mark.parametrize(
    "way", [way for way in WAYS if "workbook" not in way and "rows" not in way]
)
def test_rows_past_the_first_few_hundred_are_read_alike(way, tmp_path, monkeypatch):
    monkeypatch.setattr(body, "_BLOCK_CELLS", 200)
    data = Expression(len(way), n=17, m=300)
    data.check(read(tmp_path / "t.txt", WAYS[way](data)))


def test_many_blocks_and_very_wide_rows(tmp_path):
    data = Expression(0, n=3, m=110_000)
    data.check(read(tmp_path / "t.csv", data.rows()))
    data.check(read(tmp_path / "t.csv", turned(data.rows(corner="sample"))))


def test_the_summary_says_what_was_read_and_set_aside(tmp_path):
    rows = "gene,symbol,length,a,b\n1-Mar,x,9,1.5,NA\nX,y,9,-Inf,3\nX,NA,9,4,5\n__no_feature,,0,7,7"
    dataset = read(tmp_path / "t.csv", rows)
    assert list(dataset.descriptions) == ["x", "y", ""]
    assert dataset.notes == (
        "Read t.csv as CSV: 2 samples in columns, 3 genes in rows.",
        "Rows set aside as totals: __no_feature.",
        "Columns that are not samples: symbol, length.",
        "Missing values: 2 (33.33%), 1 of them infinite in the file.",
        "Gene ids that repeat, all kept (1): X.",
        "Gene names that a spreadsheet turned into dates (1): 1-Mar.",
    )


@pytest.mark.parametrize("corner", ["gene", "", "Merkmal"])
def test_numbers_as_ids_stay_text(corner, tmp_path):
    data = Expression(0, n=6)
    data.samples = ["007", "7", "12", "3", "45", "5"]
    data.genes = [str(7919 * k % 1009) for k in range(1, len(data.genes) + 1)]
    data.check(read(tmp_path / "t.csv", data.rows(corner=corner)))
    counts = Expression(1, m=30)
    counts.genes = [str(7919 * k % 1009) for k in range(30)]
    counts.check(read(tmp_path / "t.csv", counts.rows(corner=corner)))


def test_samples_may_be_named_like_annotation(tmp_path):
    data = Expression(0, n=7)
    data.samples = ["A1", "A2", "Start", "B1", "Pos", "Ref", "End"]
    data.check(read(tmp_path / "t.csv", data.rows()))


def test_sample_in_the_corner_of_a_tall_table(tmp_path):
    with pytest.raises(Ambiguous, match="--orientation"):
        read(tmp_path / "t.csv", Expression(0).rows(corner="sample"))
    data = Expression(0, m=3000)
    data.check(read(tmp_path / "t.csv", data.rows(corner="sample")))


def test_calls_beside_each_sample_are_set_aside(tmp_path):
    data = Expression(1)
    rows = [
        [
            f"about {r[0]}",
            r[0],
            *(c for cell in r[1:] for c in (cell, "APM"[k % 3] if k else "call")),
        ]
        for k, r in enumerate(data.rows())
    ]
    rows[0][:2] = "Gene Description", "Gene Accession Number"
    data.check(read(tmp_path / "t.csv", rows))


@pytest.mark.parametrize("seed", range(6))
def test_a_table_without_a_header_loses_no_row(seed, tmp_path):
    data = Expression(seed)
    data.check(read(tmp_path / "t.csv", data.gene_rows()), samples=False)
    bare = read(tmp_path / "t.csv", turned(data.cells()))
    data.check(bare, samples=False, genes=False)
    assert (bare.sample_ids[0], bare.feature_ids[0]) == ("sample1", "gene1")


def test_a_first_row_that_could_be_either_is_asked_about(tmp_path):
    rows = "Merkmal,30,10,20\nA1,5,60,7\nA2,8,9,100\nA3,8,0,11\n"
    with pytest.raises(Ambiguous, match="--header yes"):
        read(tmp_path / "t.csv", rows)
    assert read(tmp_path / "t.csv", rows, header="yes").sample_ids == ("30", "10", "20")
    assert read(tmp_path / "t.csv", rows, header="no").values.shape == (3, 4)


@pytest.mark.parametrize("coded", [False, True])
def test_classes_inside_a_table_become_a_column(coded, tmp_path):
    data = Expression(0)
    classes = [str(k % 2) for k in range(len(data.samples))] if coded else data.classes
    with_row = [data.rows(corner="id")[0], ["class", *classes], *data.gene_rows()]
    last = turned([*data.rows(corner="id"), ["class", *classes]])
    for rows in (with_row, turned(with_row), last):
        dataset = read(tmp_path / "t.csv", rows)
        data.check(dataset)
        assert list(dataset.columns["class"]) == classes
    data.check(read(tmp_path / "t.csv", [row[1:] for row in last]), samples=False)


def test_rows_with_a_class_and_no_id_are_samples(tmp_path):
    data = Expression(0, n=60, m=15)
    rows = turned([*data.gene_rows(), ["y", *data.classes]])
    data.check(read(tmp_path / "t.csv", rows), samples=False)


def test_a_last_column_y_of_codes_is_a_class_and_no_gene(tmp_path):
    data = Expression(0)
    codes = [str(k % 2) for k in range(len(data.samples))]
    dataset = read(tmp_path / "t.csv", turned([*data.rows(corner="sample"), ["y", *codes]]))
    data.check(dataset)
    assert list(dataset.columns["y"]) == codes


def test_what_settles_the_orientation(tmp_path):
    data, path = Expression(0, n=5, m=600), tmp_path / "t.csv"
    rows = turned(data.rows(corner=""))
    with pytest.raises(Ambiguous, match="--orientation samples-in-rows"):
        read(path, rows)
    sheet = save(tmp_path / "s.csv", [[sample, "x"] for sample in data.samples[:2]])
    cls = save(tmp_path / "s.cls", "5 2 1\n# a b\n0 0 1 1 1")
    for options in [{"orientation": IN_ROWS}, {"labels": sheet}, {"labels": cls}]:
        data.check(read(path, rows, **options))
    data.check(read(path, rows, known_features=data.genes[:50]))
    assert read(path, rows, orientation=IN_COLUMNS).n_samples == 600
    data.genes = [f"ENSG{k:011}" for k in range(600)]
    data.check(read(path, turned(data.rows(corner=""))))


@pytest.mark.parametrize("seed", range(3))
def test_a_second_cohort_may_be_one_sample(seed, tmp_path):
    data = Expression(seed, n=1, gaps=0)
    for rows in (data.rows(corner=""), turned(data.rows(corner=""))):
        data.check(read(tmp_path / "t.csv", rows, known_features=data.genes))
    unheaded = read(tmp_path / "p7.txt", data.gene_rows(), known_features=data.genes)
    data.check(unheaded, samples=False)
    assert unheaded.sample_ids == ("p7",)


@pytest.mark.parametrize(
    ("rows", "values"),
    [
        ('g,a,b\nx,"1,234",12\ny,5,"12,000"', [1234, 12, 5, 12000]),
        ("g\ta\tb\nx\t1,234.5\t12\ny\t5\t12,000", [1234.5, 12, 5, 12000]),
        ("g;a;b\nx;1.234,5;12\ny;5;12.000", [1234.5, 12, 5, 12000]),
        ("g;a;b\nx;1 234,5;12\ny;5;1,2E+03", [1234.5, 12, 5, 1200]),
        ("g;a;b\nx;1,234;7,000\ny;5,100;12,000", [1.234, 7, 5.1, 12]),
    ],
)
def test_thousands_are_told_from_decimals(rows, values, tmp_path):
    assert read(tmp_path / "t.csv", rows).values.T.ravel().tolist() == values


@pytest.mark.parametrize(("mark", "point", "comma"), [(",", 1234, 1.234), (".", 1.234, 1234)])
def test_thousands_that_could_be_decimals_are_asked_about(mark, point, comma, tmp_path):
    rows = f"g\ta\tb\nx\t1{mark}234\t1200\n" + "".join(
        f"y\t{k}{mark}500\t{k}{mark}120\n" for k in range(1, 20)
    )
    with pytest.raises(Ambiguous, match="--decimal"):
        read(tmp_path / "t.csv", rows)
    assert read(tmp_path / "t.csv", rows, decimal="point").values[0, 0] == point
    assert read(tmp_path / "t.csv", rows, decimal="comma").values[0, 0] == comma


@pytest.mark.parametrize("line", [2, 3, 17, 250, 300])
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.rpartition(",")[0], "fewer"),
        (lambda text: text + ",5", "more"),
        (lambda text: text.rpartition(",")[0] + ",<0.1", '"<0.1" under .* is not a number'),
        (lambda text: '"' + text, "quote is not closed|fewer"),
    ],
)
def test_a_damaged_row_is_refused_by_line(line, damage, message, tmp_path):
    lines = as_text(Expression(0, n=20, m=299).rows()).splitlines()
    lines[line - 1] = damage(lines[line - 1])
    with pytest.raises(InputError, match=f"t.csv, line {line}: .*({message})"):
        read(tmp_path / "t.csv", "\n".join(lines))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "", "is empty"),
        ("t.csv", ",,\n\n", "is empty"),
        ("t.csv", "gene,a,b\n", "no values"),
        ("t.csv", "gene,a,b\nx,NA,\ny,,\n", "no values"),
        ("t.csv", "gene,a,b,a\nx,1.5,2,3\n", "duplicate ids: a"),
        ("t.csv", "gene,a,,c,d\nx,1.5,2,3,4\n", "sample 2 has no id"),
        ("t.csv", "gene,a,b\nx,1.5,2,3,4,5\ny,1,2,3,4,5", "line 1: the header has 3 cells"),
        ("t.csv", "sample,gene,count\na,x,15\na,y,7\nb,x,3\nb,y,0", "long form"),
        ("t.csv", "gene,a,b\nx,1.5,<LOD\ny,2,<LOD\nz,7,4", 'line 2: "<LOD" under b'),
        ("t.csv", "Zeit,0,0.5,1,2\nx1,1.5,2,7,3\nx2,9,2,1,4", "--header"),
        ("t.zip", b"PK\x03\x04 and so on", "Unpack it"),
        ("t.bz2", bz2.compress(b"gene,a\nx,1"), "Unpack it"),
        ("t.csv", bytes(range(256)) * 9, "not a text file"),
        ("t.csv", gzip.compress(b"gene,a,b\n" + b"x,1.5,2\n" * 99)[:-9], "truncated"),
        ("t.xlsx", b"gene,a,b\n", "not a workbook"),
    ],
)
def test_refusals_name_the_cause(name, content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read(tmp_path / name, content)


@pytest.mark.parametrize(
    ("module", "limit", "name"),
    [
        (limits, "MOST_CELLS", "t.csv"),
        (delimited, "MOST_COLUMNS", "t.csv"),
        (limits, "MOST_TEXT", "t.csv"),
        (limits, "MOST_LINES", "t.csv"),
        (text_files, "LONGEST_LINE", "t.csv"),
        (workbook, "MOST_BYTES", "t.xlsx"),
    ],
)
def test_input_past_a_limit_is_refused(module, limit, name, tmp_path, monkeypatch):
    monkeypatch.setattr(module, limit, 10)
    rows = Expression(0, n=12, m=99).rows()
    with pytest.raises(InputError, match=r"limit|too large"):
        read(tmp_path / name, {"a": rows} if name == "t.xlsx" else rows)


@pytest.mark.parametrize("size", ["", '<dimension ref="A1:XFD1048576"/>'])
def test_a_value_far_away_is_refused_before_loading_but_not_an_empty_cell(size, tmp_path):
    data = Expression(0)

    def with_far_cell(content):
        path = save(tmp_path / "t.xlsx", {"a": data.rows()})
        cell = f'<sheetData><row><c r="XFD1048576" s="1">{content}</c></row></sheetData>'
        with zipfile.ZipFile(path, "a") as book:
            book.writestr("xl/worksheets/far.xml", f"<worksheet>{size}{cell}</worksheet>")
        return read_dataset([path])

    data.check(with_far_cell(""))
    with pytest.raises(InputError, match="too large"):
        with_far_cell("<v>1</v>")


def test_reading_reports_progress_and_can_be_cancelled(tmp_path):
    path = save(tmp_path / "t.csv", Expression(2, n=20, m=4000).rows())

    def cancel_halfway(_, done):
        if done and 0.3 < done < 0.8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_dataset([path], progress=cancel_halfway)


def test_one_workbook_can_hold_the_data_and_its_sheet(tmp_path):
    data, path = Expression(0), tmp_path / "t.xlsx"
    labels = [["sample", "class", "age"]]
    labels += [[*row, 40] for row in zip(data.samples, data.classes, strict=True)]
    for rows in (data.rows(), turned(data.rows(corner="sample"))):
        with pytest.raises(Ambiguous, match=r"--worksheet Values .* or --worksheet Fewer"):
            read(path, {"Values": rows, "Fewer": rows[:3]})
        data.check(read(path, {"Values": rows, "Fewer": rows[:3]}, worksheet="values"))
        dataset = read(path, {"Samples": labels, "Values": rows}, labels=path)
        data.check(dataset)
        assert list(read_sheet(path, dataset).columns["class"]) == data.classes


def test_files_of_the_same_samples_join_by_id(tmp_path):
    data = Expression(0)
    header, *rows = data.rows()
    first = save(tmp_path / "a.csv", [header, *rows[:7]])
    second = save(tmp_path / "b.csv", [[row[0], *row[:0:-1]] for row in [header, *rows[7:]]])
    data.check(read_dataset([first, second]))
    fewer = save(tmp_path / "c.csv", [row[:-1] for row in [header, *rows[7:]]])
    with pytest.raises(InputError, match=f"Only one of them has {data.samples[-1]}"):
        read_dataset([first, fewer])
    with pytest.raises(InputError, match="duplicate samples"):
        read_dataset([first, save(tmp_path / "copy.csv", first.read_bytes())])


def test_a_file_of_counts_for_each_sample_joins_and_takes_its_name(tmp_path):
    data = Expression(1, gaps=0)
    paths = [
        save(tmp_path / f"{s}.txt", as_text([*turned([data.genes, c]), ["__no_feature", 9]], "\t"))
        for s, c in zip(data.samples, data.cells(), strict=True)
    ]
    data.check(read_dataset(paths))


def test_a_sheet_may_name_a_sample_without_the_path_of_its_file(tmp_path):
    dataset = read(tmp_path / "t.csv", "Geneid,out/a1.sorted.bam,out/b2.bam\nx,5,70\ny,9,30")
    sheet = read_sheet(save(tmp_path / "s.csv", "sample,class\nb2.bam,q\na1,p"), dataset)
    assert sheet.columns["class"] == ("p", "q")


def test_a_table_of_axes_is_coordinates(tmp_path):
    dataset = read(tmp_path / "t.csv", "id,PC1,PC2\na,0.1,-2\nb,0.3,4\nc,1,1")
    assert dataset.coordinates
    np.testing.assert_array_equal(dataset.values, [[0.1, -2], [0.3, 4], [1, 1]])


@pytest.mark.parametrize("name", ["PC{}", "MDS{}6", "DIM_{}", "C#{}", "RS{}", "SNP_{}"])
@pytest.mark.parametrize("corner", ["gene", ""])
def test_the_names_of_samples_do_not_change_how_a_table_is_read(name, corner, tmp_path):
    data = Expression(0, n=6)
    data.samples, data.values = [name.format(k) for k in range(1, 7)], np.abs(data.values)
    dataset = read(tmp_path / "t.csv", data.rows(corner=corner))
    data.check(dataset)
    assert not dataset.coordinates


def test_headings_of_the_other_side_may_be_names(tmp_path):
    data = Expression(0, n=5)
    data.samples = ["Pat", "Lon", "Sam", "Ed", "Mat"]
    data.genes[0], data.genes[5], data.genes[-1] = "Maf", "Lat", "MAF"
    data.check(read(tmp_path / "t.csv", data.rows()))
    data.check(read(tmp_path / "t.csv", turned(data.rows(corner="sample"))))
    data.samples = list("AFCDB")
    data.check(read(tmp_path / "t.csv", annotated(data, after={"FDR": "0.{}"})))


def test_numeric_gene_ids_may_repeat(tmp_path):
    data = Expression(1, m=40)
    data.genes = [str(7919 * k % 1009) for k in [*range(1, 40), 2]]
    data.check(read(tmp_path / "t.csv", data.rows(corner="EG")))


@pytest.mark.parametrize(
    ("name", "head", "row"),
    [
        ("{}/quant.sf", "Name Length EffectiveLength TPM NumReads", "{} 900 80.5 1.5 {}"),
        ("{}/abundance.tsv", "target_id length eff_length est_counts tpm", "{} 900 80.5 {} 1.5"),
        ("{}.genes.results", "gene_id length expected_count TPM FPKM", "{} 900 {} 1.5 2.5"),
        ("{}_ReadsPerGene.out.tab", "N_unmapped 5 5 5\nN_noFeature 5 5 5", "{} {} 1 2"),
    ],
)
def test_a_quantifiers_file_is_one_sample(name, head, row, tmp_path):
    data = Expression(1, n=3, gaps=0)
    paths = [tmp_path / name.format(sample) for sample in data.samples]
    for path, cells in zip(paths, data.cells(), strict=True):
        path.parent.mkdir(exist_ok=True)
        save(path, "\n".join([head, *map(row.format, data.genes, cells)]).replace(" ", "\t"))
    data.check(read_dataset(paths))


@pytest.mark.parametrize("width", [2, 20])
@pytest.mark.parametrize(("separator", "cell"), [(";", "1.234"), ("\t", "1,234")])
def test_the_notation_is_told_by_the_first_number_that_has_a_mark(width, separator, cell, tmp_path):
    rows = [
        ["gene", *(f"s{k}" for k in range(width))],
        *([f"g{k}", *[0] * width] for k in range(3000)),
    ]
    text = as_text([*rows, ["h", *[cell] * width]], separator)
    assert read(tmp_path / "t.csv", text).values[0, -1] == 1.234


def test_the_same_genes_in_another_order_are_not_more_genes(tmp_path):
    data = Expression(0, n=6)
    header, *rows = data.rows()
    mixed = [header, *rows[3:], *rows[:3]]
    first = save(tmp_path / "a.csv", [row[:4] for row in data.rows()])
    data.check(read_dataset([first, save(tmp_path / "b.csv", [r[:1] + r[4:] for r in mixed])]))
    with pytest.raises(InputError, match="duplicate samples"):
        read_dataset([first, save(tmp_path / "c.csv", [row[:4] for row in mixed])])


def test_a_cell_may_be_very_long(tmp_path):
    data = Expression(0, m=3)
    data.check(
        read(tmp_path / "t.csv", annotated(data, {"exons": ";12345" * 30_000}, separator="\t"))
    )


def test_a_letter_that_cannot_be_read_is_allowed_in_no_name(tmp_path):
    rows = "gene,title,a,b\n" + "g,some text,1.5,2\n" * 20_000
    assert read(tmp_path / "t.csv", f"{rows}h,5 µg,1,2".encode("cp1252")).n_samples == 2
    with pytest.raises(InputError, match=r"cannot be read.*UTF-8"):
        read(tmp_path / "t.csv", f"{rows}Åre,text,1,2".encode("cp1252"))


def test_a_kind_that_a_format_cannot_give_is_refused(tmp_path):
    text = "@relation x\n@attribute rs1 numeric\n@attribute rs2 numeric\n@data\n0,1\n2,1\n"
    with pytest.raises(InputError, match="only as expression"):
        read(tmp_path / "t.arff", text, kind="genotypes")


def test_what_will_not_fit_in_memory_is_refused(tmp_path, monkeypatch):
    def with_free(size):
        monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=size))

    data = Expression(0, n=10, m=50)
    halves = [
        save(tmp_path / f"{k}.csv", [data.rows()[0], *data.gene_rows()[k::2]]) for k in (0, 1)
    ]
    with_free(3000)
    assert read_dataset(halves[:1]).values.nbytes == 2000
    for paths in (halves, [save(tmp_path / "t.csv", data.rows())]):
        with pytest.raises(InputError, match="memory"):
            read_dataset(paths)

    # The forecast refuses before the damage at the end is reached.
    monkeypatch.setattr(body, "_CHECK_EVERY", 1)
    with pytest.raises(InputError, match="memory"):
        read(tmp_path / "t.csv", "gene,a,b\n" + "g,1.5,2.25\n" * 200_000 + "h,1")
