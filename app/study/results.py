"""What an analysis returns. Arrays by sample have a row for every input sample, in order."""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from app.study.roles import Role

DRAWN_LABELS = "Lassoed classes are separable by construction, which can flatter the error."
ONLY_AUTOMATIC = "Only the automatic classifier gives probabilities and ancestry fractions."


@dataclass(frozen=True, eq=False)
class Filtering:
    """`left_out` says why a sample was not fitted. Those that are `projected` are still placed."""

    summary: str
    fitted: Bools
    call_rate: Floats
    left_out: tuple[str, ...]
    projected: Bools = field(default_factory=lambda: np.zeros(0, bool))

    def __post_init__(self) -> None:
        if not len(self.projected):
            object.__setattr__(self, "projected", np.zeros_like(self.fitted))

    @property
    def roles(self) -> tuple[str, ...]:
        names = (Role.EXCLUDED.value, Role.FITTED.value, Role.PROJECTED.value)
        return tuple(names[code] for code in (self.fitted + 2 * self.projected).tolist())


@dataclass(frozen=True, eq=False)
class Projection:
    """`axes` is NaN for a sample that was left out. `view` is the pair of axes to show first.

    `steered` says whether labels shaped the axes.
    """

    title: str
    axis_name: str
    axes: Floats
    shares: Floats | None
    view: tuple[int, int]
    steered: bool
    notes: tuple[str, ...] = ()
    axis_titles: tuple[str, ...] = ()  # For axes that are not all of one kind.

    def axis_title(self, axis: int) -> str:
        if self.axis_titles:
            return self.axis_titles[axis]
        share = "" if self.shares is None else f" ({self.shares[axis]:.1%})"
        return f"{self.axis_name} {axis + 1}{share}"


class Flag(IntEnum):
    """Why a call should not be trusted."""

    NONE = 0
    UNCERTAIN = 1
    OUTSIDE = 2  # Far from every known class.
    LITTLE_DATA = 3

    @property
    def text(self) -> str:
        return self.name.lower().replace("_", "-") if self else ""


@dataclass(frozen=True, eq=False)
class Ancestry:
    """What the automatic route for genotypes says beside its calls.

    Attributes
    ----------
    probabilities : (n, the calls' names), of belonging to each class. A known sample's are found
        without its own label, unless that is its class's only one.
    fractions : (n, the calls' names), the shares of a genome that are like each class
    groups : (n,), indices into `group_names`, the proposed new groups, or UNKNOWN
    doubted : (n,), known samples whose labels look wrong
    suggested : the samples whose labels would help most, best first
    """

    probabilities: Floats
    fractions: Floats
    group_names: tuple[str, ...]
    groups: Ints
    doubted: Bools
    suggested: Ints

    @cached_property
    def remarks(self) -> tuple[str, ...]:
        """For each sample, its new group, or that its label is doubted."""
        names = np.array([*self.group_names, "Label doubted", ""], object)
        return tuple(names[np.where(self.doubted, len(self.group_names), self.groups)].tolist())


@dataclass(frozen=True, eq=False)
class Calls:
    """`best` and `runner_up` index `names`, or are UNKNOWN. `axes_used` is None for all axes.

    `probability` is that of the call, where the route has an honest one. `held_out` flags the
    known samples that were called by a fit that had not seen them.
    """

    route: str
    names: tuple[str, ...]
    best: Ints
    runner_up: Ints
    flag: Ints
    axes_used: int | None
    probability: Floats | None = None
    held_out: Bools | None = None
    notes: tuple[str, ...] = ()
    ancestry: Ancestry | None = None

    @property
    def outside(self) -> Bools:
        return np.asarray(self.flag == Flag.OUTSIDE)

    @property
    def flag_counts(self) -> str:
        counts = [
            f"{n:,} {flag.text}" for flag in Flag if flag and (n := (self.flag == flag).sum())
        ]
        return f"Flagged: {', '.join(counts)}." if counts else ""

    @property
    def flags(self) -> tuple[str, ...]:
        texts = [flag.text for flag in Flag]
        return tuple(texts[flag] for flag in self.flag.tolist())


@dataclass(frozen=True, eq=False)
class Scree:
    """The leading axes' variance shares, and the number of groups that they suggest."""

    axis_name: str
    shares: Floats
    groups: int


@dataclass(frozen=True, eq=False)
class Reference:
    """What labels do not change. `neighbours`, (n, a few), lists each sample's nearest."""

    filtering: Filtering
    projection: Projection
    neighbours: Ints | None = None
