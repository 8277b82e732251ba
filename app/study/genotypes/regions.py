"""Stretches of the genome, as users type them, and the order of the markers along it."""

import re
from decimal import Decimal

import numpy as np

from algorithms.arrays import Bools, Ints
from algorithms.errors import InputError
from app.formats.marker_map import MarkerMap
from app.formats.sorting import natural_order
from app.formats.wording import some_of

_PLACE = r"(\d+(?:\.\d+)?)(?:([km])b?|bp)?"
_RANGE = re.compile(rf"(.+):{_PLACE}-{_PLACE}", re.IGNORECASE)
_UNITS = {"": 1, "k": 1_000, "m": 1_000_000}
# A comma parts regions, unless it groups the thousands of a position.
_GROUPED = re.compile(r"(?<=[:-])\d{1,3}(?:,\d{3})+(?![\d:])")
_EXAMPLE = "Write regions like 6:25M-35M, 8:7000000-13000000, or name a whole chromosome."


def in_regions(markers: MarkerMap, text: str) -> Bools:
    """Flag the markers in any of the regions. Both ends belong to a region."""
    text = re.sub(r"\s*[-–]\s*", "-", re.sub(r"\s*:\s*", ":", text))
    text = _GROUPED.sub(lambda number: number[0].replace(",", ""), text)
    inside = np.zeros(len(markers.positions), bool)
    for region in filter(None, re.split(r"[,;\s]+", text)):
        if found := _RANGE.fullmatch(region):
            on_chromosome = _on_chromosome(markers, found[1])
            start, end = _span(found)
            inside |= on_chromosome & (markers.positions >= start) & (markers.positions <= end)
        else:
            inside |= _on_chromosome(markers, region)
    return inside


def genome_order(markers: MarkerMap, chosen: Ints) -> tuple[Ints, Ints]:
    """The order that sorts the `chosen` markers, and then a rising number for their chromosomes.

    Markers with no place keep the file's order.
    """
    names = sorted(markers.chromosome_names, key=natural_order)
    rank = {name: index for index, name in enumerate(names)}
    ranks = np.array([rank[name] for name in markers.chromosome_names])[markers.chromosomes[chosen]]
    order = np.lexsort((markers.positions[chosen], ranks))
    return order, ranks[order]


def _span(found: re.Match[str]) -> tuple[int, int]:
    _, start, start_unit, end, end_unit = found.groups("")
    last = Decimal(end) * _UNITS[end_unit.lower()]
    first = Decimal(start) * _UNITS[start_unit.lower()]
    if not start_unit and (shared := Decimal(start) * _UNITS[end_unit.lower()]) <= last:
        first = shared  # 25-35M
    if first > last:
        raise InputError(f"The region {found[0]} ends before it starts. {_EXAMPLE}")
    return int(first), int(last)


def _on_chromosome(markers: MarkerMap, name: str) -> Bools:
    def plain(name: str) -> str:
        return name.casefold().removeprefix("chr")

    there = list(filter(None, markers.chromosome_names))
    if not there:
        raise InputError("Regions cannot be excluded, as this file names no chromosomes.")
    matches = np.array([plain(other) == plain(name) for other in markers.chromosome_names])
    if not matches.any():
        raise InputError(
            f'There is no chromosome "{name}". The file has {some_of(there)}. {_EXAMPLE}'
        )
    return np.asarray(matches[markers.chromosomes])
