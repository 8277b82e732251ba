"""Simulated inputs for the benchmarks. Each is made once, and kept in FOLDER."""

import tempfile
from pathlib import Path

import numpy as np

from algorithms.genotypes.packed import MISSING, pack_codes
from algorithms.genotypes.simulate import drift
from algorithms.work import spans, stream_blocks
from app.formats.readers import read_dataset
from tests.expression_support import simulate, write_table
from tests.support import ids_for, write_set, write_sheet

FOLDER = Path(tempfile.gettempdir()) / "stratiscope-benchmarks"

CONTINENTS, POPULATIONS = 5, 25
BLOCK_CALLS, STEPS = 2_000_000, 2**16


def kept(name, write):
    """The file `name` in FOLDER. `write` makes it, and any files beside it, if it is not there."""
    path = FOLDER / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
            draft = Path(folder, path.name)
            write(draft)
            for made in sorted(draft.parent.iterdir(), key=lambda made: made == draft):
                made.replace(path.with_name(made.name))
    return path


def simulated_bed(n, m, missing=0.0, seed=0):
    """The path of a bed with 25 populations on 5 continents. The fam's FID is the population."""
    rng = np.random.default_rng([seed, n, m])
    population, fsts = rng.integers(POPULATIONS, size=n), rng.uniform(0.001, 0.01, POPULATIONS)

    def draw(block):
        own = np.random.default_rng([seed, n, m, 1 + block.start])
        return drawn_rows(block.stop - block.start, population, fsts, missing, own)

    def write(bed):
        write_set(bed, np.empty((m, 0), np.uint8), ids_for(n), [f"pop{p}" for p in population])
        with bed.open("ab") as file:
            file.writelines(stream_blocks(draw, spans(m, BLOCK_CALLS // n)))

    return kept(f"{n}x{m}_{round(100 * missing)}{f'_seed{seed}' * bool(seed)}.bed", write)


def bed_for(run, n, m, missing=0.0):
    return simulated_bed(*run.size(n, m), missing, run.seed)


def known_sheet(bed, count):
    """A sheet with `count` members of each population."""
    truth = np.loadtxt(bed.with_suffix(".fam"), str, usecols=0)
    known = np.zeros(len(truth), bool)
    for name in np.unique(truth):
        known[np.flatnonzero(truth == name)[:count]] = True
    labels = np.where(known, truth, "")
    return kept(f"{bed.stem}_known{count}.csv", lambda path: write_sheet(path, labels))


def query_bed(bed):
    """A second data set: a tenth of the samples, under other ids."""

    def write(path):
        dataset = read_dataset([bed])
        rows = dataset.genotypes.rows[:, : dataset.n_samples // 40]
        write_set(path, rows, [f"q{index}" for index in range(4 * rows.shape[1])])

    return kept(f"{bed.stem}_query.bed", write)


def simulated_expression(n, m, seed):
    """A table of four classes, a sheet of them, and a second cohort of 20 samples."""

    def write(path):
        values, truth = simulate((n // 4 + 5,) * 4, m, effect=1, seed=seed)
        new = np.arange(len(truth)) % (n // 4 + 5) < 5
        write_table(path, values[~new])
        write_sheet(path.with_name("classes.csv"), truth[~new])
        write_table(path.with_name("query.csv"), values[new], [f"q{index}" for index in range(20)])

    table = kept(f"expression_{n}x{m}_seed{seed}/table.csv", write)
    return table, table.with_name("classes.csv"), table.with_name("query.csv")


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
