"""What every reader returns."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from algorithms.arrays import Bools
from algorithms.errors import InputError
from algorithms.genotypes.packed import PackedGenotypes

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
                f"{self.path.name} has changed on disk. Save your labels and open it again."
            )


@dataclass(frozen=True, eq=False)
class Dataset:
    """Everything that was read, unfiltered.

    Attributes
    ----------
    aliases : other ids by which a sheet may name each sample
    columns : what the data file itself says about its samples
    off_autosomes : (m,), markers on sex and mitochondrial chromosomes
    sources : the files that were read, which no export may overwrite
    """

    name: str
    sample_ids: Column
    marker_ids: Sequence[str]
    genotypes: PackedGenotypes
    off_autosomes: Bools
    aliases: tuple[Column, ...] = ()
    columns: Mapping[str, Column] = field(default_factory=dict)
    sources: tuple[Path, ...] = ()
    mapped: MappedFile | None = None

    @property
    def n_samples(self) -> int:
        return len(self.sample_ids)

    def checked_genotypes(self) -> PackedGenotypes:
        """The calls, for a pass over them."""
        if self.mapped:
            self.mapped.check_unchanged()
        return self.genotypes


def repeated(values: Iterable[str]) -> list[str]:
    return [value for value, count in Counter(values).items() if count > 1]


def some_of(values: Sequence[str], most: int = 5) -> str:
    """A list that is short enough for a message."""
    more = f" and {len(values) - most:,} more" if len(values) > most else ""
    return ", ".join(values[:most]) + more
