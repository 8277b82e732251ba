"""The samples' roles, and the reasons for them."""

import numpy as np

from algorithms.arrays import Bools
from algorithms.errors import InputError
from app.formats.dataset import GenotypeDataset
from app.study.recipe import Recipe
from app.study.roles import Role


class Cast:
    """The samples' roles, as one step after another takes some out of the fit."""

    def __init__(self, dataset: GenotypeDataset) -> None:
        self.fitted = np.ones(dataset.n_samples, bool)
        self.placed = self.fitted.copy()
        self.notes = [""] * dataset.n_samples
        self.counts: dict[str, int] = {}

    def give(self, role: Role, samples: Bools, reason: str, notes: list[str] | None = None) -> None:
        """`notes` has an entry for every sample."""
        samples = samples & (self.placed if role == Role.EXCLUDED else self.fitted)
        step = f"{role} {reason}"
        if samples.any():
            self.counts[step] = self.counts.get(step, 0) + int(samples.sum())
        self.fitted = self.fitted & ~samples
        if role == Role.EXCLUDED:
            self.placed = self.placed & ~samples
        for sample in np.flatnonzero(samples):
            self.notes[sample] = step if notes is None else notes[sample]

    def candidates(self) -> Bools:
        if self.counts and self.fitted.sum() < 2:
            raise InputError(
                f"Fewer than two samples are left to fit: {listed(self.counts)}. "
                "Fit more samples, or loosen the filters."
            )
        return self.fitted


def cast_by_choice(cast: Cast, dataset: GenotypeDataset, recipe: Recipe) -> None:
    roles, n = recipe.roles, dataset.n_samples
    for role, names, reason in (
        (Role.EXCLUDED, roles.excluded, "by choice"),
        (Role.EXCLUDED, roles.out_of_focus, "from the refit"),
        (Role.PROJECTED, roles.projected, "by choice"),
    ):
        cast.give(role, np.array([sample in names for sample in dataset.sample_ids]), reason)
    second = np.arange(n) >= dataset.n_reference
    cast.give(Role.PROJECTED, second, "as the second data set", [""] * n)


def listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in counts.items() if count)
