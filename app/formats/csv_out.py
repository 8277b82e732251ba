"""CSV files that appear whole or not at all."""

import csv
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from algorithms.errors import InputError
from app.formats.text import guard


def csv_line(cells: Iterable[str | float]) -> str:
    """One row, without its line ending. NaN is written as an empty cell."""
    line = io.StringIO()
    csv.writer(line).writerow(
        guard(cell) if isinstance(cell, str) else "" if cell != cell else f"{cell:.8g}"
        for cell in cells
    )
    return line.getvalue().removesuffix("\r\n")


def check_destination(path: Path, inputs: Sequence[Path]) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path.name}: the folder {path.parent} does not exist.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(
            f"{path.name} is an input, and inputs are never changed. Use another name."
        )


def write_lines(path: Path, lines: Iterable[str], inputs: Sequence[Path]) -> None:
    """Write `lines` to `path`, unless it is one of `inputs`."""
    check_destination(path, inputs)
    try:
        with _replacing(path) as file:
            file.writelines(f"{line}\n" for line in lines)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    if path.exists() and not path.is_file():
        # A pipe or a device, such as /dev/stdout, must be written to and not replaced.
        with path.open("w", encoding="utf-8", newline="") as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
