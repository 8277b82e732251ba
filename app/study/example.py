"""The simulated genotype example."""

from dataclasses import replace

import numpy as np

from algorithms.genotypes.packed import pack
from algorithms.genotypes.simulate import draw_counts, drift
from app.formats.dataset import Dataset
from app.study.labels import decode
from app.study.study import Study

_MARKERS = 12_000
_SIZES = {"Coast": 70, "Highland": 60, "Steppe": 60, "North Isle": 55, "South Isle": 55}
_KNOWN_PER_CLASS = 5


def example_study() -> Study:
    """Five populations with a few known members each. The two isles are barely apart."""
    rng = np.random.default_rng(0)
    ancestral = rng.uniform(0.05, 0.95, _MARKERS)
    mainland = [drift(ancestral, fst, rng) for fst in (0.006, 0.012, 0.009)]
    isles = drift(ancestral, 0.008, rng)
    frequencies = np.array([*mainland, drift(isles, 0.0022, rng), drift(isles, 0.0022, rng)])
    population = rng.permutation(np.repeat(np.arange(len(_SIZES)), list(_SIZES.values())))
    dataset = Dataset(
        name="Simulated example",
        sample_ids=tuple(f"sim{number:03}" for number in range(1, len(population) + 1)),
        marker_ids=[f"snp{number}" for number in range(1, _MARKERS + 1)],
        genotypes=pack(draw_counts(frequencies, population, 0.01, rng)),
        off_autosomes=np.zeros(_MARKERS, bool),
        columns={"population": decode(_SIZES, population)},
    )
    return replace(Study.of(dataset), truth_name="population").revealing(_KNOWN_PER_CLASS)
