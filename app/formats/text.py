"""A file's text, whole or in blocks of lines."""

import io
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import charset_normalizer

from algorithms.errors import InputError
from algorithms.work import Progress, silent
from app.formats.streams import open_stream

MOST_SHEET_BYTES = 50_000_000
LONGEST_LINE = 200_000_000
UNREADABLE = "\ufffd"

# In order of preference: nearly any UTF-8 also fits Windows-1252, as other letters.
# The library's own ranking sometimes takes those.
_CODECS = {"ascii": "utf_8_sig", "utf_8": "utf_8_sig", "utf_16": "utf_16", "cp1252": "cp1252"}
_BYTES_TO_JUDGE = 1 << 18


@contextmanager
def open_text(
    path: Path, progress: Progress = silent, judged: int = _BYTES_TO_JUDGE
) -> Iterator[TextIO]:
    """The file's text, with every line ending as a newline.

    The first `judged` bytes tell the encoding. One odd letter in a description, further down, is
    no reason to refuse a file: it becomes `UNREADABLE`, which `read_dataset` allows in no name.
    """
    encoding = _encoding(path, judged)
    with (
        open_stream(path, progress) as stream,
        io.TextIOWrapper(stream, encoding, "replace") as text,
    ):
        try:
            yield text
        except UnicodeError:  # UTF-16 without its byte order mark.
            raise _not_text(path) from None


def read_text(path: Path, most: int = MOST_SHEET_BYTES) -> str:
    """Up to `most` characters. All of them have a say in the encoding."""
    with open_text(path, judged=most) as file:
        text = file.read(most + 1)
    if len(text) > most:
        raise InputError(f"{path.name} is too large: the limit is {most // 10**6} MB.")
    return text


def text_blocks(path: Path, progress: Progress, size: int) -> Generator[str, None, None]:
    """Blocks of `size` characters and the rest of their last line. So 0 gives single lines."""
    with open_text(path, progress) as text:
        while block := text.read(size) + text.readline(LONGEST_LINE):
            if len(block) == size + LONGEST_LINE:
                raise InputError(
                    f"{path.name} has a line past the limit of {LONGEST_LINE:,} characters."
                )
            yield block


def _encoding(path: Path, judged: int) -> str:
    """The codec that fits the start of the file."""
    with open_stream(path) as stream:
        start = stream.read(judged)
    if len(start) == judged:
        start = start.rstrip(bytes(range(128, 256)))  # The cut may have halved a character.
    matches = charset_normalizer.from_bytes(start, cp_isolation=[*_CODECS], threshold=0.9)
    fitting = {name for match in matches for name in match.could_be_from_charset}
    for name, codec in _CODECS.items():
        if name in fitting:
            return codec
    raise _not_text(path)


def _not_text(path: Path) -> InputError:
    return InputError(f"{path.name} is not a text file, or is damaged. Save it as text in UTF-8.")
