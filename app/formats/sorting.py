"""The order in which names sort."""

import re


def natural_order(text: str) -> list[tuple[int, str]]:
    """A sort key under which "pop2" comes before "pop10"."""
    parts = re.split(r"(\d+)", text.casefold())
    return [(len(part) if part.isdecimal() else 0, part) for part in parts] + [(0, text)]
