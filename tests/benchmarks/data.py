"""Simulated PLINK sets for the benchmarks: 25 populations on 5 continents."""

import tempfile
from pathlib import Path

import numpy as np

from algorithms.genotypes.packed import pack
from algorithms.genotypes.simulate import draw_counts, drift
from algorithms.work import spans
from tests.support import ids_for, write_set

FOLDER = Path(tempfile.gettempdir()) / "stratiscope-benchmarks"
MAIN = Path(__file__).parents[2] / "main.py"


def simulated_bed(n, m, missing=0.0):
    """The bed's path. It is made once; the fam's FID is the population."""
    prefix = FOLDER / f"{n}x{m}_{round(100 * missing)}"
    if prefix.with_suffix(".bed").exists():
        return prefix.with_suffix(".bed")
    FOLDER.mkdir(exist_ok=True)
    rng = np.random.default_rng(n + m)
    population, blocks = rng.integers(25, size=n), []
    for block in spans(m, 5000):
        ancestral = rng.uniform(0.03, 0.97, block.stop - block.start)
        continents = [drift(ancestral, 0.06, rng) for _ in range(5)]
        frequencies = [
            drift(c, rng.uniform(0.001, 0.01), rng) for c in continents for _ in range(5)
        ]
        blocks.append(pack(draw_counts(np.array(frequencies), population, missing, rng)).rows)
    return write_set(prefix, np.concatenate(blocks), ids_for(n), [f"pop{p}" for p in population])
