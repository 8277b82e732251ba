"""Join files that hold different markers of the same samples."""

from collections.abc import Iterable, Sequence

import numpy as np

from algorithms.arrays import Bools, Ints
from algorithms.errors import InputError
from algorithms.work import Progress
from app.formats.genotypes.builder import GenotypeBuilder
from app.formats.marker_map import MarkerMap
from app.formats.wording import some_of


def join(parts: Iterable[GenotypeBuilder], progress: Progress) -> GenotypeBuilder:
    """Each part is taken in before the next is asked for, so only one's calls are held twice."""
    remaining = iter(parts)
    seen = [next(remaining)]
    whole = GenotypeBuilder(f"{seen[0].file} with the other files", seen[0].samples)
    whole.extend(seen[0], None, progress)
    for part in remaining:
        whole.extend(part, _sample_order(seen[0], part), progress)
        part.samples = whole.samples  # A biobank's ids are too many to keep for each file.
        seen.append(part)
    _check_distinct([part for part in seen if part.ids], progress)
    return whole


def _sample_order(first: GenotypeBuilder, other: GenotypeBuilder) -> Ints | None:
    """Where `other` has each of the samples of `first`; None if in the same places."""
    wanted, found = first.samples.ids, other.samples.ids
    if wanted == found:
        return None
    place = {name: index for index, name in enumerate(found)}
    if strangers := sorted(place.keys() ^ set(wanted)):
        raise InputError(
            f"{first.file} and {other.file} do not hold the same samples: only one of them has "
            f"{some_of(strangers)}. Files that are opened together are parts of one cohort."
        )
    return np.array([place[name] for name in wanted])


def _check_distinct(builders: Sequence[GenotypeBuilder], progress: Progress) -> None:
    """A marker is known by its place and alleles, or by its id where one file gives no place."""
    maps = [builder.markers() for builder in builders]
    placed = [markers.is_placed for markers in maps]
    keys = [_place_keys(markers) for markers in maps]
    _refuse_shared(builders, keys, placed)
    if all(flags.all() for flags in placed):
        return
    keys = []
    for builder in builders:
        progress(f"Joining {builder.file}", None)
        keys.append(_hashes(builder.ids))
    unplaced = np.concatenate([own[~flags] for own, flags in zip(keys, placed, strict=True)])
    unplaced = unplaced[unplaced != hash(".")]  # A dot is no id.
    _refuse_shared(builders, keys, [np.isin(own, unplaced) for own in keys])


def _hashes(names: Iterable[str]) -> Ints:
    return np.fromiter(map(hash, names), np.int64)


def _place_keys(markers: MarkerMap) -> Ints:
    """The same whichever of the two alleles is counted."""
    names = (f"chr{name.lower().removeprefix('chr')}" for name in markers.chromosome_names)
    alleles = _hashes(markers.allele_names)
    pairs = alleles[markers.counted] + alleles[markers.other]
    return np.asarray(_hashes(names)[markers.chromosomes] + markers.positions + pairs)


def _refuse_shared(
    builders: Sequence[GenotypeBuilder], keys: list[Ints], compared: list[Bools]
) -> None:
    """A key may repeat within a file, but not between files."""
    if len(builders) < 2:
        return
    each = [np.sort(own[flags]) for own, flags in zip(keys, compared, strict=True)]
    every = np.sort(np.concatenate([np.delete(own, _repeats(own)) for own in each]))
    if not len(shared := every[_repeats(every)]):
        return
    holders = [
        (builder, int(at))
        for builder, own, flags in zip(builders, keys, compared, strict=True)
        for at in np.flatnonzero(flags & (own == shared[0]))[:1]
    ]
    (one, at), (other, _) = holders[:2]
    raise InputError(
        f"{one.file} and {other.file} hold the same marker, {one.ids[at]} (repeats in all: "
        f"{len(shared):,}). Files that are opened together must hold different markers, such as "
        "a chromosome each."
    )


def _repeats(ordered: Ints) -> Ints:
    return np.flatnonzero(ordered[1:] == ordered[:-1])
