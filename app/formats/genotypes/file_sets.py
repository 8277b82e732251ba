"""Files that belong together: the members of a set, and the parts of one cohort."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from algorithms.errors import InputError
from app.formats.genotypes.builder import GenotypeBuilder
from app.formats.streams import PACKED_SUFFIXES, plain_name, stem_of


@dataclass(frozen=True)
class Part:
    """What a reader makes of one file or set. `title` names the format."""

    title: str
    builder: GenotypeBuilder
    sources: tuple[Path, ...]
    notes: list[str] = field(default_factory=list)


def find_member(prefix: Path, suffixes: Sequence[str]) -> Path | None:
    """The first file that is named `prefix` and one of `suffixes`, compressed or not."""
    names = (
        Path(f"{prefix}{spelling}{packing}")
        for suffix in suffixes
        for packing in ("", *PACKED_SUFFIXES)
        for spelling in (suffix, suffix.upper())
    )
    return next((path for path in names if path.is_file()), None)


def prefix_of(path: Path) -> Path:
    return path.with_name(stem_of(path))


def beside(path: Path, *suffixes: str) -> Path:
    """Another member of the set that `path` is in."""
    if member := find_member(prefix_of(path), suffixes):
        return member
    raise InputError(
        f"{prefix_of(path).name}{suffixes[0]} is missing from {path.parent}. "
        f"{path.name} is one of a set of files, which must lie side by side under one name."
    )


def check_not_compressed(path: Path) -> None:
    """For a file that is read in place."""
    if plain_name(path) != path.name:
        raise InputError(f"{path.name} is compressed. Unpack it to {plain_name(path)} first.")
