"""The quick way through a list of markers, for blocks that are as plain as programs write them."""

import numpy as np

from algorithms.arrays import Bytes, Ints
from algorithms.compiled import compiled
from app.formats.genotypes.coded import Coded
from app.formats.genotypes.lexicon import Lexicon

_TAB, _NEWLINE, _SPACE, _QUOTE, _ZERO, _NINE, _A, _Z, _LAST = b'\t\n "09az~'
_MOST_DIGITS = 15  # So many are exact in a float, as which any other position is read.


def plain_columns(block: str, width: int, position: int) -> tuple[list[bytes], Ints] | None:
    """Each column's cells with a space after each, and the numbers in column `position`.

    None if any line is not `width` unquoted ASCII cells, with a position in digits.
    """
    text = np.frombuffer(block.encode(), np.uint8)
    columns, sizes = np.empty((width, len(text)), np.uint8), np.zeros(width, np.int64)
    numbers = np.empty(len(text) // 2, np.int64)
    if not block.endswith("\n") or not (count := _split(text, position, columns, sizes, numbers)):
        return None
    cells = [column[:size].tobytes() for column, size in zip(columns, sizes, strict=True)]
    return cells, numbers[:count]


def coded(cells: bytes) -> Coded:
    names: list[str] = []

    def number(name: str) -> int:
        names.append(name)
        return len(names) - 1

    return Coded(names, Lexicon(number).read(cells).copy())


@compiled
def _split(text: Bytes, position: int, columns: Bytes, sizes: Ints, numbers: Ints) -> int:
    """The number of lines, or 0 if one is not plain. The text ends in a newline."""
    at = count = 0
    while at < len(text):
        if not (_ZERO <= text[at] <= _NINE or _A <= text[at] | _SPACE <= _Z):
            return 0  # It may be a remark, or a row of separators.
        for column in range(len(columns)):
            start, size, number, digits = at, sizes[column], 0, True
            while True:
                character = text[np.uint64(at)]
                if character <= _SPACE or character > _LAST or character == _QUOTE:
                    break
                columns[column, np.uint64(size)] = character
                number = 10 * number + character - _ZERO
                digits &= _ZERO <= character <= _NINE
                at, size = at + 1, size + 1
            if at == start:
                return 0
            if column == position:
                if not digits or at - start > _MOST_DIGITS:
                    return 0
                numbers[count] = number
            columns[column, size], sizes[column] = _SPACE, size + 1
            while text[np.uint64(at)] == _SPACE or text[np.uint64(at)] == _TAB:
                at += 1
        if text[at] != _NEWLINE:
            return 0
        at, count = at + 1, count + 1
    return count
