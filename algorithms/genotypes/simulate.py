"""Simulated genotypes, for the example, the tests and the benchmarks."""

import numpy as np

from algorithms.arrays import Bytes, Floats, Ints
from algorithms.genotypes.packed import NO_CALL


def drift(frequencies: Floats, fst: float, rng: np.random.Generator) -> Floats:
    """Allele frequencies of a daughter population, by the Balding-Nichols model."""
    parent = frequencies.clip(1e-4, 1 - 1e-4)
    concentration = (1 - fst) / fst
    return np.asarray(rng.beta(parent * concentration, (1 - parent) * concentration))


def draw_counts(
    frequencies: Floats, population: Ints, missing: float, rng: np.random.Generator
) -> Bytes:
    """Allele counts, (n, m), from each sample's row of `frequencies`, (populations, m)."""
    chance = frequencies.astype(np.float32)[population]
    counts = np.zeros(chance.shape, np.uint8)
    for _ in range(2):
        counts += rng.random(chance.shape, np.float32) < chance
    if missing:
        counts[rng.random(chance.shape, np.float32) < missing] = NO_CALL
    return counts
