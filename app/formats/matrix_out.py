"""A data set as CSV, with a row for each sample."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats
from algorithms.genotypes.dosages import NO_DOSAGE, ONE_ALLELE, Dosages
from algorithms.genotypes.packed import MISSING, PackedGenotypes
from algorithms.work import Progress, spans
from app.formats.csv_out import csv_line
from app.formats.dataset import Column, Dataset, ExpressionDataset, GenotypeDataset

_STAGE = "Writing the matrix"
_BAND_BYTES = 64_000_000
_BYTES_AT_ONCE = 500_000
_CELLS_AT_ONCE = 10_000  # More would hold the GIL for too long.

# For each two-bit code; and then again, for markers that count the first allele.
_DIGITS = bytes.maketrans(bytes(range(8)), b"0.122.10")
_GAPS = bytes([MISSING, 4 + MISSING])


def matrix_lines(dataset: Dataset, labels: Column, progress: Progress) -> Iterator[str]:
    names = ["sample", "label", *dataset.feature_ids]
    yield ",".join(csv_line(names[block]) for block in spans(len(names), _CELLS_AT_ONCE))
    for sample, cells in enumerate(_rows(dataset, progress)):
        progress(_STAGE, sample / dataset.n_samples)
        yield csv_line([dataset.sample_ids[sample], labels[sample]]) + cells


def _rows(dataset: Dataset, progress: Progress) -> Iterator[str]:
    """Each sample's cells, with a comma before each."""
    if isinstance(dataset, ExpressionDataset):
        return _value_rows(dataset.values)
    assert isinstance(dataset, GenotypeDataset)
    if isinstance(genotypes := dataset.checked_genotypes(), Dosages):
        return _dosage_rows(genotypes, progress)
    return islice(_count_rows(genotypes, progress), genotypes.n_samples)


def _columns(calls: NDArray[Any], progress: Progress) -> Iterator[NDArray[Any]]:
    """Each column in turn. They are copied in wide bands, so a file on disk takes few passes."""
    n_rows, n_columns = calls.shape
    for band in spans(n_columns, max(1, _BAND_BYTES // (n_rows * calls.itemsize))):
        turned = np.empty((band.stop - band.start, n_rows), calls.dtype)
        for span in spans(n_rows, max(64, _BYTES_AT_ONCE // turned[:, 0].nbytes)):
            progress(_STAGE, band.start / n_columns)
            turned[:, span] = calls[span, band].copy().T
        yield from turned


def _dosage_rows(dosages: Dosages, progress: Progress) -> Iterator[str]:
    cells = np.zeros(NO_DOSAGE + 1, "S16")
    for span in spans(NO_DOSAGE, _CELLS_AT_ONCE):
        cells[span] = [f",{step / ONE_ALLELE:.10g}" for step in range(span.start, span.stop)]
    cells[NO_DOSAGE] = ","
    for steps in _columns(dosages.steps, progress):
        yield cells[steps].tobytes().translate(None, b"\0").decode()


def _count_rows(genotypes: PackedGenotypes, progress: Progress) -> Iterator[str]:
    """With rows for the padding of the last byte too."""
    cells = np.full((genotypes.n_markers, 2), ord(","), np.uint8)
    mirror = genotypes.counts_first * np.uint8(4)
    for four in _columns(genotypes.rows, progress):
        for shift in range(0, 8, 2):
            cells[:, 1] = four >> shift & 3 | mirror
            yield cells.tobytes().translate(_DIGITS, _GAPS).decode()


def _value_rows(table: Floats) -> Iterator[str]:
    for values in table:
        blocks = (values[block].tolist() for block in spans(len(values), _CELLS_AT_ONCE))
        text = "".join("," + ",".join(map(repr, block)) for block in blocks)
        yield f"{text},".replace("nan", "").replace(".0,", ",")[:-1]
