"""A long column of few distinct words, which is worked on by number and not word by word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from app.formats.marker_map import Codes


@dataclass(frozen=True, eq=False)
class Coded(Sequence[str]):
    """`codes` index `names`."""

    names: list[str]
    codes: Codes

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return Coded(self.names, self.codes[at])
        return self.names[self.codes[at]]

    def __iter__(self) -> Iterator[str]:
        return map(self.names.__getitem__, self.codes.tolist())
