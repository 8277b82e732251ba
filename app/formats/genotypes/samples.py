"""The ids of a genotype file's samples, and what else it says about them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from algorithms.errors import InputError
from app.formats.dataset import Column
from app.formats.text import UNREADABLE
from app.formats.wording import repeated, some_of

_SEXES = dict.fromkeys(("1", "M", "MALE"), "male") | dict.fromkeys(("2", "F", "FEMALE"), "female")


@dataclass(frozen=True)
class Samples:
    """The fields are those of `Dataset`."""

    ids: Column
    aliases: tuple[Column, ...] = ()
    columns: Mapping[str, Column] = field(default_factory=dict)


def named_samples(
    file: str,
    individuals: Sequence[str],
    families: Sequence[str] | None = None,
    columns: Mapping[str, Sequence[str]] | None = None,
) -> Samples:
    """The id is the IID, or FID_IID where IIDs repeat. Columns that say nothing are dropped."""
    ids = names = tuple(individuals)
    if not ids:
        raise InputError(f"{file} lists no samples, so it holds no genotypes to analyse.")
    if not all(ids):
        raise InputError(f"{file}: sample {ids.index('') + 1:,} has no id. Give it one.")
    if garbled := [name for name in ids if UNREADABLE in name]:
        raise InputError(f"{file}: cannot read the id {garbled[0]}. Save the file as UTF-8.")
    aliases: tuple[Column, ...] = ()
    if families is not None:
        aliases = (tuple(map("{}_{}".format, families, names)), names)
        ids = aliases[0] if repeated(names) else names
    if duplicates := repeated(ids):
        raise InputError(f"{file} has duplicate ids: {some_of(duplicates)}. Rename them.")
    filled = {name: tuple(cells) for name, cells in (columns or {}).items() if any(cells)}
    return Samples(ids, aliases, {name: cells for name, cells in filled.items() if cells != names})


def with_iid_aliases(samples: Samples) -> Samples:
    """For ids that PLINK wrote as FID_IID. Either part may hold more underscores."""
    after_last = tuple(name.rpartition("_")[2] for name in samples.ids)
    after_first = tuple(name.split("_", 1)[-1] for name in samples.ids)
    return replace(samples, aliases=(after_first, after_last))


def sex_of(code: str) -> str:
    return _SEXES.get(code.upper().removesuffix(".0"), "")
