"""From log odds to probabilities that hidden labels bear out."""

import numpy as np
import scipy  # It loads `special` on first use, which a plain PCA never makes.

from algorithms.ancestry.softmax import softmax
from algorithms.arrays import Bools, Floats

_TEMPERATURES = np.geomspace(1, 20, 12)
# The temperature's prior is log-normal. It is higher with few labels a class, since the odds
# leave out the chance that a cloud grew around the wrong samples.
_FEW_LABELS, _TEMPERATURE_SPREAD = 2.0, 0.6
_SLIPS = np.array([0.005, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 0.99])
_SLIP_PRIOR = np.array([0.3, 0.25, 0.15, 0.1, 0.05, 0.03, 0.02, 0.02, 0.03, 0.05])


def calibrate(scores: Floats, refits: list[Floats], folds: list[Bools], weights: Floats) -> Floats:
    """Probabilities, (n, classes), from the log odds of a fit and of refits that each hid a fold.

    A known sample gets those of the refit that hid it. For the others the refits' log odds count
    as much as the fit's, so that a call which hangs on one label is less sure.
    """
    hidden = np.zeros(weights.shape)
    for refit, fold in zip(refits, folds, strict=True):
        hidden[fold] = refit[: len(fold)][fold]
    tested = np.flatnonzero(np.any(folds, axis=0))
    shares = _temperature_shares(hidden[tested], weights[tested] > 0, weights.sum())

    odds = (scores + sum(refits) / len(refits)) / 2 if refits else scores.copy()
    odds[tested] = hidden[tested]
    odds = np.asfortranarray(odds)
    parts = (share * softmax(odds / heat) for heat, share in shares.items())
    return np.asarray(sum(parts) + (1 - sum(shares.values())) / odds.shape[1])


def _temperature_shares(scores: Floats, right: Bools, n_labels: float) -> dict[float, float]:
    """The weight of each temperature. What they lack of 1 goes to even odds.

    Odds are softened by a temperature, and with some chance a label slips: it has nothing to do
    with the genotypes. Both are averaged over, by how well they predict the hidden labels. So
    labels that mean nothing give even odds.
    """
    n_classes, slips = scores.shape[1], _SLIPS[:, None, None]
    scores, right = np.asfortranarray(scores), np.asfortranarray(right)
    hits = np.array([(softmax(scores / heat) * right).sum(axis=1) for heat in _TEMPERATURES])
    evidence = np.log((1 - slips) * hits + slips * right.sum(axis=1) / n_classes).sum(axis=2)
    evidence += np.log(_SLIP_PRIOR)[:, None]
    usual = 1 + _FEW_LABELS / (1 + n_labels / n_classes)
    evidence -= (np.log(_TEMPERATURES / usual) / _TEMPERATURE_SPREAD) ** 2 / 2
    return dict(zip(_TEMPERATURES, (1 - _SLIPS) @ scipy.special.softmax(evidence), strict=True))
