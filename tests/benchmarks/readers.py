"""A gzipped VCF beside plink2, and every reader at a usual size and at ten times that."""

import gc
import gzip
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache, partial

import numpy as np

from app.formats.readers import read_dataset
from tests.benchmarks.data import bed_for, kept
from tests.benchmarks.harness import Table, duration, in_turns, ratio, shape, timed
from tests.formats import genotype_files as files
from tests.formats.tables import FORMATS, Expression, as_text, save, turned

VCF_CASE = 2504, 45_000, 0.01
SIZES = [(250, 16_000), (250, 160_000), (2500, 16_000)]
SAMPLES, GENES = 100, 2000

VCF = Table(
    "A gzipped VCF",
    shape(*VCF_CASE),
    "The median of five, beside plink2 turning it into a pgen, or into 10 PCs.",
)
GENOTYPE_READERS = Table(
    "Reading genotypes",
    "Format",
    "In a running program. In brackets is the longest that another thread, such as the window's, "
    "had to wait, in ms.",
)
TABLE_READERS = Table("Reading tables", "File", GENOTYPE_READERS.caption)

# Starts as app.launch does.
READ = """
import sys; from pathlib import Path
from app.launch import tune_process; tune_process()
from app.formats.readers import read_dataset; read_dataset([Path(sys.argv[1])])
"""

WRITERS = {
    "bed": files.write_bed,
    "pgen": files.write_pgen,
    "ped": files.write_ped,
    "raw": files.write_raw,
    "traw": files.write_traw,
    "VCF": files.write_vcf,
    "VCF with depths": partial(files.write_vcf, depth=True),
    "BCF": files.write_bcf,
    "EIGENSTRAT text": files.write_eigenstrat,
    "Packed GENO": partial(files.write_eigenstrat, form="GENO"),
    "TGENO": partial(files.write_eigenstrat, form="TGENO"),
    "Genepop": files.write_genepop,
    "STRUCTURE": files.write_structure,
    "HapMap": files.write_hapmap,
}


def expression(write, seed, times):
    return write(Expression(seed, SAMPLES, GENES * times, gaps=0.001))


def workbook(data):
    rows = zip(data.genes, data.values.T.tolist(), strict=True)
    return {"Data": [["gene", *data.samples], *([gene, *row] for gene, row in rows)]}


def genotypes(spelling, seed, times):
    codes = np.random.default_rng(seed).integers(3, size=(SAMPLES, 5 * GENES * times))
    rows = ([f"s{k}", *row] for k, row in enumerate(np.array(spelling)[codes].tolist()))
    return [["sample", *(f"rs{k}" for k in range(codes.shape[1]))], *rows]


def large(seed, times):
    """6,000 genes, or 60,000, by 1,000 samples."""
    header, rows = as_text(Expression(seed, 1000, 600, gaps=0.001).rows()).encode().split(b"\n", 1)
    return header + b"\n" + rows * 10 * times


def coordinates(write, seed, times):
    return write(Expression(seed, 2500 * times, 10, gaps=0))


TABLES = {
    "genes_in_rows.csv": partial(expression, Expression.rows),
    "samples_in_rows.csv": partial(expression, lambda data: turned(data.rows(corner="sample"))),
    "table.xlsx": partial(expression, workbook),
    **{
        name: partial(coordinates if name.endswith("vec") else expression, write)
        for name, (write, _) in FORMATS.items()
        if name not in ("v13.gct", "one.tab", "gcta.eigenvec")
    },
    "counts.csv": partial(genotypes, ["0", "1", "2"]),
    "letters.csv": partial(genotypes, ["AA", "AG", "GG"]),
    "large.csv": large,
    "large.csv.gz": lambda seed, times: gzip.compress(large(seed, times), 1),
}


def vcf(run):
    prefix, out = bed_for(run, *VCF_CASE).with_suffix(""), run.folder() / "axes.csv"
    export = partial(run.plink2, "--bfile", prefix, "--export", "vcf", "bgz")
    path = kept(f"{prefix.name}.vcf.gz", lambda draft: export(out=draft.with_name(prefix.name)))
    read_dataset([path])  # Loads the kernels.
    timers = {
        "Reading, in a running program": partial(timed, read_dataset, [path]),
        "Reading, as a whole process": partial(run.process, [sys.executable, "-c", READ, path]),
        "To 10 PCs in a CSV": partial(run.ours, "project", path, "--method", "pca", "--out", out),
    }
    peers = [
        partial(run.plink2, "--vcf", path, *more) for more in ((), ("--maf", 0.01, "--pca", 10))
    ]
    peer, with_pca, *ours = in_turns(run.rounds(5), *peers, *timers.values())
    for name, own in zip(("vcf read", "vcf process"), ours, strict=False):
        run.figure(name, peer=peer.seconds, ours=own.seconds)
    for name, theirs, own in zip(timers, (peer, peer, with_pca), ours, strict=True):
        run.cells(VCF, name, {"plink2": theirs, "Ours": own, "Ratio": ratio(theirs, own)})


def reading(path):
    """The data set, and its time and longest stall."""
    with ThreadPoolExecutor(1) as pool:
        beats, future = [time.perf_counter()], pool.submit(read_dataset, [path])
        while len(beats) == 1 or not future.done():
            wait([future], 0.005)
            beats.append(time.perf_counter())
    return future.result(), f"{duration(beats[-1] - beats[0])} ({1000 * np.diff(beats).max():.0f})"


@cache
def cohort(n, m, seed):
    return files.cohort(n, m, seed, missing=0.01)


def genotype_file(name, n, m, seed):
    """Only a writer knows its main file's name, so that is kept in a note."""

    def write(note):
        note.write_text(WRITERS[name](note.with_name("cohort"), cohort(n, m, seed)).name)

    note = kept(f"readers_seed{seed}/{name} {n}x{m}/main", write)
    return note.with_name(note.read_text())


def table_file(name, times, seed):
    make = TABLES[name]
    return kept(f"readers_seed{seed}/{times}/{name}", lambda path: save(path, make(seed, times)))


def formats(run):
    sys.setswitchinterval(0.0002)  # As in the window.
    gc.disable()
    sizes = [(50, 500)] if run.quick else SIZES
    for name in WRITERS:
        with run.case(name):
            paths = {shape(*size): genotype_file(name, *size, run.seed) for size in sizes}
            reading(next(iter(paths.values())))  # Loads the reader.
            run.cells(GENOTYPE_READERS, name, {s: reading(path)[1] for s, path in paths.items()})
    for name in TABLES:
        with run.case(name):
            usual = table_file(name, 1, run.seed)
            dataset = reading(usual)[0]
            cells = {"Values": f"{dataset.n_samples * len(dataset.feature_ids):,}"}
            cells["Time"] = reading(usual)[1]
            if not run.quick:
                cells["Ten times the values"] = reading(table_file(name, 10, run.seed))[1]
            run.cells(TABLE_READERS, name, cells)
