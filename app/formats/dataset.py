"""What every reader returns."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import ClassVar, Self

from algorithms.arrays import Bools, Floats
from algorithms.errors import InputError
from algorithms.genotypes.dosages import Genotypes
from app.formats.marker_map import MarkerMap
from app.formats.provenance import Provenance

# A value for each sample, in the data's order. An empty string is unknown.
Column = tuple[str, ...]


@dataclass(frozen=True)
class MappedFile:
    """A file that is read through a memory map, as it stood when opened."""

    path: Path
    identity: tuple[int, int, int]

    @classmethod
    def of(cls, path: Path) -> Self:
        status = path.stat()
        return cls(path, (status.st_ino, status.st_size, status.st_mtime_ns))

    def check_unchanged(self) -> None:
        """Reading a map of a file that was rewritten gives mixed data, or kills the process."""
        # A file that was moved or replaced lives on behind the map.
        now = self.of(self.path).identity if self.path.exists() else self.identity
        if now[0] == self.identity[0] and now != self.identity:
            raise InputError(
                f"{self.path.name} has changed on disk. Save the study and open it again."
            )


class Kind(StrEnum):
    GENOTYPES = "genotypes"
    EXPRESSION = "expression"


@dataclass(frozen=True, eq=False)
class Dataset:
    """Everything that was read, unfiltered.

    Attributes
    ----------
    aliases : other ids by which a sheet may name each sample
    n_query : how many of the last samples come from a second data set
    cohorts : the data set that each sample came from, if several were joined
    columns : what the data file itself says about its samples
    sources : the files that were read, which no export may overwrite
    provenance : how to read it again, for each data set that went into it
    notes : what users should know of how the files were read
    """

    kind: ClassVar[Kind]

    name: str
    sample_ids: Column
    feature_ids: Sequence[str]
    _: KW_ONLY
    aliases: tuple[Column, ...] = ()
    n_query: int = 0
    cohorts: Column = ()
    columns: Mapping[str, Column] = field(default_factory=dict)
    sources: tuple[Path, ...] = ()
    provenance: tuple[Provenance, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def n_samples(self) -> int:
        return len(self.sample_ids)

    @property
    def n_reference(self) -> int:
        return self.n_samples - self.n_query


@dataclass(frozen=True, eq=False)
class GenotypeDataset(Dataset):
    """Calls, and what is known of their markers.

    Attributes
    ----------
    off_autosomes : (m,), flags the markers on sex and mitochondrial chromosomes
    markers : if left out, it has an unknown place and unknown alleles for each marker
    matched : for each data set that was joined to the first, its samples and the markers it gave
    """

    kind = Kind.GENOTYPES

    genotypes: Genotypes
    off_autosomes: Bools
    mapped: MappedFile | None = None
    markers: MarkerMap = field(default_factory=lambda: MarkerMap.unknown(0))
    matched: tuple[tuple[slice, Bools], ...] = ()

    def __post_init__(self) -> None:
        if not len(self.markers.positions):
            object.__setattr__(self, "markers", MarkerMap.unknown(self.genotypes.n_markers))

    def checked_genotypes(self) -> Genotypes:
        """The calls, for a pass over them."""
        if self.mapped:
            self.mapped.check_unchanged()
        return self.genotypes


@dataclass(frozen=True, eq=False)
class ExpressionDataset(Dataset):
    """A table of measurements.

    Attributes
    ----------
    values : (n, m), as in the file. A missing value is NaN, and none is infinite
    descriptions : a symbol or title for each gene, where the file has any
    coordinates : the columns are ready-made axes, not genes
    """

    kind = Kind.EXPRESSION

    values: Floats
    descriptions: Sequence[str] = ()
    coordinates: bool = False
