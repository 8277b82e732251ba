"""What an analysis returns. Arrays by sample have a row for every input sample, in order."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from algorithms.arrays import Bools, Floats, Ints
from app.study.plan import Route, Scenario

if TYPE_CHECKING:
    from algorithms.evaluation.statistics import Summary

DRAWN_LABELS = "Lassoed classes are separable by construction, which can flatter the error."


@dataclass(frozen=True, eq=False)
class Filtering:
    """`left_out` says why a sample was not fitted, and is empty for the others."""

    n_markers: int
    dropped: Mapping[str, int]
    fitted: Bools
    call_rate: Floats
    left_out: tuple[str, ...]

    @property
    def reasons(self) -> str:
        return ", ".join(f"{count:,} {reason}" for reason, count in self.dropped.items() if count)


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


@dataclass(frozen=True, eq=False)
class Calls:
    """`best` and `runner_up` index `names`, or are UNKNOWN. `axes_used` is None for all axes.

    `outside` flags the samples that are far from every known class.
    """

    route: str
    names: tuple[str, ...]
    best: Ints
    runner_up: Ints
    outside: Bools
    axes_used: int | None

    @property
    def flags(self) -> tuple[str, ...]:
        return tuple("outside" if far else "" for far in self.outside.tolist())


@dataclass(frozen=True, eq=False)
class Scree:
    """The leading axes' variance shares, and the number of groups that they suggest."""

    axis_name: str
    shares: Floats
    groups: int


@dataclass(frozen=True, eq=False)
class RouteErrors:
    """One route in one scenario. The arrays hold a percentage for each finished trial.

    `with_known` is the paper's figure, and belongs to its protocols only.
    """

    scenario: Scenario
    route: Route
    percent_known: Floats
    errors: Floats
    errors_all: Floats
    unlabelled: Summary
    with_known: Summary | None
    best: bool
    note: str


@dataclass(frozen=True, eq=False)
class Comparison:
    rows: tuple[RouteErrors, ...]
    done: int
    total: int
    notes: tuple[str, ...]
    settings: str
