"""From a bed to 10 principal axes in a file, as a whole process, beside plink2."""

import shutil

import numpy as np

from tests.benchmarks.data import bed_for
from tests.benchmarks.harness import Failure, Table, duration, in_turns, ratio, shape

CASES = [(155, 18_000, 0.01), (485, 525_000, 0), (2504, 200_000, 0), (2504, 200_000, 0.01)]
CASES += [(1000, 100_000, 0.2), (10_000, 100_000, 0)]

TABLE = Table(
    "From a bed to 10 axes",
    "Size",
    "Each time is a whole process, the median of three. plink2 has OpenBLAS and every core, and "
    "runs `--maf 0.01 --pca 10`, with `approx` at 10,000 samples, where that is faster. Reopened "
    "is our command again, with whatever the first one left in the cache. r is the least "
    "correlation with plink2's axes 1 to 4.",
)


def compare(run, case):
    bed, folder = bed_for(run, *case), run.folder()
    home, first, again = folder / "home", folder / "first.csv", folder / "again.csv"
    plink = ["--bfile", bed.with_suffix(""), "--maf", "0.01", "--pca", "10"]
    plink += ["approx"] * (case[0] > 5000)

    def project(out):
        if out == first:
            shutil.rmtree(home, ignore_errors=True)
        return run.ours("project", bed, "--method", "pca", "--out", out, home=home)

    peer, ours, reopened = in_turns(
        run.rounds(3),
        lambda: run.plink2(*plink, out=folder / "plink"),
        lambda: project(first),
        lambda: project(again),
    )
    if first.read_bytes() != again.read_bytes():
        raise Failure("The reopened file gave other axes.")
    theirs = np.loadtxt(folder / "plink.eigenvec", usecols=range(2, 6))
    axes = np.loadtxt(first, delimiter=",", skiprows=1, usecols=range(2, 6))
    cached = sum(path.stat().st_size for path in home.rglob("*.matrix"))
    run.figure(f"axes {shape(*case)}", peer=peer.seconds, ours=ours.seconds, gb=ours.gb)
    cells = {"plink2": peer, "Ours": ours, "Ratio": ratio(peer, ours)}
    cells["Reopened"] = duration(reopened.seconds)
    cells["Cached"] = f"{cached / 1e6:.0f} MB" if cached else "Nothing"
    cells["r"] = f"{np.abs(np.corrcoef(theirs.T, axes.T).diagonal(4)).min():.4f}"
    run.cells(TABLE, shape(*case), cells)
    shutil.rmtree(folder)


def measure(run):
    for case in CASES:
        with run.case(shape(*case)):
            compare(run, case)
