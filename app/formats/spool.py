"""Bytes that may outgrow the memory: past a size, they go to a temporary file that is mapped."""

import mmap
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Bytes
from algorithms.errors import InputError
from app.formats.gauge import Gauge
from app.formats.memory import free_memory, gigabytes
from app.home import cache_home

MOST_IN_MEMORY = 256_000_000

_SPARE_DISK = 500_000_000  # Left for autosaves, results and other programs.
_CHECK_EVERY = 16_000_000
_ADVICE = "Free some space, or set STRATISCOPE_HOME to a folder on a larger disk."


class Spool:
    """`add` arrays in order, then `take` all of their bytes. `file` is the name for messages.

    The temporary file has no name and is the user's alone, so it leaves nothing behind even if the
    process is killed. It lies in the cache folder, since the system's temporary folder may itself
    be in memory. It is written and not mapped at first: on a full disk, a map kills the process.
    """

    def __init__(self, file: str, gauge: Gauge) -> None:
        self._file, self._gauge = file, gauge
        self._held = bytearray()
        self._disk: IO[bytes] | None = None
        self._size = self._next_check = 0
        self._most = _most_in_memory()

    def add(self, array: NDArray[Any]) -> None:
        data = np.ascontiguousarray(array).data
        self._size += data.nbytes
        if self._size <= self._most:
            self._held += data
            return
        with _explained(self._file):
            if self._size >= self._next_check:
                self._next_check = self._size + _CHECK_EVERY
                written = self._disk.tell() if self._disk else 0
                _check_disk(self._file, self._gauge.forecast(self._size) - written)
            self._disk = self._disk or self._moved_to_disk()
            self._disk.write(data)

    def take(self) -> Bytes:
        """The space is given back when the last view of the array is gone."""
        if not self._disk:
            return np.frombuffer(self._held, np.uint8)
        with _explained(self._file), self._disk as disk:
            disk.flush()
            return np.frombuffer(mmap.mmap(disk.fileno(), 0, access=mmap.ACCESS_READ), np.uint8)

    def _moved_to_disk(self) -> IO[bytes]:
        disk = tempfile.TemporaryFile(dir=cache_home())  # noqa: SIM115
        weakref.finalize(self, _discard, disk)  # After a cancel or an error.
        disk.write(self._held)
        self._held = bytearray()
        return disk


def check_room(file: str, size: float) -> None:
    """Refuse at once where the size that a spool will have is known."""
    if size > _most_in_memory():
        with _explained(file):
            _check_disk(file, size)


def _most_in_memory() -> int:
    return min(MOST_IN_MEMORY, free_memory() // 8)


def _check_disk(file: str, needed: float) -> None:
    cache_home().mkdir(0o700, parents=True, exist_ok=True)
    if needed + _SPARE_DISK > (free := shutil.disk_usage(cache_home()).free):
        raise InputError(
            f"{file} is large, so its calls are kept on the disk. They need at least "
            f"{gigabytes(needed + _SPARE_DISK)} more at {cache_home()}, and "
            f"{gigabytes(free)} is free. {_ADVICE}"
        )


@contextmanager
def _explained(file: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{file} is large, so its calls are kept on the disk. That failed at "
            f"{cache_home()}: {error.strerror}. {_ADVICE}"
        ) from error


def _discard(disk: IO[bytes]) -> None:
    with suppress(OSError):  # On a full disk, closing fails to write what no one needs now.
        disk.close()
