"""Sums over calls, by marker and by sample."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from algorithms.arrays import Bools, Bytes, Floats, Ints
from algorithms.compiled import compiled
from algorithms.genotypes.dosages import NO_DOSAGE, ONE_ALLELE, Dosages, Genotypes
from algorithms.genotypes.packed import (
    FIRST_HOMOZYGOTE,
    HETEROZYGOTE,
    MISSING,
    SECOND_HOMOZYGOTE,
    pack_codes,
)
from algorithms.genotypes.subsets import rows_at
from algorithms.work import Progress, map_blocks, silent, spans, stream_blocks

_BLOCK_BYTES = 8_000_000
_STAGE = "Counting calls"
_LOW_BITS = np.uint64(0x5555555555555555)


@dataclass(frozen=True, eq=False)
class MarkerTally:
    """How often each of the four codes occurs at each marker, (m, 4)."""

    codes: Ints

    @property
    def missing(self) -> Ints:
        return self.codes[:, MISSING]

    @property
    def called(self) -> Ints:
        homozygotes = self.codes[:, FIRST_HOMOZYGOTE] + self.codes[:, SECOND_HOMOZYGOTE]
        return homozygotes + self.heterozygotes

    @property
    def heterozygotes(self) -> Ints:
        return self.codes[:, HETEROZYGOTE]

    @property
    def second_alleles(self) -> Ints | Floats:
        return self.heterozygotes + 2 * self.codes[:, SECOND_HOMOZYGOTE]

    @property
    def constant(self) -> Bools:
        homozygotes = np.maximum(self.codes[:, FIRST_HOMOZYGOTE], self.codes[:, SECOND_HOMOZYGOTE])
        commonest = np.maximum(homozygotes, self.heterozygotes)
        return np.asarray(commonest == self.called)

    @property
    def frequency(self) -> Floats:
        """The second allele's frequency among the calls; 0 where there are none."""
        return self.second_alleles / np.maximum(2 * self.called, 1)

    @property
    def minor_frequency(self) -> Floats:
        called, second = self.called, self.second_alleles
        return np.asarray(np.minimum(second, 2 * called - second) / np.maximum(2 * called, 1))

    @property
    def call_rate(self) -> Floats:
        return self.called / (self.called + self.missing)

    @property
    def heterozygosity(self) -> Floats:
        return self.heterozygotes / np.maximum(self.called, 1)

    def of(self, markers: Bools) -> "MarkerTally":
        # Transposed, so that each code's counts stay side by side.
        return type(self)(*(array.T.compress(markers, axis=-1).T for array in vars(self).values()))


@dataclass(frozen=True, eq=False)
class DosageTally(MarkerTally):
    """The codes are those of the nearest whole calls; the sums and `varies`, (m,), are exact."""

    sums: Floats
    varies: Bools

    @property
    def second_alleles(self) -> Floats:
        return self.sums

    @property
    def constant(self) -> Bools:
        return ~self.varies


def tally_markers(genotypes: Genotypes, samples: Bools, progress: Progress = silent) -> MarkerTally:
    """Count the codes of the chosen samples at every marker."""
    if isinstance(genotypes, Dosages):
        return _tally_dosages(genotypes, samples, progress)
    mask = pack_codes(3 * samples.astype(np.uint8)[None])[0]
    codes = np.empty((4, genotypes.n_markers), np.int64)
    map_blocks(
        lambda span: _count_codes(genotypes.rows[span], mask, codes, span.start),
        _marker_spans(genotypes, genotypes.n_markers),
        progress,
        _STAGE,
    )
    codes[FIRST_HOMOZYGOTE] = samples.sum() - codes[FIRST_HOMOZYGOTE]
    return MarkerTally(codes.T)


def _tally_dosages(dosages: Dosages, samples: Bools, progress: Progress) -> DosageTally:
    m = dosages.n_markers
    tally = DosageTally(np.empty((m, 4), np.int64), np.empty(m), np.empty(m, bool))

    def tally_block(span: slice) -> None:
        steps = dosages.steps[span].compress(samples, axis=1)
        called = steps != NO_DOSAGE
        filled = steps * called
        lacking = steps.shape[1] - np.count_nonzero(called, axis=1)
        none = np.count_nonzero(steps < ONE_ALLELE // 2, axis=1)
        both = np.count_nonzero(filled > 3 * ONE_ALLELE // 2, axis=1)
        tally.codes[span].T[:] = none, lacking, steps.shape[1] - none - lacking - both, both
        tally.sums[span] = filled.sum(axis=1) / ONE_ALLELE
        tally.varies[span] = steps.min(axis=1) < filled.max(axis=1)

    map_blocks(tally_block, _marker_spans(dosages, m), progress, _STAGE)
    return tally


def _marker_spans(genotypes: Genotypes, n_markers: int) -> list[slice]:
    """Blocks of a bounded size in bytes, so that a cancel is quick at any number of samples."""
    rows = genotypes.steps if isinstance(genotypes, Dosages) else genotypes.rows
    return spans(n_markers, max(1, _BLOCK_BYTES // (rows.shape[1] * rows.itemsize)))


def sum_of_blocks(
    task: Callable[[slice], NDArray[Any]], genotypes: Genotypes, n_markers: int, progress: Progress
) -> Floats:
    """Add up the blocks' sums for each sample as they come, so that few are held at once."""
    total, blocks = np.zeros(genotypes.n_samples), _marker_spans(genotypes, n_markers)
    progress(_STAGE, 0.0)
    with closing(stream_blocks(task, blocks)) as stream:
        for done, sums in enumerate(stream, 1):
            total += sums
            progress(_STAGE, done / len(blocks))
    return total


def sum_by_sample(
    genotypes: Genotypes, markers: Ints, values: Floats, progress: Progress = silent
) -> Floats:
    """For each sample, the sum over `markers` of the value, (markers, 4), that its code has.

    A dosage has the code of the nearest whole call.
    """

    def sum_block(span: slice) -> Floats:
        rows, places = rows_at(genotypes, markers[span])
        sums = np.zeros((4, rows.shape[1]))
        _add_values(rows, places, values[span], sums)
        return sums.T.ravel()[: genotypes.n_samples]

    return sum_of_blocks(sum_block, genotypes, len(markers), progress)


def missing_by_sample(genotypes: Genotypes, markers: Ints, progress: Progress = silent) -> Floats:
    """How many of `markers` each sample lacks."""
    if isinstance(genotypes, Dosages):
        return sum_of_blocks(
            lambda span: np.count_nonzero(genotypes.steps[markers[span]] == NO_DOSAGE, axis=0),
            genotypes,
            len(markers),
            progress,
        )
    return _count_code(genotypes, markers, MISSING, progress)


def heterozygous_by_sample(
    genotypes: Genotypes, markers: Ints, progress: Progress = silent
) -> Floats:
    """At how many of `markers` each sample is heterozygous, or nearest to that."""
    return _count_code(genotypes, markers, HETEROZYGOTE, progress)


def _count_code(genotypes: Genotypes, markers: Ints, code: int, progress: Progress) -> Floats:
    values = np.zeros((len(markers), 4))
    values[:, code] = 1
    return sum_by_sample(genotypes, markers, values, progress)


@compiled
def _count_codes(rows: Bytes, mask: Bytes, codes: Ints, first: int) -> None:
    """Count the chosen samples' codes, (4, m). In place of code 0's count is that of all others."""
    whole = len(mask) // 8
    for marker in range(len(rows)):
        row, low, high, both = rows[marker], 0, 0, 0
        for word in range(whole):
            calls = _word(row, word) & _word(mask, word)
            low += _ones(calls & _LOW_BITS)
            high += _ones(calls & ~_LOW_BITS)
            both += _ones(calls & calls >> np.uint64(1) & _LOW_BITS)
        calls = np.uint64(0)
        for byte in range(8 * whole, len(mask)):
            calls = calls << np.uint64(8) | np.uint64(row[byte] & mask[byte])
        low += _ones(calls & _LOW_BITS)
        high += _ones(calls & ~_LOW_BITS)
        both += _ones(calls & calls >> np.uint64(1) & _LOW_BITS)
        codes[0, first + marker], codes[1, first + marker] = low + high - both, low - both
        codes[2, first + marker], codes[3, first + marker] = high - both, both


@intrinsic  # type: ignore[untyped-decorator]
def _word(_: Any, row: Any, word: Any) -> Any:
    """Eight contiguous bytes, wherever the row starts."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        words = builder.bitcast(data, context.get_value_type(types.uint64).as_pointer())
        return builder.load(builder.gep(words, [arguments[1]]), align=1)

    return (types.uint64(row, types.intp), emit) if row.layout == "C" else None


@intrinsic  # type: ignore[untyped-decorator]
def _ones(_: Any, word: Any) -> Any:
    """How many bits are set."""
    return types.int64(types.uint64), lambda _, builder, __, words: builder.ctpop(words[0])


@compiled
def _add_values(rows: Bytes, markers: Ints, values: Floats, sums: Floats) -> None:
    """`sums` has a row for each place in a byte, so that the inner loop vectorises."""
    for index in range(len(markers)):
        row = rows[markers[index]]
        of_00, of_01 = values[index, 0], values[index, 1]
        of_10, of_11 = values[index, 2], values[index, 3]
        for place in range(4):
            low, high = 1 << 2 * place, 2 << 2 * place
            for byte in range(len(row)):
                if_high = of_11 if row[byte] & low else of_10
                if_not = of_01 if row[byte] & low else of_00
                sums[place, byte] += if_high if row[byte] & high else if_not
