"""Which samples are fitted, projected or excluded, and at which markers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.errors import InputError
from algorithms.genotypes.kinship import THIRD_DEGREE, Pairs, set_aside
from algorithms.genotypes.pruning import prune, window_starts
from algorithms.genotypes.quality import Kept, apply_filters, narrowed, too_few_calls
from algorithms.genotypes.uneven_gaps import evened
from algorithms.work import Progress
from app.formats.dataset import GenotypeDataset
from app.study.genotypes.casting import Cast, cast_by_choice, listed
from app.study.genotypes.regions import genome_order, in_regions
from app.study.genotypes.sample_checks import call_rates, heterozygosities, relatives, usual_range
from app.study.genotypes.subset import Subset, subset_of
from app.study.parameters import Settings
from app.study.recipe import Recipe
from app.study.results import Filtering
from app.study.roles import Role

# A projected sample cannot harm the axes, so it needs only enough calls to have a place.
_FEWEST_CALLS_TO_PLACE = 50
_MOST_BY_ROWS = 5_000  # Projected samples. More are streamed.
_STREAMED = "The projected samples are many, so they are placed in a streaming pass."
_A_REFERENCE = 100  # Samples. So many give axes, however many more are projected on them.


@dataclass(frozen=True, eq=False, kw_only=True)
class Screened(Filtering):
    """A filtering of genotypes, with what it was decided on.

    Attributes
    ----------
    kept : its samples are the fitted ones
    judged : what was kept before heterozygosity, kinship and linkage were looked at
    in_play : the markers that were not dropped for where they lie
    set_apart : how many samples each step took out of the fit, in the order applied
    uneven : (n,), fitted samples whose gaps follow allele frequency, as too many do to project
    pairs : the relatives, if they were looked for
    subset : if the fitted samples are too many, those that stand for them
    streams : the other samples are placed in passes over the calls
    """

    settings: Settings
    kept: Kept
    judged: Kept
    in_play: Ints
    set_apart: dict[str, int]
    uneven: Bools
    pairs: Pairs | None
    subset: Subset | None
    streams: bool


def screen(dataset: GenotypeDataset, recipe: Recipe, progress: Progress) -> Screened:
    """Apply the user's roles, and then the filters."""
    genotypes, settings = dataset.checked_genotypes(), recipe.settings
    off = dataset.off_autosomes & (not settings["sex_chromosomes"])
    text = settings["exclude_regions"]
    inside = in_regions(dataset.markers, text) if text else None
    in_play = np.flatnonzero(~off if inside is None else ~(off | inside))
    filtered = partial(
        apply_filters,
        genotypes,
        off,
        settings["maf"],
        settings["call_rate"],
        progress,
        in_regions=inside,
        max_heterozygosity=settings["marker_het"],
    )

    cast = Cast(dataset)
    cast_by_choice(cast, dataset, recipe)
    if least := settings["sample_call_rate"]:
        rates = call_rates(dataset, in_play, progress)
        notes = [f"excluded for a call rate of {rate:.1%}" for rate in rates]
        cast.give(Role.EXCLUDED, rates < least, "for their call rate", notes)
    kept = judged = filtered(candidates=cast.candidates())
    _drop_empty(cast, kept)

    if deviations := settings["sample_het"]:
        rates = heterozygosities(dataset, judged, progress)
        low, high = usual_range(rates[judged.samples], deviations)
        notes = [f"excluded for a heterozygosity of {rate:.3f}" for rate in rates]
        unusual = cast.fitted & ((rates < low) | (rates > high))
        cast.give(Role.EXCLUDED, unusual, "for their heterozygosity", notes)
    pairs = None
    if most := settings["max_kinship"]:
        pairs = relatives(dataset, judged, min(most, THIRD_DEGREE), progress)
        _project_relatives(cast, dataset, pairs.where(pairs.kinship > most), judged.calls, progress)
    while True:  # Until the markers are those of the very samples that are fitted.
        if (cast.fitted != kept.samples).any():
            kept = filtered(candidates=cast.candidates())
        kept, uneven = evened(genotypes, kept, progress)
        # Projection is right under any gaps, but needs a reference.
        enough = min(_A_REFERENCE, judged.samples.sum() / 2)
        if uneven.any() and (kept.samples & ~uneven).sum() >= enough:
            cast.give(Role.PROJECTED, uneven, "for gaps that follow allele frequency")
            continue
        if settings["prune"]:
            kept = _pruned(dataset, kept, settings, progress)
        _drop_empty(cast, kept)
        if (cast.fitted == kept.samples).all():
            break

    projected = cast.placed & ~kept.samples
    subset = subset_of(dataset.sample_ids, kept.samples, settings["fit_at_most"])
    streams = bool(subset or projected.sum() > _MOST_BY_ROWS)
    route = [subset.summary if subset else _STREAMED] * streams
    return Screened(
        " ".join([_summary(dataset, kept, cast), *route, *_overlaps(dataset, kept)]),
        kept.samples,
        kept.calls / len(kept.markers),
        tuple(cast.notes),
        projected,
        settings=settings,
        kept=kept,
        judged=judged,
        in_play=in_play,
        set_apart=cast.counts,
        uneven=uneven,
        pairs=pairs,
        subset=subset,
        streams=streams,
    )


def _drop_empty(cast: Cast, kept: Kept) -> None:
    m = len(kept.markers)
    unplaceable = ~cast.fitted & (kept.calls < _fewest_to_place(kept))
    unfit = cast.fitted & ~kept.samples | too_few_calls(kept.calls, kept.samples)
    if (empty := unfit | unplaceable).any():
        notes = [f"too few calls: {calls:.0f} of {m} markers" for calls in kept.calls]
        cast.give(Role.EXCLUDED, empty, "for too few calls", notes)


def _fewest_to_place(kept: Kept) -> float:
    return min(_FEWEST_CALLS_TO_PLACE, len(kept.markers) / 10)


def _overlaps(dataset: GenotypeDataset, kept: Kept) -> Iterator[str]:
    """What the filters leave of each further data set's markers. Next to none is refused."""
    for samples, given in dataset.matched:
        name, usable = dataset.cohorts[samples.start], int(given[kept.markers].sum())
        if usable < _fewest_to_place(kept):
            raise InputError(
                f"The filters leave {usable:,} of the {given.sum():,} markers that {name} shares "
                f"with {dataset.name}, too few to place its samples. Loosen the marker filters."
            )
        yield f"{name} has {usable:,} of the kept markers."


def _project_relatives(
    cast: Cast, dataset: GenotypeDataset, pairs: Pairs, calls: Floats, progress: Progress
) -> None:
    pairs, notes = pairs.among(cast.fitted), [""] * dataset.n_samples
    for sample, pair in set_aside(pairs, calls, progress).items():
        relative = dataset.sample_ids[pairs.first[pair] + pairs.second[pair] - sample]
        kinship = pairs.kinship[pair]
        notes[sample] = f"projected only as a relative of {relative} (kinship {kinship:.3f})"
    cast.give(Role.PROJECTED, np.array([bool(note) for note in notes]), "as relatives", notes)


def _pruned(dataset: GenotypeDataset, kept: Kept, settings: Settings, progress: Progress) -> Kept:
    order, chromosome = genome_order(dataset.markers, kept.markers)
    markers, genotypes = kept.markers[order], dataset.checked_genotypes()
    place, reach = np.arange(len(markers)), settings["prune_window"] - 1
    if settings["prune_kb"]:
        placed = dataset.markers.is_placed[markers]
        if not placed.any():
            raise InputError(
                "This file gives no positions, so LD windows cannot be set in kb. "
                "Set them in markers."
            )
        place, reach = dataset.markers.positions[markers], 1000 * settings["prune_kb"]
        # A marker with no place is near to none.
        chromosome = np.where(placed, chromosome, -1 - np.arange(len(markers)))
    starts, keep = window_starts(chromosome, place, reach), np.empty(len(markers), bool)
    keep[order] = prune(genotypes, kept.samples, markers, starts, settings["prune_r2"], progress)
    return narrowed(genotypes, kept, keep, "in linkage disequilibrium", progress)


def _summary(dataset: GenotypeDataset, kept: Kept, cast: Cast) -> str:
    summary = f"Kept {len(kept.markers):,} of {len(dataset.feature_ids):,} markers."
    if any(kept.dropped.values()):
        summary += f" Dropped: {listed(kept.dropped)}."
    if cast.counts:
        fitted = f"{kept.samples.sum():,} of {dataset.n_samples:,}"
        summary += f" Fitted {fitted} samples: {listed(cast.counts)}."
    return summary
