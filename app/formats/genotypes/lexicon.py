"""Turn long runs of cells into numbers. Calls are spelt in few ways, so each is parsed once."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Bytes, Words
from algorithms.compiled import compiled
from algorithms.genotypes.dosages import NO_DOSAGE, ONE_ALLELE
from app.formats.genotypes.encoding import is_dosage
from app.formats.missing import NO_GENOTYPE

Numbers = NDArray[np.int32]

_SLOT_BITS = 17
_SPACE = ord(" ")
_FNV_START, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


class Lexicon:
    """`meaning` gives a word's number, or raises a ValueError that says what was expected."""

    def __init__(self, meaning: Callable[[str], int]) -> None:
        self._meaning = meaning
        self._hashes = np.zeros(1 << _SLOT_BITS, np.uint64)
        self._numbers = np.zeros(1 << _SLOT_BITS, np.int32)
        self._known = 0

    def read(self, text: str | bytes) -> Numbers:
        """The number of each word between white space."""
        data = text.encode() if isinstance(text, str) else text
        characters = np.frombuffer(data, np.uint8)
        out = np.empty(len(data) // 2 + 1, np.int32)
        start = count = 0
        while True:
            start, stop, count, slot = _look_up(
                characters, start, out, count, self._hashes, self._numbers
            )
            if start == stop:
                return out[:count]
            out[count] = self._learn(data[start:stop].decode(errors="replace"), slot)
            start, count = stop, count + 1

    def _learn(self, word: str, slot: int) -> int:
        try:
            self._numbers[slot] = number = self._meaning(word.strip('"'))
        except ValueError as error:
            self._hashes[slot] = 0
            raise ValueError(f'"{word[:40]}" is not {error}.') from None
        self._known += 1
        if 2 * self._known > len(self._hashes):  # The search needs empty slots to end at.
            self._hashes[:] = self._known = 0
        return number


def paired(one: int, other: int) -> int:
    """Two small numbers as one, which a view as int16 parts again."""
    return int(np.array([one, other], np.int16).view(np.int32)[0])


def dosage_steps(word: str) -> int:
    """The meaning of a count or a dosage."""
    if word.upper() in NO_GENOTYPE:
        return NO_DOSAGE
    try:
        value = float(word)
    except ValueError:
        value = np.inf
    if value != value or not is_dosage(value):
        raise ValueError("a count or dosage from 0 to 2")
    return round(min(max(value, 0), 2) * ONE_ALLELE)


@compiled
def _look_up(
    text: Bytes, at: int, out: Numbers, count: int, hashes: Words, numbers: Numbers
) -> tuple[int, int, int, int]:
    """Fill `out` up to a new word, and return its ends, the count so far, and its new slot."""
    size = len(text)
    while at < size:
        if text[np.uint64(at)] <= _SPACE:
            at += 1
            continue
        start, key = at, _FNV_START
        while at < size and text[np.uint64(at)] > _SPACE:
            key = (key ^ np.uint64(text[np.uint64(at)])) * _FNV_PRIME
            at += 1
        slot = key * _SCATTER >> np.uint64(64 - _SLOT_BITS)
        while hashes[slot] != key:
            if not hashes[slot]:
                hashes[slot] = key
                return start, at, count, np.int64(slot)  # type: ignore[return-value]
            slot = (slot + np.uint64(1)) & np.uint64(len(hashes) - 1)
        out[np.uint64(count)] = numbers[slot]
        count += 1
        at += 1
    return size, size, count, 0
