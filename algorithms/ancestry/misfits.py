"""Single samples that are unlike the known members of the centre that won them."""

import numpy as np
import scipy  # It loads `special` on first use, which a plain PCA never makes.

from algorithms.ancestry.mixture import Mixture
from algorithms.arrays import Bools, Floats

_FALSE_ALARMS = 0.001  # The share of a normal cloud's members that are taken for misfits.
_FEWEST_KNOWN = 8  # Fewer may all come from one corner of their class.


def find_misfits(mixture: Mixture, seeds: Floats, precision: Floats) -> Bools:
    """Along the line to some other centre, a misfit lies beyond Student's prediction interval."""
    profiles, winner = mixture.profiles, mixture.scores.argmax(axis=1)
    values, among = profiles.values, profiles.among_centres
    between = np.maximum(among.diagonal()[:, None] + among.diagonal() - 2 * among, 0)
    misfit, lines = np.zeros(len(values), bool), values.shape[1] - 1
    for centre in range(values.shape[1] if lines else 0):
        known = np.flatnonzero(seeds[:, centre] > 0.5)
        if len(known) < _FEWEST_KNOWN:
            continue
        won = np.flatnonzero(winner == centre)
        usual, leads = (
            values[rows, centre, None] - np.delete(values[rows], centre, axis=1)
            for rows in (known, won)
        )
        from_noise = profiles.noise**2 * np.delete(between[centre], centre)
        variance = np.maximum(usual.var(axis=0, ddof=1), from_noise)
        spread = np.sqrt(variance * (1 + 1 / len(known)))
        bound = spread * scipy.special.stdtrit(len(known) - 1, 1 - _FALSE_ALARMS / 2 / lines)
        shifts = np.abs(leads - usual.mean(axis=0)) * np.sqrt(precision[won])[:, None]
        misfit[won] = (shifts > bound).any(axis=1)
    return misfit
