"""Files that appear whole or not at all, and never in place of an input."""

import errno
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path
from typing import BinaryIO

import psutil

from algorithms.errors import InputError

STUDY_SUFFIX = ".stratiscope"
# Each write drops the GIL for an instant, which starts the window's wait for it over again.
_BUFFER_BYTES = 2**20


class CannotWrite(InputError):
    """It is the destination that is at fault, and not what was to be written."""


def is_study(path: Path) -> bool:
    return path.suffix.lower() == STUDY_SUFFIX


def check_destination(path: Path, inputs: Sequence[Path], *, for_study: bool = False) -> None:
    if path.is_dir():
        raise CannotWrite(f"{path} is a folder. Give the name of a file to write.")
    if not path.parent.is_dir():
        raise CannotWrite(f"Cannot write {path.name}: the folder {path.parent} does not exist.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise CannotWrite(
            f"{path.name} is an input, and inputs are never changed. Use another name."
        )
    if for_study and not is_study(path):
        raise CannotWrite(f"The name of a study must end in {STUDY_SUFFIX}, unlike {path.name}.")
    if not for_study and is_study(path.resolve()):
        raise CannotWrite(f"Only a study may be named like {path.name}. Use another name.")


@contextmanager
def replacing(path: Path, inputs: Sequence[Path], *, for_study: bool = False) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` once it is safely on the disk."""
    check_destination(path, inputs, for_study=for_study)
    try:
        # A pipe or a device, such as /dev/stdout, must be written to and not replaced.
        is_stream = path.exists() and not path.is_file()
        with path.open("wb") if is_stream else _draft_of(path.resolve()) as file:
            yield file
    except OSError as error:
        whole = " The file that was there is unchanged." * path.is_file()
        raise CannotWrite(f"Cannot write {path}: {error.strerror}.{whole}") from error


def remove_dead_drafts(target: Path) -> None:
    """Those that a killed process left."""
    for draft in target.parent.glob(f".{escape(target.name)}.*.part"):
        owner = draft.suffixes[-2][1:]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _draft_of(target: Path) -> Iterator[BinaryIO]:
    if target.exists() and not os.access(target, os.W_OK):  # Renaming would not ask.
        raise PermissionError(errno.EACCES, "The file is read-only")
    remove_dead_drafts(target)
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with draft.open("wb", _BUFFER_BYTES) as file:
            with suppress(OSError):  # There is no old file, or the disk has no permissions.
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
