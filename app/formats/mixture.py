"""Mixed ancestry as text in one cell: "Han=0.25; Japanese=0.75"."""

import re
from collections.abc import Mapping

# ADMIXTURE writes 0.00001 for none. Any weight above zero would make two samples classmates.
LEAST_WEIGHT = 0.001

_PART = re.compile(r"\s*(.+?)\s*([=:])\s*(\d*[.,]?\d+(?:[eE]-\d+)?)\s*(%?)\s*(?:[;,+]|$)")
_WHOLE = re.compile(r"\s*=\s*(1([.,]0+)?|100\s*%)$")


def parse_label(text: str) -> dict[str, float]:
    """Weights by class, summing to 1. Text that is no mixture is one class; empty text is none."""
    weights: dict[str, float] = {}
    position = 0
    while part := _PART.match(text, position):
        weights[part[1]] = weights.get(part[1], 0) + float(part[3].replace(",", "."))
        position = part.end()
    if position == len(text) and len(weights) > 1 and any(weights.values()):
        return normalised(weights)
    return {text: 1.0} if text else {}


def without_whole_weights(cells: tuple[str, ...]) -> tuple[str, ...]:
    """Among mixtures, "Han=1" is Han. Elsewhere, "dose=1" is a class as it stands."""
    weighted = {cell for cell in cells if "=" in cell}
    if not any(cell not in parse_label(cell) for cell in weighted):
        return cells
    return tuple(_WHOLE.sub("", cell) if cell in parse_label(cell) else cell for cell in cells)


def normalised(weights: Mapping[str, float]) -> dict[str, float]:
    least = LEAST_WEIGHT * sum(weights.values())
    kept = {name: weight for name, weight in weights.items() if weight and weight >= least}
    return {name: weight / sum(kept.values()) for name, weight in kept.items()}


def format_label(weights: Mapping[str, float]) -> str:
    if len(weights) == 1:
        return next(iter(weights))
    return "; ".join(f"{name}={round(weight, 6):g}" for name, weight in weights.items())
