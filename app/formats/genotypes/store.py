"""The one place where calls pile up, whatever they are read or joined from."""

import numpy as np

from algorithms.arrays import Bools, Ints
from algorithms.genotypes.dosages import Dosages, Genotypes, at_markers, steps_of
from algorithms.genotypes.packed import PackedGenotypes, pack_codes, unpack_codes
from algorithms.work import Progress, spans
from app.formats.gauge import Gauge
from app.formats.genotypes.encoding import loci_at_once
from app.formats.spool import Spool, check_room

_STAGE = "Gathering calls"


class CallStore:
    """`add` blocks of markers in order, then `take` them all. `file` is the name for messages.

    Calls take two bits each until a block has fractions, and two bytes from then on.
    """

    def __init__(self, file: str, n_samples: int, gauge: Gauge) -> None:
        self._file, self._n_samples, self._gauge = file, n_samples, gauge
        self._spool = Spool(file, gauge)
        self._counts_first: list[Bools] = []
        self._has_dosages = False

    def add(self, block: Genotypes) -> None:
        if isinstance(block, Dosages) and not self._has_dosages:
            self._widen()
        if isinstance(block, Dosages) or self._has_dosages:
            self._spool.add(steps_of(block))
        else:
            self._spool.add(block.rows)
            self._counts_first.append(block.counts_first)

    def add_all(self, calls: Genotypes, order: Ints | None, progress: Progress) -> None:
        """Calls of any size. `order` is where they have each of the samples, if not in place."""
        check_calls_fit(self._file, calls.n_samples, calls.n_markers, isinstance(calls, Dosages))
        for span in spans(calls.n_markers, 4 * loci_at_once(self._n_samples)):
            progress(_STAGE, span.start / calls.n_markers)
            block = at_markers(calls, span)
            self.add(block if order is None else _reordered(block, order))

    def take(self) -> Genotypes:
        """This empties the store."""
        data, flags, n = self._spool.take(), self._counts_first, self._n_samples
        self._spool, self._counts_first = Spool(self._file, self._gauge), []
        if self._has_dosages:
            return Dosages(data.view(np.uint16).reshape(-1, n))
        counts_first = np.concatenate([np.zeros(0, bool), *flags])
        return PackedGenotypes(data.reshape(-1, -(-n // 4)), n, counts_first)

    def _widen(self) -> None:
        whole, self._has_dosages = self.take(), True
        check_calls_fit(self._file, whole.n_samples, whole.n_markers, dosages=True)
        self.add_all(whole, None, lambda stage, _: self._gauge(stage, None))


def check_calls_fit(file: str, n_samples: int, n_markers: int, dosages: bool = False) -> None:
    check_room(file, n_samples * n_markers * (2 if dosages else 0.25))


def _reordered(block: Genotypes, order: Ints) -> Genotypes:
    if isinstance(block, Dosages):
        return Dosages(block.steps.take(order, axis=1))
    codes = unpack_codes(block.rows, len(order)).take(order, axis=1)
    return PackedGenotypes(pack_codes(codes), len(order), block.counts_first)
