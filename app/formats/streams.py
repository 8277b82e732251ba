"""Files that may be compressed, read as a stream with progress."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from isal import igzip, igzip_lib

from algorithms.errors import InputError
from algorithms.work import Progress, silent

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PACKED_SUFFIXES = (".gz", ".bgz", ".zst")


_GZIP_MAGIC, _ZSTD_MAGIC = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_ARCHIVES = (b"PK\x03\x04", b"\xfd7zXZ", b"7z\xbc\xaf", *(b"BZh%d1AY" % n for n in range(1, 10)))
_CORRUPT: tuple[Any, ...] = (igzip.BadGzipFile, igzip_lib.IsalError, zstd.ZstdError)
_BUFFER = 1 << 18


class _Reporting(io.FileIO):
    """Reports how far into the file the reads are, which also gives a point to cancel at."""

    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(path)
        self._progress, self._stage = progress, f"Reading {path.name}"
        self._size = max(path.stat().st_size, 1)

    def readinto(self, buffer: Any, /) -> int | None:
        self._progress(self._stage, min(self.tell() / self._size, 1))
        return super().readinto(buffer)


@contextmanager
def open_stream(path: Path, progress: Progress = silent) -> Iterator[BinaryIO]:
    """The file's bytes, unpacked if it is gzip or zstd, whatever its name."""
    with io.BufferedReader(_Reporting(path, progress), _BUFFER) as file:
        start = file.peek()
        if start.startswith(_ARCHIVES):
            raise InputError(
                f"{path.name} is a zip, bzip2, xz or 7z archive. Unpack it first, or if it is a "
                "workbook, end its name in .xlsx."
            )
        if not start.startswith((_GZIP_MAGIC, _ZSTD_MAGIC)):
            yield file
            return
        try:
            with (igzip.open if start.startswith(_GZIP_MAGIC) else zstd.open)(file) as inflated:
                yield cast(BinaryIO, inflated)
        except EOFError:
            raise InputError(
                f"{path.name} is truncated: its data ends early. Copy or download it again."
            ) from None
        except _CORRUPT:
            raise InputError(
                f"{path.name} is damaged: it cannot be unpacked. Copy or download it again."
            ) from None


def plain_name(path: Path) -> str:
    """The file's name without the suffix of its compression."""
    return path.stem if path.suffix.lower() in PACKED_SUFFIXES else path.name


def suffix_of(path: Path) -> str:
    return Path(plain_name(path)).suffix.lower()


def stem_of(path: Path) -> str:
    return Path(plain_name(path)).stem
