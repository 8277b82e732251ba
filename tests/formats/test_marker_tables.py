"""Plain blocks of a marker list take a compiled path, which must agree with the general one."""

import numpy as np
import pytest

from algorithms.errors import InputError
from app.formats.genotypes import marker_tables
from app.formats.genotypes.coded import Coded
from app.formats.readers import read_dataset
from tests.support import simulate, write_bed

ALLELES = ["A", "c", "C", "T", "0", "98", "104", "ACGTTTGACCA", "<DEL>", "."]
ODD_LINES = [
    "1 rs 0 1e+05 A C",
    "1 rs 0 -7 A C",
    "1 rs 0 123456789012345678901 A C",
    '1 "r s" 0 5 A "C"',
    "1 ré 0 5 A C",
    " 1 rs 0 5 A C",
    "1 . 0 5 A C  ",
    "\n1 rs 0 5 A C",
    "# a b 5 c d\n1 rs 0 5 A C",
]


@pytest.fixture
def bed_with(tmp_path, monkeypatch):
    """A bed whose bim has the given line as its 200th, and is read in many blocks."""
    monkeypatch.setattr(marker_tables, "BLOCK", 600)
    bed, rng = write_bed(tmp_path, simulate((7, 7), markers=300)[0]), np.random.default_rng(0)
    lines = [
        f"{['1', 'chr2', 'X'][at // 110]}\trs{at}\t0.5\t{1000 * at}\t{first}  {second}"
        for at, (first, second) in enumerate(rng.choice(ALLELES, (300, 2)))
    ]

    def write(line):
        text = "\n".join([*lines[:199], line, *lines[200:], ""])
        bed.with_suffix(".bim").write_text(text, "utf-8")
        return bed

    return write


def markers_of(bed):
    dataset = read_dataset([bed])
    markers, alleles = dataset.markers, np.array(dataset.markers.allele_names)
    columns = markers.chromosomes, markers.positions, dataset.genotypes.counts_first
    columns += alleles[markers.counted], alleles[markers.other]
    return dataset.feature_ids, markers.chromosome_names, *(column.tolist() for column in columns)


@pytest.mark.parametrize("line", ODD_LINES)
def test_both_paths_read_the_same_markers(bed_with, monkeypatch, line):
    bed = bed_with(line)
    blocks = marker_tables.read_markers(bed.with_suffix(".bim"), marker_tables.BIM, lambda *_: None)
    assert sum(isinstance(block.first, Coded) for block in blocks) >= len(blocks) - 2 > 5
    quick = markers_of(bed)
    monkeypatch.setattr(marker_tables, "_plain_block", lambda *_: None)
    assert quick == markers_of(bed)


@pytest.mark.parametrize("line", ["1 rs 0 5 A", "1 rs 0 5 A C G", "1 rs 0 five A C"])
def test_a_bad_line_after_plain_blocks_is_named(bed_with, line):
    with pytest.raises(InputError, match="line 200: expected"):
        read_dataset([bed_with(line)])
