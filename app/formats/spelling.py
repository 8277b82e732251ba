"""Labels that differ only by a slip of letter case."""

import re
from collections import Counter
from collections.abc import Mapping

from app.formats.dataset import Column
from app.formats.wording import some_of

_SHORTEST_CASELESS = 3  # "Aa" and "aa" may be two classes; "Han" and "HAN" are not.
_ALLELE_PAIRS = re.compile(r"(?:([a-z])\1[ /;_-]?)+", re.I)
_WORD = re.compile(r"[^\W\d_]+")


def spelling_key(value: str) -> str:
    """Equal for Han, HAN and han. In AaBb or mRNA, the case is meant."""
    is_plain = all(word.isupper() or word[1:] == word[1:].lower() for word in _WORD.findall(value))
    is_slip = is_plain and len(value) >= _SHORTEST_CASELESS and not _ALLELE_PAIRS.fullmatch(value)
    return value.casefold() if is_slip else value


def one_spelling(columns: Mapping[str, Column]) -> tuple[dict[str, Column], list[str]]:
    """Each value in its commonest spelling, and a note for each column that this changes."""
    spelt, notes = dict(columns), []
    for name, cells in columns.items():
        counts = Counter(cells)
        if len(set(map(str.casefold, counts))) == len(counts):
            continue
        commonest: dict[str, str] = {}
        usual = {v: commonest.setdefault(spelling_key(v), v) for v, _ in counts.most_common()}
        if merged := [f"{value} as {other}" for value, other in usual.items() if value != other]:
            spelt[name] = tuple(usual[cell] for cell in cells)
            notes.append(f'In "{name}", letter case is ignored, to read {some_of(merged)}.')
    return spelt, notes
