"""How classes are drawn. Styles go by name, so a population looks the same in every view."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Self


@dataclass(frozen=True)
class Look:
    """`colour_by` names a column, or is None for labels and calls."""

    colour_by: str | None = None
    styles: Mapping[str, int] = field(default_factory=dict)
    colours: Mapping[str, str] = field(default_factory=dict)
    hidden: frozenset[str] = frozenset()

    def covering(self, names: Iterable[str]) -> Self:
        """Give `names`, which are shown together, distinct styles. They keep those they have."""
        group = list(dict.fromkeys(names))
        owners: dict[int, str] = {}
        for name in group:
            if name in self.styles:
                owners.setdefault(self.styles[name], name)
        free = (style for style in count() if style not in owners)
        served = set(owners.values())
        added = {name: next(free) for name in group if name not in served}
        return replace(self, styles={**self.styles, **added}) if added else self

    def renamed(self, old: str, new: str) -> Self:
        """The look goes with the class, unless the new name has one already."""
        styles = {new: self.styles[old]} if old in self.styles else {}
        colours = {new: self.colours[old]} if old in self.colours else {}
        return replace(self, styles={**styles, **self.styles}, colours={**colours, **self.colours})

    def recoloured(self, name: str, colour: str) -> Self:
        return replace(self, colours={**self.colours, name: colour})

    def toggling(self, name: str) -> Self:
        return replace(self, hidden=self.hidden ^ {name})
