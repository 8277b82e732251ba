"""Simulated inputs for the benchmarks. Each is made once, and kept in FOLDER."""

import tempfile
from pathlib import Path

import numpy as np

from algorithms.genotypes.packed import MISSING, pack_codes
from algorithms.genotypes.simulate import drift
from algorithms.work import spans, stream_blocks
from tests.support import ids_for, write_set

FOLDER = Path(tempfile.gettempdir()) / "stratiscope-benchmarks"
MAIN = Path(__file__).parents[2] / "main.py"

CONTINENTS, POPULATIONS = 5, 25
BLOCK_CALLS, STEPS = 2_000_000, 2**16


def simulated_bed(n, m, missing=0.0, seed=0):
    """The path of a bed with 25 populations on 5 continents. The fam's FID is the population."""
    bed = FOLDER / f"{n}x{m}_{round(100 * missing)}{f'_seed{seed}' if seed else ''}.bed"
    if bed.exists():
        return bed
    FOLDER.mkdir(exist_ok=True)
    rng = np.random.default_rng([seed, n, m])
    population, fsts = rng.integers(POPULATIONS, size=n), rng.uniform(0.001, 0.01, POPULATIONS)

    def draw(block):
        own = np.random.default_rng([seed, n, m, 1 + block.start])
        return drawn_rows(block.stop - block.start, population, fsts, missing, own)

    with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
        no_calls, families = np.empty((m, 0), np.uint8), [f"pop{p}" for p in population]
        draft = write_set(Path(folder, bed.stem), no_calls, ids_for(n), families)
        with draft.open("ab") as file:
            file.writelines(stream_blocks(draw, spans(m, BLOCK_CALLS // n)))
        for suffix in (".fam", ".bim", ".bed"):
            draft.with_suffix(suffix).replace(bed.with_suffix(suffix))
    return bed


def drawn_rows(m, population, fsts, missing, rng):
    """Packed calls. One 16-bit draw a call makes a biobank in seconds."""
    ancestral = rng.uniform(0.03, 0.97, m)
    continents = [drift(ancestral, 0.06, rng) for _ in range(CONTINENTS)]
    p = np.array(
        [drift(continents[k * CONTINENTS // len(fsts)], f, rng) for k, f in enumerate(fsts)]
    )

    def draws():
        return rng.integers(STEPS, size=(len(population), m), dtype=np.uint16)

    drawn = draws()
    one_or_two, two = (
        (drawn < (chance * (STEPS - 1)).astype(np.uint16)[population]).view(np.uint8)
        for chance in (1 - (1 - p) ** 2, p**2)
    )
    codes = 2 * one_or_two + two
    if missing:
        codes[draws() < missing * STEPS] = MISSING
    return pack_codes(codes.T)
