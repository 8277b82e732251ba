"""Grow the centres from their known members, letting every other sample join in part."""

from dataclasses import dataclass, replace

import numpy as np
import scipy  # It loads `special` on first use, which a plain PCA never makes.

from algorithms.ancestry.atlas import Atlas
from algorithms.ancestry.clouds import STAGE, Clouds
from algorithms.ancestry.newcomers import Newcomers
from algorithms.ancestry.profiles import Profiles, profiles_of
from algorithms.arrays import Bools, Floats
from algorithms.work import Progress

_ROUND_PASSES = 6
_SOFTNESS = 4.0  # The centres' own noise makes the odds of round clouds too sharp.
_HEAD_START, _LEAST_SHARE = 2.0, 0.05
_STEP = 0.5  # All samples move at once, and full steps would swing to and fro.
_SETTLED = 1e-3

# A centre's size attracts members, which feeds on itself unless labels pin the sizes down. So the
# prior is a power of the size, which rises to 1 at about half known.
_SIZE_POWER, _SIZE_POWER_PER_KNOWN = 0.3, 1.5


@dataclass(frozen=True, eq=False)
class Mixture:
    """`scores`, (n, centres), are log odds."""

    scores: Floats
    profiles: Profiles


def fit_mixture(
    atlas: Atlas,
    seeds: Floats,
    inside: Bools,
    progress: Progress,
    newcomers: Newcomers | None,
    passes: int,
) -> Mixture:
    """Known samples keep their `seeds`. Samples that are not `inside` shape no centre.

    Nor do newcomers, whose rows come last. The clouds are shaped in up to `passes` passes.
    """
    precision, noise = atlas.similarity.precision[:, None], atlas.similarity.noise
    free = inside & ~seeds.any(axis=1)
    size_power = min(1.0, _SIZE_POWER + _SIZE_POWER_PER_KNOWN * (1 - free.sum() / inside.sum()))
    members = seeds * precision

    # A few members cannot show a cloud's shape, so at first all clouds are round, and a
    # centre is favoured in the natural groups that hold its labels.
    label_shares = atlas.groups.totals(seeds) / seeds.sum(axis=0)
    head_start = _HEAD_START * np.log(label_shares + _LEAST_SHARE)[atlas.groups.of]
    for done in range(_ROUND_PASSES):
        progress(STAGE, None)
        scores = profiles_of(atlas, members).nearness * precision / (_SOFTNESS * noise**2)
        wanted = scipy.special.softmax((scores + head_start)[free], axis=1) * precision[free]
        members[free] += (_STEP if done else 1) * (wanted - members[free])

    echo, response = np.zeros(members.shape), np.zeros((members.shape[1],) * 2)
    for _ in range(passes):
        profiles, totals = profiles_of(atlas, members, echo), members.sum(axis=0)
        clouds = Clouds(profiles.points, members)
        averager = members / totals
        scores = clouds.log_densities(precision, progress)
        scores += size_power * np.log(totals - members + 0.1)
        chances = scipy.special.softmax(scores[free], axis=1)
        change = chances * precision[free] - members[free]
        if np.abs(change).max(initial=0) < _SETTLED:
            break
        response += _STEP * (_response(chances, clouds, profiles) / totals - response)
        echo = noise**2 * members @ response.T
        members[free] += _STEP * change
    if newcomers:
        # A fitted sample's profile leaves out itself and its echo, so these need no correction.
        values = newcomers.times(averager, progress)
        added = clouds.at_new_points(
            values @ profiles.whitener, newcomers.precision[:, None], progress
        )
        scores = np.vstack([scores, added + size_power * np.log(totals + 0.1)])
        profiles = replace(profiles, values=np.vstack([profiles.values, values]))
    return Mixture(scores, profiles)


def _response(chances: Floats, clouds: Clouds, profiles: Profiles) -> Floats:
    """How the centres' summed memberships change as all profiles shift, (centres, centres).

    A sample draws those that resemble it by chance into its own centre, and would then hear that
    as evidence. This echo is Onsager's reaction term, and is in proportion to the response.
    """
    slopes = clouds.means @ np.linalg.solve(clouds.shared, profiles.whitener.T)
    return np.asarray((np.diag(chances.sum(axis=0)) - chances.T @ chances) @ slopes)
