"""From a bed to 10 axes in a file, as a whole process, beside plink2.

python -m tests.benchmarks.command_line [--large]
"""

import os
import subprocess
import sys
import time
from statistics import median

import numpy as np

from tests.benchmarks.data import FOLDER, MAIN, simulated_bed

CASES = [(155, 18_000, 0.01), (485, 525_000, 0), (2504, 200_000, 0), (2504, 200_000, 0.01)]
CASES += [(1000, 100_000, 0.2)]
LARGE = [(10_000, 100_000, 0)]
RUNS = 3

# Both programs get bytecode caching, all cores, and the BLAS kernels that suit the processor.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("OPENBLAS_", "MKL_", "PYTHONDONTWRITEBYTECODE"))
}


def measure(command):
    """Seconds, and peak memory in GB."""
    report = FOLDER / "memory.txt"
    timed = ["time", "--format", "%M", "--output", report, *command]
    start = time.perf_counter()
    subprocess.run(timed, env=ENVIRONMENT, check=True, capture_output=True)
    return time.perf_counter() - start, int(report.read_text()) / 1e6


def compare(n, m, missing):
    bed = simulated_bed(n, m, missing)
    plink = ["plink2", "--bfile", bed.with_suffix(""), "--maf", "0.01", "--out", FOLDER / "plink"]
    plink += ["--threads", str(len(os.sched_getaffinity(0))), "--pca", "10"]
    ours = [sys.executable, MAIN, "project", bed, "--out"]
    commands = {
        # plink2 is faster in its approximate mode from about 5,000 samples, and slower below.
        "plink2": plink + ["approx"] * (n > 5000),
        "pca": [*ours, FOLDER / "pca.csv", "--method", "pca"],
        "llda": [*ours, FOLDER / "llda.csv"],
    }
    rounds = [{name: measure(command) for name, command in commands.items()} for _ in range(RUNS)]
    seconds = {name: median(run[name][0] for run in rounds) for name in commands}
    theirs = np.loadtxt(FOLDER / "plink.eigenvec", usecols=range(2, 6))
    axes = np.loadtxt(FOLDER / "pca.csv", delimiter=",", skiprows=1, usecols=range(2, 6))
    agreement = np.abs(np.corrcoef(theirs.T, axes.T).diagonal(4)).min()
    print(
        f"| {n:,} × {m:,} | {missing:.0%} | {seconds['plink2']:.2f} s | {seconds['pca']:.2f} s "
        f"| {seconds['plink2'] / seconds['pca']:.1f}× | {rounds[-1]['pca'][1]:.2f} GB "
        f"| {seconds['llda']:.2f} s | {agreement:.4f} |"
    )


def main():
    FOLDER.mkdir(exist_ok=True)
    measure([sys.executable, MAIN, "example", "--out-dir", FOLDER])  # Fills numba's cache.
    print("| Size | Missing | plink2 | PCA | Ratio | PCA memory | LLDA | Least r, PCs 1-4 |")
    for case in LARGE if "--large" in sys.argv else CASES:
        compare(*case)


if __name__ == "__main__":
    main()
