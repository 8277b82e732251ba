"""Ancestry weights in columns: an ADMIXTURE Q file, or a sheet with a column for each class."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from algorithms.errors import InputError
from app.formats.dataset import Column
from app.formats.mixture import format_label, normalised
from app.formats.text import read_text

ANCESTRY = "ancestry"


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


def ancestry_column(columns: Mapping[str, Column]) -> Column | None:
    """One column of mixtures, if the sheet's columns of numbers sum to 1 or 100 in every row."""
    numeric = {
        name: column
        for name, column in columns.items()
        if any(column) and all(_number(cell) is not None for cell in set(column))
    }
    if len(numeric) < 2:
        return None
    labels = []
    for cells in zip(*numeric.values(), strict=True):
        if (label := _label(list(numeric), cells)) is None:
            return None
        labels.append(label)
    return tuple(labels) if any(labels) else None


def _number(cell: str) -> float | None:
    try:
        return float(cell.removesuffix("%").replace(",", ".") or 0)
    except ValueError:
        return None


def _label(names: Sequence[str], cells: Sequence[str]) -> str | None:
    """Empty for a row of nothing, and None for one that holds no fractions."""
    weights = [value for value in map(_number, cells) if value is not None and value >= 0]
    total = sum(weights)
    if len(weights) < len(cells) or not (total == 0 or 0.95 <= total <= 1.05 or 95 <= total <= 105):
        return None
    return format_label(normalised(dict(zip(names, weights, strict=True))))
