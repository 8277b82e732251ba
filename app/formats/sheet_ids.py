"""Find the column of a sheet that holds the data's ids."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from app.formats.dataset import Dataset

_ID_HEADING = re.compile(
    r"#?\s*(i?id|name|(sample|ind|indiv|individual)s?([ _.-]?(id|name))?)", re.I
)
_MOST_COLUMNS_SEARCHED = 60


def is_id_heading(cell: str) -> bool:
    return bool(_ID_HEADING.fullmatch(cell))


class IdIndex:
    """Looks up a sample by its id, then by an alias, then ignoring letter case."""

    def __init__(self, dataset: Dataset) -> None:
        spellings = [dataset.sample_ids, *dataset.aliases]
        self._exact = _unambiguous(reversed(spellings), str)
        self._caseless = _unambiguous(reversed(spellings), _fold)

    def find(self, text: str) -> int | None:
        return self._exact[text] if text in self._exact else self._caseless.get(_fold(text))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _unambiguous(
    spellings: Iterable[tuple[str, ...]], key: Callable[[str], str]
) -> dict[str, int | None]:
    """Later spellings win. A text that fits two samples finds neither."""
    index: dict[str, int | None] = {}
    for ids in spellings:
        found: dict[str, int | None] = {}
        for sample, text in enumerate(map(key, ids)):
            found[text] = None if text in found else sample
        index |= found
    return index


@dataclass(frozen=True)
class IdMatch:
    """The id's column, or those of FID and IID, and the sample that each row names."""

    columns: tuple[int, ...]
    samples: list[int | None]

    @property
    def count(self) -> int:
        return len(set(self.samples) - {None})


def best_match(rows: list[list[str]], index: IdIndex) -> IdMatch:
    """Prefer a column that is headed as the id, then the one that matches the most samples.

    The heading comes first because, where ids are numbers, row numbers match them too.
    """
    width = min(max(map(len, rows)), _MOST_COLUMNS_SEARCHED)
    choices = [(column,) for column in range(width)]
    pairs = [(column, column + 1) for column in range(min(width - 1, 3))]

    def match(columns: tuple[int, ...]) -> IdMatch:
        cells = slice(columns[0], columns[-1] + 1)
        return IdMatch(columns, [index.find("_".join(row[cells])) for row in rows])

    def merit(candidate: IdMatch) -> tuple[bool, int, bool]:
        first = next((n for n, sample in enumerate(candidate.samples) if sample is not None), 0)
        headings = [_headings(row, rows[first], candidate) for row in rows[:first]]
        headed = any(cells and is_id_heading(cells[-1]) for cells in headings)
        family = any(cells and cells[0].lstrip("#").upper() == "FID" for cells in headings)
        return headed and 2 * candidate.count > most, candidate.count, family

    candidates = [match(columns) for columns in [*choices, *pairs]]
    most = max(candidate.count for candidate in candidates)
    return max(candidates, key=merit)


def _headings(header: list[str], row: list[str], match: IdMatch) -> list[str]:
    """The cells of `header` above the match's columns. R's header is one short."""
    aligned = ["", *header] if len(header) == len(row) - 1 else header
    return aligned[match.columns[0] : match.columns[-1] + 1]
