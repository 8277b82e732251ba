"""Match a second data set's markers to the reference's, or say why they do not match."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Bools, Ints
from algorithms.errors import InputError
from algorithms.genotypes.frequencies import (
    Agreement,
    Frequencies,
    agreement,
    are_opposite,
    are_uncertain,
    frequencies_of,
)
from algorithms.genotypes.packed import PackedGenotypes
from algorithms.genotypes.variants_only import lacks_one_homozygote
from algorithms.work import Progress
from app.formats.dataset import GenotypeDataset
from app.formats.wording import counted, some_of
from app.study.genotypes.alleles import Verdict, judge, names_both, usual_alleles
from app.study.genotypes.loci import NO_KEY, PLACES, STAGE, id_keys, pairs_with_one_key, place_keys

_ENOUGH_MARKERS, _ENOUGH_SHARE = 1_000, 0.1  # Either will do. The share is of the reference's.
_MOST_DIFFERENT = 0.25  # Of the markers found. Among unrelated SNPs it is over a half.
_LEAST_SLOPE, _USUAL_SLOPE = 0.3, 0.7
# Only rare alleles show that they are reversed. The others stay, and shrink a place by twice this.
_MOST_REVERSED = 0.02

_VARIANTS_ONLY = (
    "it lists only variants: no call is homozygous for the reference genome's allele. That would "
    "misplace every sample. Call the genotypes at all of the markers, variant or not."
)


@dataclass(frozen=True, eq=False)
class Match:
    """The reference's columns `own` take their calls from the query's columns `theirs`.

    Attributes
    ----------
    mirrored : the two count opposite alleles
    verdicts : how each pair's alleles compare
    dropped : how many of the reference's columns were found but cannot be used, by reason
    variants_only : the query has no homozygotes of the reference genome's allele
    """

    key: str
    own: Ints
    theirs: Ints
    mirrored: Bools
    verdicts: Ints
    dropped: dict[Verdict, int]
    agreement: Agreement
    variants_only: bool

    @property
    def not_seen(self) -> Bools:
        """Columns whose allele no query sample has, so that every call is 0."""
        return np.asarray(self.verdicts == Verdict.NOT_SEEN)

    @property
    def found(self) -> int:
        return len(self.own) + sum(self.dropped.values())

    def count(self, verdict: Verdict) -> int:
        return int((self.verdicts == verdict).sum())


def match_markers(first: GenotypeDataset, query: GenotypeDataset, progress: Progress) -> Match:
    """By position or by id: whichever passes the checks with more markers."""
    sides = (
        frequencies_of(first.checked_genotypes(), first.n_reference, progress),
        frequencies_of(query.checked_genotypes(), query.n_samples, progress),
    )
    keys, matches = {}, []
    for key, keys_of in (("position", place_keys), ("id", id_keys)):
        numbers: dict[str, int] = {}
        keys[key] = keys_of(first, numbers, progress), keys_of(query, numbers, progress)
        progress(STAGE, None)
        matches.append(_match(key, first, query, *pairs_with_one_key(*keys[key]), *sides))
    needed = min(_ENOUGH_MARKERS, max(1, round(_ENOUGH_SHARE * len(first.feature_ids))))
    faults = {match: _fault(match, needed, first, query) for match in matches}
    if sound := [match for match in matches if len(match.own) >= needed and not faults[match]]:
        # Placeholders can match many columns, and pass only by being too few to judge.
        return max(sound, key=lambda match: len(match.own) * match.agreement.slope)
    best = max(matches, key=lambda match: match.found)
    raise InputError(
        faults[best]
        or f"{query.name} and {first.name} have too few usable markers in common: "
        f"{len(best.own):,}, where {needed:,} are needed. "
        f"{_cause(best, needed, first, query, *keys['position'])}"
    )


def match_notes(match: Match, first: GenotypeDataset, query: GenotypeDataset) -> list[str]:
    used, total, fit = len(match.own), len(first.feature_ids), match.agreement
    counts = {
        "Alleles swapped, and repaired": _swaps(match, first, query),
        "Read from the other strand": match.count(Verdict.FLIPPED),
        "Dropped as their strand cannot be told (A/T, C/G)": match.dropped[Verdict.AMBIGUOUS],
        "Dropped as their alleles differ": match.dropped[Verdict.DIFFERENT],
        "Dropped as repeated": match.dropped[Verdict.UNNAMED],
        "Dropped as their alleles seem reversed": match.dropped[Verdict.REVERSED],
        "Dropped as their minor alleles may differ": match.dropped[Verdict.UNORIENTED],
    }
    notes = [
        f"{query.name}: {counted(query.n_samples, 'sample')}, with {used:,} of the {total:,} "
        f"markers ({used / total:.0%}), matched by {match.key}.",
        *(f"{what}: {count:,}." for what, count in counts.items() if count),
    ]
    if unnamed := match.count(Verdict.UNNAMED):
        notes.append(
            f"Alleles are not named at {unnamed:,} markers, so both files are taken to count the "
            "same one. Only the allele frequencies could be checked."
        )
    if _is_doubtful(fit):
        notes.append(
            f"Check the alleles: {_disagreement(fit)}. Some may be misnamed, or the samples may be "
            "of a distant population."
        )
    return notes


def _swaps(match: Match, first: GenotypeDataset, query: GenotypeDataset) -> int:
    """How many named pairs of alleles the two files list in opposite orders."""
    swapped = match.mirrored
    for genotypes, columns in ((first.genotypes, match.own), (query.genotypes, match.theirs)):
        if not isinstance(genotypes, PackedGenotypes):
            return 0  # Dosages do not keep the file's order.
        swapped = swapped ^ genotypes.counts_first[columns]
    swapped = swapped[match.verdicts <= Verdict.FLIPPED]
    # Formats differ in which allele they list first, so the commoner order is the norm.
    return int(min(swapped.sum(), (~swapped).sum()))


def _match(
    key: str,
    first: GenotypeDataset,
    query: GenotypeDataset,
    own: Ints,
    theirs: Ints,
    reference: Frequencies,
    added: Frequencies,
) -> Match:
    verdicts, mirrored = judge(first.markers, query.markers, own, theirs)
    _withdraw_unsafe(verdicts, own, theirs, query)
    # Of a marker that was typed twice, the copy with more calls is taken.
    order = np.lexsort((-added.calls[theirs], verdicts, own))
    best = order[np.diff(own[order], prepend=-1) > 0]
    repeated = (np.bincount(own)[own] > 1) | (np.bincount(theirs)[theirs] > 1)
    usable = (verdicts < Verdict.UNNAMED) | ((verdicts == Verdict.UNNAMED) & ~repeated)
    lost = np.bincount(verdicts[best[~usable[best]]], minlength=len(Verdict))
    own, theirs, verdicts, mirrored = (
        values[best[usable[best]]] for values in (own, theirs, verdicts, mirrored)
    )
    expected, seen = reference.of(own), added.of(theirs)
    seen = replace(seen, shares=np.abs(mirrored - seen.shares) * (verdicts != Verdict.NOT_SEEN))
    fit, unnamed = agreement(expected, seen), np.flatnonzero(verdicts == Verdict.UNNAMED)
    # Of an allele that a file does not name, it cannot list a homozygote.
    pairs = np.flatnonzero((verdicts <= Verdict.FLIPPED) & names_both(query.markers)[theirs])
    variants_only = lacks_one_homozygote(seen.tally.codes[pairs], expected.of(pairs))
    verdicts[unnamed[are_uncertain(expected.of(unnamed), seen.of(unnamed))]] = Verdict.UNORIENTED
    if fit.reversed and not fit.inbred:
        verdicts[are_opposite(expected, seen)] = Verdict.REVERSED
    keep = verdicts <= Verdict.UNNAMED
    lost += np.bincount(verdicts[~keep], minlength=len(Verdict))
    dropped = {verdict: int(lost[verdict]) for verdict in Verdict}
    columns = own[keep], theirs[keep], mirrored[keep] > 0, verdicts[keep]
    return Match(key, *columns, dropped, fit, variants_only)


def _withdraw_unsafe(verdicts: Ints, own: Ints, theirs: Ints, query: GenotypeDataset) -> None:
    """Overrule the verdicts that other pairs put in doubt."""
    m = len(query.feature_ids)
    # A column that fits one variant as it stands is not another variant from the other strand.
    fits = np.bincount(theirs[verdicts == Verdict.SAME_STRAND], minlength=m) > 0
    verdicts[(verdicts == Verdict.FLIPPED) & fits[theirs]] = Verdict.DIFFERENT
    # An allele is absent only from a locus whose other alleles the reference knows.
    many = verdicts == Verdict.MANY_BASES
    fits |= np.bincount(theirs[many], minlength=m) > 0
    known = np.bincount(own, fits[theirs])[own] > 0
    verdicts[(verdicts == Verdict.NOT_SEEN) & ~known] = Verdict.DIFFERENT
    if (verdicts == Verdict.FLIPPED).any():
        doubted = np.bincount(theirs[many], minlength=m) > 0
        verdicts[np.bincount(own, doubted[theirs])[own] > 0] = Verdict.AMBIGUOUS


def _fault(match: Match, needed: int, first: GenotypeDataset, query: GenotypeDataset) -> str:
    """Why enough markers were found, and yet are not the same ones."""
    if match.found < needed:
        return ""
    start = f"{query.name} has {match.found:,} of the markers of {first.name} by {match.key}, but"
    other = "another genome build" if match.key == "position" else "ids that name other markers"
    if (different := match.dropped[Verdict.DIFFERENT]) > _MOST_DIFFERENT * match.found:
        own, theirs = (some_of(sorted(usual_alleles(x.markers)[:4])) for x in (first, query))
        if own != theirs:
            return f"{start} its alleles are {theirs}, not {own}. Export both with the same names."
        return f"{start} {different:,} of them have other alleles. The likely cause is {other}."
    if match.variants_only:
        return f"{start} {_VARIANTS_ONLY}"
    fit, unnamed = match.agreement, match.count(Verdict.UNNAMED) + match.dropped[Verdict.UNORIENTED]
    if unnamed > match.found / 2 and _is_doubtful(fit):
        return (
            f"{start} {_disagreement(fit)}. The alleles are not named, and the files seem to count "
            "different ones. Use a format that names them, such as VCF or PLINK bed."
        )
    if fit.at_most < _LEAST_SLOPE:
        return f"{start} {_disagreement(fit)}. The likely cause is misnamed alleles, or {other}."
    if fit.reversed > _MOST_REVERSED and not fit.inbred:
        return (
            f"{start} {_disagreement(fit)}. The likely cause is that REF and ALT were exchanged "
            "without the calls, as when PLINK reorders alleles. Export the file again."
        )
    return ""


def _is_doubtful(fit: Agreement) -> bool:
    return fit.at_most < _USUAL_SLOPE or fit.reversed > _MOST_REVERSED


def _disagreement(fit: Agreement) -> str:
    if fit.at_most < _USUAL_SLOPE:
        return f"the allele frequencies do not agree (slope {fit.slope:.2f}, where 1 is usual)"
    return f"at least {fit.reversed:.0%} of the rare alleles are the common ones there"


def _cause(
    best: Match,
    needed: int,
    first: GenotypeDataset,
    query: GenotypeDataset,
    own: Ints,
    theirs: Ints,
) -> str:
    """Of too little overlap. `own` and `theirs` are the keys of places."""
    if best.variants_only:
        return f"The likely cause is that {_VARIANTS_ONLY}"
    if best.found >= needed and best.dropped[Verdict.UNORIENTED]:
        return "The alleles are not named. Use a format that names them, such as VCF or PLINK bed."
    if best.found >= needed:
        return f"Another {best.found - len(best.own):,} are A/T or C/G, repeated, or differ."
    if len(theirs) < 2 * needed and 2 * best.found > len(theirs):
        return (
            f"{query.name} holds only {len(theirs):,} markers. To use so few, first cut "
            f"{first.name} down to the same ones, as with plink2 --extract."
        )
    own, theirs = own[own != NO_KEY], theirs[theirs != NO_KEY]
    ids = f"ids such as {query.feature_ids[0]}, against {first.feature_ids[0]}"
    if not len(own) or not len(theirs):
        unplaced = query if len(own) else first
        return f"{unplaced.name} gives no positions, and it has {ids}. Give both the same ids."
    if not np.isin(theirs // PLACES, own // PLACES).any():
        names = (some_of(x.markers.chromosome_names, 3) for x in (query, first))
        return f"Its chromosomes are {', against '.join(names)}. Give both the same names."
    if any(np.isin(theirs + shift, own).sum() >= needed for shift in (-1, 1)):
        return "Its positions are off by one: one of the files counts them from 0."
    return (
        "The likely cause is another genome build, or another array. Lift one file over to the "
        f"other's build, or give both the same ids: it has {ids}."
    )
