"""Grow the centres from their known members, letting every other sample join in part."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.ancestry.atlas import Atlas
from algorithms.ancestry.clouds import STAGE, Clouds
from algorithms.ancestry.newcomers import Newcomers
from algorithms.ancestry.profiles import Profiles, profiles_of
from algorithms.ancestry.running_sums import RunningSums
from algorithms.ancestry.softmax import softmax
from algorithms.arrays import Bools, Floats
from algorithms.work import Progress

_ROUND_PASSES = 6
_SOFTNESS = 4.0  # The centres' own noise makes the odds of round clouds too sharp.
_HEAD_START, _LEAST_SHARE = 2.0, 0.05
_STEP = 0.5  # All samples move at once, and full steps would swing to and fro.
_SETTLED, _AT_REST = 1e-3, 1e-7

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
    # Arrays of (n, centres) are kept by column, since NumPy is slow along short rows.
    members, movable = np.asfortranarray(seeds * precision), free[:, None].astype(float)
    held, sums = members.copy("F"), RunningSums(atlas.similarity, seeds.shape[1])

    # A few members cannot show a cloud's shape, so at first all clouds are round, and a
    # centre is favoured in the natural groups that hold its labels.
    label_shares = atlas.groups.totals(seeds) / seeds.sum(axis=0)
    head_start = np.asfortranarray(
        _HEAD_START * np.log(label_shares + _LEAST_SHARE)[atlas.groups.of]
    )
    for done in range(_ROUND_PASSES):
        progress(STAGE, None)
        scores = profiles_of(atlas, members, 0.0, sums).nearness
        scores *= precision / (_SOFTNESS * noise**2)
        scores += head_start
        change = softmax(scores) * (movable * precision) + held - members
        if np.abs(change).max() < _AT_REST:
            break
        members += (_STEP if done else 1) * change

    echo, response = np.zeros_like(members), np.zeros((members.shape[1],) * 2)
    for left in reversed(range(passes)):
        profiles, totals = profiles_of(atlas, members, echo, sums), members.sum(axis=0)
        clouds = Clouds(profiles.points.astype(np.float32), members)
        scores = clouds.log_densities(precision, progress)
        scores += size_power * np.log(totals + 0.1 - members)
        chances = softmax(scores) * movable
        change = chances * precision + held - members
        if not left or np.abs(change).max() < _SETTLED:
            break
        response += _STEP * (_response(chances, clouds, profiles) / totals - response)
        echo = (noise**2 * response @ members.T).T
        members += _STEP * change
    if newcomers:
        # A fitted sample's profile leaves out itself and its echo, so these need no correction.
        values = newcomers.times(members / totals, progress)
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
