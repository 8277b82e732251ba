"""Counts and lists, as messages give them."""

from collections import Counter
from collections.abc import Iterable, Sequence


def repeated(values: Iterable[str]) -> list[str]:
    return [value for value, count in Counter(values).items() if count > 1]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def some_of(values: Sequence[str], most: int = 5) -> str:
    """A list that is short enough for a message."""
    more = f" and {len(values) - most:,} more" if len(values) > most else ""
    return ", ".join(values[:most]) + more
