"""Gather blocks of encoded loci into a data set."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Bools, Bytes, Ints
from algorithms.errors import InputError
from algorithms.genotypes.chromosomes import is_sex_or_mitochondrial
from algorithms.genotypes.dosages import NO_DOSAGE, ONE_ALLELE, Dosages, Genotypes, steps_of
from algorithms.genotypes.packed import PackedGenotypes
from algorithms.work import Progress
from app.formats.dataset import GenotypeDataset, MappedFile
from app.formats.gauge import Gauge
from app.formats.genotypes.coded import Coded
from app.formats.genotypes.encoding import Encoded
from app.formats.genotypes.limits import BYTES_FOR_A_MARKER, MemoryWatch, check_counts
from app.formats.genotypes.samples import Samples
from app.formats.genotypes.store import CallStore
from app.formats.marker_map import REST, Codes, MarkerMap


@dataclass(frozen=True, eq=False)
class Loci:
    """A block's loci. Chromosomes and base-pair positions may be left out."""

    ids: Sequence[str]
    chromosomes: Sequence[str] | None = None
    positions: Ints | None = None

    def __getitem__(self, span: slice) -> "Loci":
        chromosomes = None if self.chromosomes is None else self.chromosomes[span]
        positions = None if self.positions is None else self.positions[span]
        return Loci(self.ids[span], chromosomes, positions)


def placed_loci(ids: list[str], chromosomes: Sequence[str], positions: NDArray[Any]) -> Loci:
    """A locus whose id is a dot, or empty, is named after its place."""
    whole = np.nan_to_num(positions).clip(0, 2**40).astype(np.int64)
    if "." in ids or "" in ids:
        places = zip(ids, chromosomes, whole.tolist(), strict=True)
        ids = [f"{chromosome}:{at}" if name in "." else name for name, chromosome, at in places]
    return Loci(ids, chromosomes, whole)


class _Names(dict[str, int]):
    """Numbers names as they turn up."""

    def __missing__(self, name: str) -> int:
        self[name] = len(self)
        return self[name]

    def codes(self, names: Iterable[str]) -> Codes:
        if isinstance(names, Coded) and len(names.names) < len(names):
            return self.codes(names.names)[names.codes]
        return np.fromiter(map(self.__getitem__, names), np.int32)


class GenotypeBuilder:
    """`add` blocks of loci in order, then `finish`. `file` is the name that messages use.

    Attributes
    ----------
    ids : those of the columns so far
    on_disk : set it where the blocks are the rows of one memory map, which is then not copied
    """

    def __init__(self, file: str, samples: Samples, gauge: Gauge | None = None) -> None:
        """A `gauge` of the reading lets a file that will not fit be refused early."""
        gauge = gauge or Gauge()
        check_counts(file, len(samples.ids), 0)
        self.file, self.samples = file, samples
        self.on_disk: tuple[Bytes, MappedFile] | None = None
        self._calls = CallStore(file, len(samples.ids), gauge)
        self._counts_first: list[Bools] = []  # Of the rows on disk.
        self.ids: list[str] = []
        self._chromosome_names, self._allele_names = _Names(), _Names()
        self._chromosomes: list[Codes] = []
        self._alleles: list[Codes] = []  # Each is (2, columns): the counted and the other.
        self._positions: list[Ints] = []
        self._split = 0
        self._watch = MemoryWatch(file, gauge)
        self._first_fraction = ""  # The id of the first column that has one.

    def add(self, loci: Loci, *parts: Encoded) -> None:
        """Between them, `parts` hold the columns of every one of `loci`."""
        origin = np.concatenate([part.loci for part in parts])
        order = np.argsort(origin, kind="stable")
        block, start = _in_order([part.genotypes for part in parts], order), len(self.ids)
        if self.on_disk and isinstance(block, PackedGenotypes):
            self._counts_first.append(block.counts_first)
        else:
            self._calls.add(block)

        counted, other = parts[0].counted, parts[0].other
        if len(parts) > 1:
            counted = [allele for part in parts for allele in part.counted]
            other = [allele for part in parts for allele in part.other]
        self._alleles.append(np.stack([*map(self._allele_names.codes, (counted, other))])[:, order])
        origin = origin[order]
        if len(origin) == len(loci.ids):
            self.ids += loci.ids
        else:
            self._split += int((np.bincount(origin) > 1).sum())
            for locus, column in zip(origin.tolist(), order.tolist(), strict=True):
                suffix = f"_{counted[column]}" if other[column] == REST else ""
                self.ids.append(loci.ids[locus] + suffix)
        self._add_places(loci, origin)
        if isinstance(block, Dosages) and not self._first_fraction:
            fractions = (block.steps % ONE_ALLELE != 0) & (block.steps != NO_DOSAGE)
            self._first_fraction = self.ids[start + int(fractions.any(axis=1).argmax())]
        self._check_markers()

    def extend(self, other: "GenotypeBuilder", order: Ints | None, progress: Progress) -> None:
        """Take over the calls of another file. `order` is where it has each of the samples."""
        self._calls.add_all(other._take_calls(), order, progress)
        numbers = self._chromosome_names.codes(other._chromosome_names)
        self._chromosomes += [numbers[block] for block in other._chromosomes]
        numbers = self._allele_names.codes(other._allele_names)
        self._alleles += [numbers[block] for block in other._alleles]
        self._positions += other._positions
        self.ids += other.ids
        self._split += other._split
        self._first_fraction = self._first_fraction or other._first_fraction
        self._check_markers()

    def finish(self, name: str, sources: Sequence[Path], notes: Sequence[str]) -> GenotypeDataset:
        if not self.ids:
            raise InputError(f"{self.file} lists no markers, so it holds no genotypes to analyse.")
        notes = list(notes)
        if self._split:
            notes.append(
                f"Loci with more than two alleles, split into a column for each: {self._split:,}."
            )
        if self._first_fraction:
            notes.append(
                f"Some calls are fractions, the first at {self._first_fraction}, so all are held "
                "as dosages from 0 to 2."
            )
        markers = self.markers()
        return GenotypeDataset(
            name=name,
            sample_ids=self.samples.ids,
            feature_ids=self.ids,
            genotypes=self._take_calls(),
            off_autosomes=is_sex_or_mitochondrial(
                markers.chromosome_names, markers.chromosomes.astype(np.int64), markers.positions
            ),
            markers=markers,
            aliases=self.samples.aliases,
            columns=self.samples.columns,
            sources=tuple(sources),
            notes=tuple(notes),
            mapped=self.on_disk[1] if self.on_disk else None,
        )

    def markers(self) -> MarkerMap:
        plain = _Names()
        codes = plain.codes(x if x == REST else x.upper().strip(".") for x in self._allele_names)
        counted, other = codes[np.concatenate(self._alleles, axis=1)]
        places = np.concatenate(self._chromosomes), np.concatenate(self._positions)
        return MarkerMap(tuple(self._chromosome_names), *places, tuple(plain), counted, other)

    def _add_places(self, loci: Loci, origin: Ints) -> None:
        names = loci.chromosomes or [""] * len(loci.ids)
        self._chromosomes.append(self._chromosome_names.codes(names)[origin])
        self._positions.append(0 * origin if loci.positions is None else loci.positions[origin])

    def _check_markers(self) -> None:
        check_counts(self.file, 0, len(self.ids))
        self._watch.holding(len(self.ids) * BYTES_FOR_A_MARKER)

    def _take_calls(self) -> Genotypes:
        if not self.on_disk:
            return self._calls.take()
        counts_first = np.concatenate(self._counts_first)
        return PackedGenotypes(self.on_disk[0], len(self.samples.ids), counts_first)


def _in_order(parts: list[Genotypes], order: Ints) -> Genotypes:
    """The columns of all `parts` as one block."""
    if len(parts) == 1 and (np.diff(order) == 1).all():
        return parts[0]
    packed = [part for part in parts if isinstance(part, PackedGenotypes)]
    if len(packed) < len(parts):
        return Dosages(np.concatenate([steps_of(part) for part in parts])[order])
    rows = np.concatenate([part.rows for part in packed])
    counts_first = np.concatenate([part.counts_first for part in packed])
    return PackedGenotypes(rows[order], packed[0].n_samples, counts_first[order])
