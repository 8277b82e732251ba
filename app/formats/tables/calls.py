"""Cells that hold a genotype's alleles, such as AG, A/G, R or 120/124."""

import re
from collections.abc import Iterable

import numpy as np

from app.formats.genotypes.encoding import IUPAC, UNCALLED, allele_order
from app.formats.missing import NO_VALUE
from app.formats.tables.body import Block
from app.formats.tables.cells import CALL
from app.formats.tables.numbers import BadCell

NO_CALL = NO_VALUE | {"0", "-9"}
DASH = "-"  # A deletion, or an allele that was not called.
FEWEST_HOMOZYGOTES = 0.15

_LETTERS = IUPAC | {"H": "AB"}  # With the heterozygote of a cross.
_NO_ALLELE = {"N", "-", "?", ".", "00", "000"}
_MOST_SPELLINGS = 30_000
_FEWEST_CALLS = 12


class Calls(dict[str, int]):
    """Numbers each spelling of a call as it turns up, so that a cell takes a byte or two.

    `digits` is the length of an allele in calls that are run together, such as 120124.
    """

    def __init__(self, digits: int = 0) -> None:
        super().__init__()
        self._digits = digits

    def __missing__(self, cell: str) -> int:
        text = cell.strip()
        is_run = text.isdecimal() and len(text) <= 2 * self._digits
        if not (text in NO_CALL or is_run or CALL.fullmatch(text)):
            raise KeyError(cell)
        self[cell] = len(self)
        return self[cell]

    def convert(self, cells: list[str]) -> Block:
        try:
            codes = np.fromiter(map(self.__getitem__, cells), np.int32, len(cells))
        except KeyError as error:
            raise BadCell(cells.index(error.args[0]), "a call such as AG or A/G") from None
        if len(self) > _MOST_SPELLINGS:
            raise BadCell(int(codes.argmax()), f"among the first {_MOST_SPELLINGS:,} kinds of call")
        return codes.astype(np.uint8 if len(self) <= 256 else np.uint16)

    def alleles(self) -> tuple[list[str], Block]:
        """The alleles' names, and for each spelling the numbers of its two, (spellings, 2)."""
        pairs = [self._pair(cell.strip()) for cell in self]
        found = {allele for pair in pairs for allele in pair} - _NO_ALLELE
        if "H" in self and found <= set("ABCD"):
            found -= {"C", "D"}  # In a cross, these say only "not A" and "not B".
        # Zero is an allele in 0/1. Beside letters, fragment sizes or 1/2, it marks a gap.
        has_zero = "1" in found and (
            "2" not in found or not {("0", "1"), ("1", "0")}.isdisjoint(pairs)
        )
        names = sorted(found if has_zero else found - {"0"}, key=allele_order)
        if any(DASH in pair and set(pair) & set("ACGT") for pair in pairs):
            names.append(DASH)
        numbers = {name: number for number, name in enumerate(names)}
        return names, np.array([[numbers.get(a, UNCALLED) for a in p] for p in pairs], np.int32)

    def _pair(self, text: str) -> tuple[str, str]:
        if text in NO_CALL and text != "--":
            return "N", "N"
        if self._digits and text.isdecimal():
            first, second = divmod(int(text), 10**self._digits)
            return (str(first), str(second)) if first and second else ("N", "N")
        text = text.upper()
        parts = re.split(r"[/|:_ ]", text)
        alleles = parts if len(parts) == 2 else _LETTERS.get(text, text)
        return alleles[0], alleles[-1]


def digits_of_an_allele(cells: Iterable[str]) -> int:
    """Zero, unless the numbers are calls such as 12, 0102 or 120124.

    Those are of one length, but for a lost zero, and their halves are often equal.
    """
    calls = [text for text in map(str.strip, cells) if text not in NO_CALL and text.strip("0")]
    if len(calls) < _FEWEST_CALLS or not all(map(str.isdecimal, calls)):
        return 0
    digits = (max(map(len, calls)) + 1) // 2
    if digits > 3 or min(map(len, calls)) < max(2, 2 * digits - 1) or len(set(calls)) < 2:
        return 0
    if digits == 1 and not set("".join(calls)) <= set("1234"):
        return 0
    alike = sum(int(call[:-digits]) == int(call[-digits:]) for call in calls)
    return digits if alike > FEWEST_HOMOZYGOTES * len(calls) else 0
