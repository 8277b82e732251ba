"""Kinship and LD pruning beside plink2."""

from functools import partial

import numpy as np

from algorithms.genotypes.kinship import THIRD_DEGREE, related_pairs
from algorithms.genotypes.pruning import prune, window_starts
from algorithms.genotypes.quality import apply_filters
from app.formats.readers import read_dataset
from tests.benchmarks.data import bed_for, simulated_bed
from tests.benchmarks.harness import Table, in_turns, ratio, shape, timed

CASE = 2504, 45_000, 0.01

TABLE = Table(
    "Kinship and pruning",
    shape(*CASE),
    "The median of three. Our times include reading and filtering, but not the start-up. plink2 "
    "also writes its results.",
)


def filtered(bed):
    dataset = read_dataset([bed])
    return dataset.genotypes, apply_filters(dataset.genotypes, dataset.off_autosomes, 0.01, 0.5)


def kinship(bed):
    genotypes, kept = filtered(bed)
    related_pairs(genotypes, kept.markers, THIRD_DEGREE)


def pruning(bed):
    genotypes, kept = filtered(bed)
    order = np.arange(len(kept.markers))
    prune(genotypes, kept.samples, kept.markers, window_starts(0 * order, order, 199), 0.2)


def measure(run):
    bed = bed_for(run, *CASE)
    plink2 = partial(run.plink2, "--bfile", bed.with_suffix(""), "--maf", "0.01")
    for name, ours, theirs in (
        ("Kinship", kinship, ("--make-king", "triangle", "bin4")),
        ("Pruning", pruning, ("--indep-pairwise", "200", "1", "0.2")),
    ):
        ours(simulated_bed(150, 2000, 0.01))  # Loads the compiled kernels.
        peer, own = in_turns(run.rounds(3), partial(plink2, *theirs), partial(timed, ours, bed))
        run.cells(TABLE, name, {"plink2": peer, "Ours": own, "Ratio": ratio(peer, own)})
