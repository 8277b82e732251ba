"""The rules that turn a block of calls into columns, the same for every format.

Blocks have a row for each locus. Keep them to a few million calls: `loci_at_once` gives a size.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Bools, Bytes, Floats, Ints
from algorithms.genotypes.dosages import NO_DOSAGE, ONE_ALLELE, Dosages, Genotypes, Steps
from algorithms.genotypes.packed import NO_CALL, PackedGenotypes, pack
from app.formats.genotypes.coded import Coded
from app.formats.marker_map import REST

# In place of an allele's number: one that was not called, and the end of a call of lower ploidy.
UNCALLED, ABSENT = -1, -2

IUPAC = {"R": "AG", "Y": "CT", "S": "CG", "W": "AT", "K": "GT", "M": "AC"}  # Heterozygotes.

_CALLS_AT_ONCE = 1_000_000
_ROUNDING = 0.011  # Imputed dosages are sums of rounded chances, and can pass 2 by a little.


@dataclass(frozen=True, eq=False)
class Encoded:
    """Columns of a data set.

    Attributes
    ----------
    loci : (columns,), the place in its block of the locus that each column comes from
    counted, other : each column's alleles, empty if unknown. A split locus has REST for `other`
    """

    genotypes: Genotypes
    loci: Ints
    counted: Sequence[str]
    other: Sequence[str]

    @classmethod
    def whole(cls, genotypes: Genotypes) -> Self:
        """One column for each locus."""
        unknown = [""] * genotypes.n_markers
        return cls(genotypes, np.arange(genotypes.n_markers), unknown, unknown)

    def naming(self, given: Sequence[str], other: Sequence[str], mirrored: Bools) -> Self:
        """The file counts the `given` alleles; `mirrored` columns were made to count the other."""
        if isinstance(given, Coded) and isinstance(other, Coded) and given.names is other.names:
            codes = np.where(mirrored, [other.codes, given.codes], [given.codes, other.codes])
            return replace(
                self, counted=Coded(given.names, codes[0]), other=Coded(given.names, codes[1])
            )
        pairs = np.array([given, other], object)
        counted, rest = np.where(mirrored, pairs[::-1], pairs).tolist()
        return replace(self, counted=counted, other=rest)

    def at(self, places: Ints) -> Self:
        """The same columns, where the loci stand at `places` in a larger block."""
        return replace(self, loci=places[self.loci])


def loci_at_once(n_samples: int) -> int:
    return min(max(1, _CALLS_AT_ONCE // n_samples), 10_000)


def allele_order(name: str) -> tuple[float, str]:
    """Alphabetical in any letter case, but fragment sizes by value: 98 comes before 104."""
    return (float(name), "") if name.removeprefix("-").isdecimal() else (inf, name.upper())


def is_later(first: Iterable[str], second: Iterable[str]) -> Bools:
    """For each pair of alleles, whether the first is the one to count."""
    if isinstance(first, Coded) and isinstance(second, Coded) and first.names is second.names:
        keys = [*map(allele_order, first.names)]
        rank_of = {key: rank for rank, key in enumerate(sorted(keys))}
        ranks = np.array([rank_of[key] for key in keys])
        return np.asarray(ranks[first.codes] > ranks[second.codes])
    return np.fromiter(map(_PairOrder().__getitem__, zip(first, second, strict=True)), bool)


class _PairOrder(dict[tuple[str, str], bool]):
    def __missing__(self, pair: tuple[str, str]) -> bool:
        self[pair] = later = allele_order(pair[0]) > allele_order(pair[1])
        return later


def encode_counts(counts: Bytes, mirrored: Bools | None = None) -> Encoded:
    """Counts, (loci, n), of 0, 1, 2 or NO_CALL. `mirrored` loci count the earlier allele."""
    packed = pack(counts.T)
    return Encoded.whole(packed if mirrored is None else replace(packed, counts_first=mirrored))


def is_dosage(values: NDArray[Any] | float) -> Bools:
    """True also of NaN, the missing dosage."""
    return np.asarray(~(np.abs(np.asarray(values) - 1) > 1 + _ROUNDING))


def encode_dosages(values: NDArray[Any], mirrored: Bools | None = None) -> Encoded:
    """Dosages, (loci, n), that pass `is_dosage`. If all are whole, they take two bits each."""
    steps = np.where(np.isnan(values), NO_DOSAGE, np.rint(values.clip(0, 2) * ONE_ALLELE))
    return encode_steps(steps.astype(np.uint16, order="C"), mirrored)


def encode_steps(steps: Steps, mirrored: Bools | None = None) -> Encoded:
    """As `encode_dosages`, for dosages in the steps of `Dosages`."""
    counts, missing = steps // np.uint16(ONE_ALLELE), steps == NO_DOSAGE
    if ((counts * np.uint16(ONE_ALLELE) == steps) | missing).all():
        return encode_counts(counts.astype(np.uint8) | missing * np.uint8(NO_CALL), mirrored)
    if mirrored is not None:
        steps = np.where(mirrored[:, None] & ~missing, 2 * ONE_ALLELE - steps, steps)
    return Encoded.whole(Dosages(steps))


def encode_allele_dosages(values: Floats, names: Sequence[str]) -> Encoded:
    """One locus's dosages, (alleles, n), of every allele but the first, which has the rest."""
    values = np.vstack([2 - values.sum(axis=0), values])
    values[:, np.isnan(values[0])] = np.nan
    seen = np.flatnonzero((values > _ROUNDING).any(axis=1)).tolist()
    if len(seen) <= 2:
        *earlier, later = sorted(seen or [0], key=lambda allele: allele_order(names[allele]))
        other = [names[earlier[0]] if earlier else ""]
        return replace(encode_dosages(values[[later]]), counted=[names[later]], other=other)
    genotypes = encode_dosages(values[seen]).genotypes
    counted = [names[allele] for allele in seen]
    return Encoded(genotypes, np.zeros(len(seen), np.int64), counted, [REST] * len(seen))


def encode_calls(calls: NDArray[Any], names: Sequence[Sequence[str]]) -> Encoded:
    """Calls, (loci, n, ploidy), as signed indices into each locus's `names`, UNCALLED or ABSENT.

    A call that lacks any allele is missing. A locus with more than two observed alleles gets a
    column for each, in the order of its names. Any other counts its alphabetically later allele.
    """
    copies = np.ascontiguousarray(np.moveaxis(calls, 2, 0))
    called = (copies != UNCALLED).all(axis=0) & (copies[0] != ABSENT)
    present = (copies >= 0) & called
    highest = np.where(present, copies, -1).max(axis=(0, 2))
    lowest = np.where(present, copies, highest[:, None]).min(axis=(0, 2))
    many = (present & (copies != highest[:, None]) & (copies != lowest[:, None])).any(axis=(0, 2))

    loci, counted, counted_names, other_names = [], [], [], []
    ends = zip(lowest.tolist(), highest.tolist(), many.tolist(), names, strict=True)
    for locus, (low, high, is_split, known) in enumerate(ends):
        if is_split:
            alleles, other = np.unique(copies[:, locus][present[:, locus]]).tolist(), REST
        else:
            low, high = (0, 1) if len(known) == 2 else (low, high)
            is_first = low != high and allele_order(known[low]) > allele_order(known[high])
            alleles = [low if is_first else high]
            other = "" if low == high else known[high if is_first else low]
        loci += [locus] * len(alleles)
        counted += alleles
        counted_names += ["" if allele == UNCALLED else known[allele] for allele in alleles]
        other_names += [other] * len(alleles)

    found = (copies[:, loci] == np.array(counted, calls.dtype)[:, None]).sum(axis=0, dtype=np.uint8)
    ploidy = present.sum(axis=0, dtype=np.uint8)[loci]
    genotypes = _on_diploid_scale(found, ploidy)
    return Encoded(genotypes, np.array(loci, np.int64), counted_names, other_names)


def _on_diploid_scale(found: Bytes, ploidy: Bytes) -> Genotypes:
    if ploidy.max(initial=0) <= 2:
        return pack(np.where(ploidy == 0, NO_CALL, found << (ploidy == 1)).T)
    values = np.where(ploidy == 0, np.nan, 2.0 * found / np.maximum(ploidy, 1))
    return encode_dosages(values).genotypes


def encode_packed(
    rows: Bytes, n_samples: int, first: Sequence[str], second: Sequence[str]
) -> Encoded:
    """Rows that are already laid out as in a bed file, and the two alleles of each."""
    counts_first = is_later(first, second)
    columns = Encoded.whole(PackedGenotypes(rows, n_samples, counts_first))
    return columns.naming(second, first, counts_first)
