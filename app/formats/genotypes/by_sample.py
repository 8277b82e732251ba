"""Files with a row for each sample: hold the rows at two bits a call, then turn them."""

from collections.abc import Iterator, Sequence

import numpy as np

from algorithms.arrays import Bools, Bytes, Ints
from algorithms.genotypes.dosages import Dosages, Steps, steps_of
from algorithms.genotypes.packed import NO_CALL, PackedGenotypes, pack_codes, unpack_codes
from algorithms.work import Progress, spans
from app.formats.gauge import Gauge
from app.formats.genotypes.builder import GenotypeBuilder, Loci
from app.formats.genotypes.encoding import (
    UNCALLED,
    Encoded,
    allele_order,
    encode_calls,
    encode_counts,
    encode_steps,
    loci_at_once,
)
from app.formats.genotypes.lexicon import Numbers
from app.formats.genotypes.limits import MemoryWatch

_STAGE = "Gathering calls"
_ADVICE = (
    "A file with a row for each sample must fit in memory. Convert it to bed, pgen or VCF, which "
    "need not."
)


def turned(rows: Bytes, span: slice) -> Bytes:
    """The two-bit values, (loci, n), at a span of loci, of packed rows for each sample."""
    skipped = span.start % 4
    own = rows[:, span.start // 4 : -(-span.stop // 4)]
    return np.ascontiguousarray(unpack_codes(own, skipped + span.stop - span.start)[:, skipped:].T)


def turning_spans(n_loci: int, n_samples: int, progress: Progress) -> Iterator[slice]:
    for span in spans(n_loci, loci_at_once(n_samples)):
        progress(_STAGE, span.start / n_loci)
        yield span


class DosageRows:
    """Counts, which take two bytes each only from the first fraction on."""

    def __init__(self, file: str, n_loci: int, gauge: Gauge) -> None:
        self._n_loci, self._watch = n_loci, MemoryWatch(file, gauge, _ADVICE)
        self._packed, self._steps = bytearray(), bytearray()

    def add(self, steps: Steps) -> None:
        row = encode_steps(steps[None]).genotypes
        if isinstance(row, Dosages) or self._steps:
            self._steps += steps.data
        else:
            self._packed += row.rows.data
        self._watch.holding(len(self._packed) + len(self._steps))

    def pour(
        self,
        builder: GenotypeBuilder,
        loci: Loci,
        given: Sequence[str],
        other: Sequence[str],
        mirrored: Bools,
        progress: Progress,
    ) -> None:
        """The alleles are as `Encoded.naming` takes them."""
        packed = np.frombuffer(self._packed, np.uint8).reshape(-1, -(-self._n_loci // 4))
        steps = np.frombuffer(self._steps, np.uint16).reshape(-1, self._n_loci)
        for span in turning_spans(self._n_loci, len(packed) + len(steps), progress):
            rows = pack_codes(turned(packed, span))
            if len(steps):
                whole = steps_of(PackedGenotypes(rows, len(packed), np.zeros(len(rows), bool)))
                both = np.concatenate([whole, steps[:, span].T], axis=1)
                columns = encode_steps(both, mirrored[span])
            else:
                columns = Encoded.whole(PackedGenotypes(rows, len(packed), mirrored[span]))
            builder.add(loci[span], columns.naming(given[span], other[span], mirrored[span]))


class AlleleRows:
    """Pairs of alleles. A call with any but its locus's first two alleles is listed apart.

    A dash may be a deletion or a gap, which only the whole file tells. Until then, calls of two
    dashes are held as missing and flagged, so that they take no locus's place for an allele.
    """

    def __init__(self, file: str, n_loci: int, gauge: Gauge) -> None:
        self.numbers: dict[str, int] = {}
        self._watch = MemoryWatch(file, gauge, _ADVICE)
        self._usual = np.full((2, n_loci), UNCALLED, np.int32)
        self._open = np.arange(n_loci)  # The loci that have not shown two alleles yet.
        self._counts = bytearray()  # Of the second usual allele.
        self._unusual = bytearray()  # Locus, sample and two alleles.
        self._dashes: dict[int, Bytes] = {}  # Packed flags, for the samples that have any.
        self._dash_is_paired = False
        self._n_samples = 0

    @property
    def dash_is_missing(self) -> bool:
        return "-" in self.numbers and "+" not in self.numbers and not self._dash_is_paired

    def number(self, allele: str) -> int:
        return self.numbers.setdefault(allele, len(self.numbers))

    def add(self, one: Numbers, other: Numbers) -> None:
        """A sample's two alleles at every locus, each as its `number` or UNCALLED."""
        called = (one != UNCALLED) & (other != UNCALLED)
        if (dash := self.numbers.get("-")) is not None:
            self._dash_is_paired |= bool((called & ((one == dash) != (other == dash))).any())
            if (both := (one == dash) & (other == dash)).any():
                self._dashes[self._n_samples] = pack_codes(both.view(np.uint8)[None])[0]
                called &= ~both
        self._learn(one, other, self._open[called[self._open]])
        first, second = self._usual
        counts = (one == second).view(np.uint8) + (other == second)
        usual = counts + (one == first) + (other == first) == 2
        self._counts += pack_codes((counts | ~called * np.uint8(NO_CALL))[None]).data
        if len(loci := np.flatnonzero(called & ~usual)):
            samples = np.full_like(loci, self._n_samples)
            entries = np.stack([loci, samples, one[loci], other[loci]], axis=1)
            self._unusual += entries.astype(np.int32).data
        self._n_samples += 1
        flags = len(self._dashes) * len(one) / 4
        self._watch.holding(len(self._counts) + 2 * len(self._unusual) + flags)

    def _learn(self, one: Numbers, other: Numbers, loci: Ints) -> None:
        first, second = self._usual
        one, other, known = one[loci], other[loci], first[loci]
        first[loci] = known = np.where(known == UNCALLED, one, known)
        second[loci] = np.where(one != known, one, np.where(other != known, other, UNCALLED))
        self._open = self._open[second[self._open] == UNCALLED]

    def pour(self, builder: GenotypeBuilder, loci: Loci, progress: Progress) -> None:
        names = sorted(self.numbers, key=allele_order)
        rank = np.full(len(self.numbers) + 1, UNCALLED, np.int32)  # The last is for UNCALLED.
        rank[[self.numbers[name] for name in names]] = range(len(names))
        usual, spelt = rank[self._usual], np.array([*names, ""], object)
        unusual = np.frombuffer(self._unusual, np.int32).reshape(-1, 4)
        unusual = unusual[np.argsort(unusual[:, 0], kind="stable")]
        edges = np.searchsorted(unusual[:, 0], np.arange(len(loci.ids) + 1))
        rows = np.frombuffer(self._counts, np.uint8).reshape(self._n_samples, -1)
        deleted = np.array([] if self.dash_is_missing else [*self._dashes], np.int64)
        flags = np.array([self._dashes[sample] for sample in deleted], np.uint8)
        flags = flags.reshape(len(deleted), rows.shape[1])
        self._dashes.clear()
        for span in turning_spans(len(loci.ids), self._n_samples, progress):
            dashes = turned(flags, span)
            odd = (np.diff(edges[span.start : span.stop + 1]) > 0) | dashes.any(axis=1)
            counts, (first, second) = turned(rows, span), usual[:, span]
            plain, others = np.flatnonzero(~odd), np.flatnonzero(odd)
            mirrored, given, other = (first > second)[plain], second[plain], first[plain]
            columns = encode_counts(counts[plain], mirrored)
            alleles = spelt[given].tolist(), spelt[other].tolist()
            parts = [columns.naming(*alleles, mirrored).at(plain)]
            if len(others):
                calls = _calls_of(counts[others], first[others], second[others])
                locus, sample, *pair = unusual[edges[span.start] : edges[span.stop]].T
                calls[np.searchsorted(others, locus - span.start), sample] = rank[pair].T
                if len(deleted):
                    locus, sample = np.nonzero(dashes[others])
                    calls[locus, deleted[sample]] = names.index("-")
                parts.append(encode_calls(calls, [names] * len(others)).at(others))
            builder.add(loci[span], *parts)


def _calls_of(counts: Bytes, first: Numbers, second: Numbers) -> Numbers:
    copies = [np.where(counts > copy, second[:, None], first[:, None]) for copy in range(2)]
    return np.where((counts == NO_CALL)[..., None], UNCALLED, np.stack(copies, axis=2))
