"""How a setting is declared, and the settings that all data has."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Parameter:
    """A number from `low` to `high`, a switch, text, or one of `choices`, as its default is.

    It applies only while the setting named by `only_with` has the value given there.
    """

    name: str
    title: str
    help: str
    default: float | str
    low: float = 0
    high: float = 1
    choices: tuple[str, ...] = ()
    zero_means: str = ""
    rare: bool = False
    only_with: tuple[str, float | str] | None = None

    @property
    def is_whole(self) -> bool:
        return isinstance(self.default, int)

    def applies(self, settings: Settings) -> bool:
        return self.only_with is None or settings[self.only_with[0]] == self.only_with[1]


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


# fmt: off
DIMS = Parameter(
    "dims", "Axes", "How many axes to offer in the plots and to export.",
    default=10, low=1, high=1000, rare=True,
)

SEED = Parameter(
    "seed", "Random seed", "Seeds the draws, splits, starts and searches.",
    default=0, high=2**31 - 1, rare=True,
)
# fmt: on
