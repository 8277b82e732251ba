"""Ancestry weights in columns: an ADMIXTURE Q file, or a sheet with a column for each class."""

from collections.abc import Mapping, Sequence
from itertools import combinations, islice
from pathlib import Path

import numpy as np

from algorithms.arrays import Floats
from algorithms.errors import InputError
from app.formats.dataset import Column
from app.formats.mixture import format_label, normalised
from app.formats.text import read_text
from app.formats.wording import some_of

ANCESTRY = "ancestry"

_SLACK = 0.05  # Rounded fractions do not sum to exactly 1.
_MOST_ROWS = 0.8  # With this share of fitting rows, the rest are mistakes.
_MOST_COLUMNS = 60


def read_q_file(path: Path, n_samples: int) -> Column:
    """A Q file has no ids: its rows follow the data's order. Its classes become K1, K2, ..."""
    lines = [
        (n, line.split()) for n, line in enumerate(read_text(path).split("\n"), 1) if line.strip()
    ]
    if len(lines) != n_samples:
        raise InputError(
            f"{path.name} has {len(lines):,} rows, but the data has {n_samples:,} samples. "
            "A Q file has no ids, so it fits only the set that ADMIXTURE ran on."
        )
    names = [f"K{number}" for number in range(1, len(lines[0][1]) + 1)]
    labels = []
    for number, cells in lines:
        label = _label(names, cells) if len(cells) == len(names) else None
        if not label:
            raise InputError(
                f"{path.name}, line {number}: expected {len(names)} fractions that sum to 1."
            )
        labels.append(label)
    return tuple(labels)


def is_numeric(column: Column) -> bool:
    return any(column) and all(_number(cell) is not None for cell in set(column))


def ancestry_column(
    columns: Mapping[str, Column], sample_ids: Column
) -> tuple[Column, list[str]] | None:
    """Mixtures, with notes, from the adjacent columns of numbers that best sum to 1 or 100.

    Others, such as age or sex, may stand beside them.
    """
    numeric = [
        name for name, column in islice(columns.items(), _MOST_COLUMNS) if is_numeric(column)
    ]
    table = np.array([[_number(cell) for cell in columns[name]] for name in numeric], float)
    misfits = {
        (start, stop): _misfit(table[start:stop].sum(axis=0))
        for start, stop in sorted(
            combinations(range(len(numeric) + 1), 2), key=lambda s: s[0] - s[1]
        )
        if stop - start > 1
    }
    fitting = {
        run: round(np.minimum(misfit, _SLACK).mean(), 9)
        for run, misfit in misfits.items()
        if len(misfit) and np.mean(misfit <= _SLACK) >= _MOST_ROWS
    }
    if not fitting:
        return None
    run = slice(*min(fitting, key=fitting.__getitem__))
    names = numeric[run]
    if len(names) < len(columns) and np.isin(table[run], (0, 1)).all():
        return None  # Flags, such as male and female.
    labels = [_label(names, cells) for cells in zip(*(columns[n] for n in names), strict=True)]
    notes = [f'{some_of(names)} sum to a whole, and make the column "{ANCESTRY}".']
    if odd := [sample for sample, label in zip(sample_ids, labels, strict=True) if label is None]:
        notes.append(f"The ancestry of {some_of(odd)} does not sum to 1 or 100, so it is unknown.")
    return tuple(label or "" for label in labels), notes


def _misfit(totals: Floats) -> Floats:
    """How far each row that holds anything is from a whole, as a share of it."""
    filled = totals[totals != 0]
    return np.asarray(np.minimum(np.abs(filled - 1), np.abs(filled / 100 - 1)))


def _number(cell: str) -> float | None:
    try:
        return float(cell.removesuffix("%").replace(",", ".") or 0)
    except ValueError:
        return None


def _label(names: Sequence[str], cells: Sequence[str]) -> str | None:
    """Empty for a row of nothing, and None for one that holds no fractions."""
    weights = [value for value in map(_number, cells) if value is not None and value >= 0]
    total = sum(weights)
    if len(weights) < len(cells) or not (_misfit(np.array([total])) <= _SLACK).all():
        return None
    return format_label(normalised(dict(zip(names, weights, strict=True))))
