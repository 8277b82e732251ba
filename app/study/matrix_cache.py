"""A bounded folder of symmetric matrices. Whatever goes wrong with it costs only a recompute.

An entry is a row of records: the matrix's row stride, and then its lower triangle in bands of
rows. Each record ends in a hash of itself, its place and the entry's key, so nothing need be
synced or locked: a record that is cut short, changed or from another entry is found out.
"""

import math
import os
import re
import shutil
import tempfile
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from threading import Thread
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_128

from algorithms.arrays import Floats
from algorithms.errors import InputError
from algorithms.work import Progress, map_blocks, spans
from app.formats.replacing import remove_dead_drafts

BOUND_VARIABLE, USUAL_GB = "STRATISCOPE_CACHE_GB", 4
LEFT_FREE = 2 * 10**9
WRITER = "cache-writer"

_BAND, _HASH_BYTES, _NUMBER_BYTES = 64, 16, 8
_OWN_NAME = re.compile(r"[0-9a-f]{32}\.matrix|\.matrix\.\w+\.\d+\.part")


def chosen_bound() -> int:
    """In bytes."""
    text = os.environ.get(BOUND_VARIABLE) or str(USUAL_GB)
    with suppress(ValueError):
        if 0 <= (bound := float(text) * 1e9) < math.inf:
            return int(bound)
    raise InputError(
        f"{BOUND_VARIABLE} is {text!r}. Set it to a number of gigabytes, or to 0 for no cache."
    )


def entry_bytes(size: int) -> int:
    return _offsets(size)[-1]


class MatrixCache:
    """A key is 32 hexadecimal digits, and must stand for all that its matrix depends on."""

    def __init__(self, folder: Path, bound: int) -> None:
        self._folder, self._bound = folder, bound

    def load(self, key: str, size: int, progress: Progress, stage: str) -> Floats | None:
        path, matrix = self._path(key), None
        with suppress(OSError):
            if path.is_file():
                matrix = _read(path, key, size, progress, stage)
                os.utime(path)  # Marks it as used.
                self._make_room(0)
        return matrix

    def store(self, key: str, matrix: Floats) -> None:
        """Returns at once, so `matrix` must not change. The program's exit waits for the write."""
        Thread(target=self._store, args=(key, matrix), name=WRITER, daemon=False).start()

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.matrix"

    def _store(self, key: str, matrix: Floats) -> None:
        with suppress(OSError):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            if not self._make_room(entry_bytes(len(matrix))):
                return
            # Only its maker can read such a file.
            handle, draft = tempfile.mkstemp(f".{os.getpid()}.part", ".matrix.", self._folder)
            try:
                with os.fdopen(handle, "wb") as file:
                    _write(file, key, matrix)
                Path(draft).replace(self._path(key))
            finally:
                Path(draft).unlink(missing_ok=True)
            self._make_room(0)  # Another process may have written meanwhile.

    def _make_room(self, needed: int) -> bool:
        """Delete the entries that were used longest ago, unless that cannot make enough room."""
        remove_dead_drafts(self._folder / "matrix")
        own = []
        for path in self._folder.iterdir():
            with suppress(OSError):
                if _OWN_NAME.fullmatch(path.name) and path.is_file():
                    status = path.stat()
                    own.append((status.st_mtime_ns, status.st_size, path))
        held = sum(size for _, size, _ in own)
        room = self._bound
        if needed:
            room = min(room, held + shutil.disk_usage(self._folder).free - LEFT_FREE)
        if needed > room:
            return False
        for _, size, path in sorted(own):
            if held + needed > room:
                path.unlink(missing_ok=True)
                held -= size
        return True


def _offsets(size: int) -> list[int]:
    """Where each band starts, and where the last one ends."""
    counts = [1] + [(rows.stop - rows.start) * rows.stop for rows in spans(size, _BAND)]
    return list(accumulate(_NUMBER_BYTES * count + _HASH_BYTES for count in counts))


def _seal(key: str, offset: int, values: NDArray[np.generic]) -> bytes:
    hasher = xxh3_128(f"{key} {offset}".encode())
    hasher.update(values.data)
    return hasher.digest()


def _write(file: BinaryIO, key: str, matrix: Floats) -> None:
    def put(values: NDArray[np.generic]) -> None:
        file.writelines([values.data, _seal(key, file.tell(), values)])

    put(np.array([matrix.strides[0] // matrix.itemsize], np.int64))
    space = np.empty(_BAND * len(matrix))
    for rows in spans(len(matrix), _BAND):
        lower = matrix[rows, : rows.stop]
        band = space[: lower.size]
        band.reshape(lower.shape)[:] = lower
        put(band)


def _read(path: Path, key: str, size: int, progress: Progress, stage: str) -> Floats:
    def fill(values: NDArray[np.generic], offset: int) -> None:
        with path.open("rb") as file:
            file.seek(offset)
            file.readinto(values.data)
            if file.read(_HASH_BYTES) != _seal(key, offset, values):
                raise OSError(f"{path} is damaged")

    # NumPy's sums round by the layout, so the rows must lie as far apart as they did.
    stride = np.empty(1, np.int64)
    fill(stride, 0)
    matrix, offsets = np.zeros((size, stride[0]))[:, :size], _offsets(size)

    def read_band(rows: slice) -> None:
        band = np.empty((rows.stop - rows.start, rows.stop))
        fill(band.reshape(-1), offsets[rows.start // _BAND])
        matrix[rows, : rows.stop] = band
        matrix[: rows.start, rows] = band[:, : rows.start].T

    map_blocks(read_band, spans(size, _BAND), progress, stage)
    return matrix
