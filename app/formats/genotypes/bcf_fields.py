"""How a BCF stores each record's FORMAT fields.

htslib ends the process when it is asked for numbers from a field of another type, and cyvcf2 does
not show the types. So they are read beside it, which also gives the usual calls far faster.
"""

import struct
from collections.abc import Iterator
from functools import cache
from typing import BinaryIO, NamedTuple

import numpy as np

from algorithms.arrays import Bytes
from algorithms.genotypes.packed import FIRST_HOMOZYGOTE, HETEROZYGOTE, MISSING, SECOND_HOMOZYGOTE

INTEGERS, FLOAT = (1, 2, 3), 5

_BYTES = {0: 0, 1: 1, 2: 2, 3: 4, 4: 8, 5: 4, 7: 1}
_LONG = 15  # In place of a count of values: the count follows.
_N_FIELDS = 23  # Its place in the part of a record that the samples share.
_UNUSUAL = 4


class Field(NamedTuple):
    """Each sample has `each` values of the type `kind` in `data`."""

    kind: int
    each: int
    data: memoryview


def format_fields(stream: BinaryIO, n_samples: int) -> Iterator[list[Field]]:
    """Ask for a record only once htslib has taken it, and so has checked its lengths."""
    stream.read(struct.unpack("<5xI", stream.read(9))[0])
    while True:
        shared, own = map(stream.read, struct.unpack("<II", stream.read(8)))
        fields, at = [], 0
        for _ in range(shared[_N_FIELDS]):
            _key, at = _integer(own, at)
            each, kind = divmod(own[at], 16)
            each, start = _integer(own, at + 1) if each == _LONG else (each, at + 1)
            at = start + n_samples * each * _BYTES[kind]
            fields.append(Field(kind if each else 0, each, memoryview(own)[start:at]))
        yield fields


def usual_codes(calls: Field) -> Bytes | None:
    """The two-bit codes of a GT field, if it has only alleles 0 and 1, and two at most a call."""
    if (calls.kind, calls.each) != (INTEGERS[0], 2):
        return None
    codes = _code_of_pair().take(np.frombuffer(calls.data, "<u2"))
    return codes if codes.max() < _UNUSUAL else None


@cache
def _code_of_pair() -> Bytes:
    """An allele is stored as twice one more than its number, plus one if phased."""
    codes = np.full((256, 256), _UNUSUAL, np.uint8)  # By the second allele, and then the first.
    none, ref, alt, haploid = slice(0, 2), slice(2, 4), slice(4, 6), 0x81
    codes[:6, :6] = codes[haploid, none] = MISSING
    codes[ref, ref] = codes[haploid, ref] = FIRST_HOMOZYGOTE
    codes[alt, alt] = codes[haploid, alt] = SECOND_HOMOZYGOTE
    codes[ref, alt] = codes[alt, ref] = HETEROZYGOTE
    return codes.ravel()


def _integer(data: bytes, at: int) -> tuple[int, int]:
    """A number after the byte of its type, and where it ends."""
    stop = at + 1 + _BYTES[data[at] % 16]
    return int.from_bytes(data[at + 1 : stop], "little"), stop
