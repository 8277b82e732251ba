"""A sample's profile: its mean similarity to the other members of each centre."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from algorithms.ancestry.atlas import Atlas
from algorithms.ancestry.running_sums import RunningSums
from algorithms.arrays import Floats

# The weight left to a sample in its own centre. It counts only in a centre with no other member.
_OWN_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class Profiles:
    """The samples as a set of centres sees them.

    Attributes
    ----------
    values : (n, centres)
    among_centres : (centres, centres), inner products of the centres' means
    sizes : (centres,), how many equally weighted samples would give as exact a mean
    noise : of one similarity
    """

    values: Floats
    among_centres: Floats
    sizes: Floats
    noise: float

    @property
    def nearness(self) -> Floats:
        """Minus half the squared distance to each centre, up to a constant for each sample."""
        return self.values - self.among_centres.diagonal() / 2

    @cached_property
    def whitener(self) -> Floats:
        """Takes profiles to contrasts between the centres, in which noise has unit variance.

        A profile errs by the sample's own noise along each centre, and by the centres' noise.
        """
        contrasts = _contrasts(len(self.sizes))
        values, vectors = np.linalg.eigh(contrasts.T @ self.among_centres @ contrasts)
        covariance = (vectors * np.maximum(values, 0)) @ vectors.T
        covariance += (contrasts.T / self.sizes) @ contrasts
        return np.asarray(contrasts @ np.linalg.inv(np.linalg.cholesky(covariance)).T / self.noise)

    @cached_property
    def points(self) -> Floats:
        """(n, centres - 1)."""
        return (self.whitener.T @ self.values.T).T


@cache
def _contrasts(centres: int) -> Floats:
    return np.asarray(np.linalg.svd(np.ones((1, centres)))[2][1:].T)


def profiles_of(
    atlas: Atlas, members: Floats, echo: Floats | float = 0.0, sums: RunningSums | None = None
) -> Profiles:
    """Profiles against centres with weights `members`, with `echo` taken off the summed ones."""
    similarity, totals = atlas.similarity, members.sum(axis=0)
    # A sample's similarity to itself is mostly its own noise, so that to its group stands in.
    values = _OWN_SHARE * atlas.groups.to_own[:, None] * members
    values += (sums or similarity).times(members)
    values -= echo
    values /= totals - (1 - _OWN_SHARE) * members
    among = members.T @ values / totals[:, None]
    sizes = totals**2 / np.einsum("ij,ij->j", members, members)
    return Profiles(values, (among + among.T) / 2, sizes, similarity.noise)
