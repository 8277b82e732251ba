"""The parts that are about the window. What happens inside it is in scripts.py."""

import shutil

from tests.benchmarks import frames
from tests.benchmarks.data import bed_for, known_sheet, simulated_expression
from tests.benchmarks.harness import duration, shape
from tests.benchmarks.scripts import BIOBANK, FIRST_RUN, RESPONSES

CASES = [(500, 100_000, 0.01), (2504, 200_000, 0.01), (10_000, 100_000, 0)]
LARGE_TABLE, BIOBANK_SIZE, FIRST_SIZE = (1000, 60_000), (100_000, 50_000), (500, 100_000, 0.01)


def responses(run):
    for case in CASES:
        bed, home, row = bed_for(run, *case), run.folder(), shape(*case)
        with run.case(row):
            cost = run.window("labelling", row, bed, case[0], home=home)
            shutil.rmtree(home / "autosave", ignore_errors=True)
            run.window("reopening", row, bed, home=home)
            run.cells(RESPONSES, row, {"Memory": f"{cost.gb:.2f} GB"})
        shutil.rmtree(home)
    table, sheet, _ = simulated_expression(*run.size(*LARGE_TABLE), run.seed)
    run.window("large_table", shape(*LARGE_TABLE), table, sheet)


def frame_rates(run):
    run.figure("frames", **frames.measure(2000 if run.quick else 100_000))


def biobank(run):
    bed, out = bed_for(run, *BIOBANK_SIZE), run.folder() / "out.csv"
    with run.case("The window"):
        run.window("biobank", bed)
    for command in (["project"], ["assign", "--labels", known_sheet(bed, 5 if run.quick else 40)]):
        with run.case(command[0]):
            cost = run.ours(*command, bed, "--out", out)
            run.figure(f"biobank {command[0]}", ours=cost.seconds, gb=cost.gb)
            cells = {"Time": duration(cost.seconds), "Memory": f"{cost.gb:.2f} GB"}
            run.cells(BIOBANK, f"`{command[0]}`", cells)


def first_run(run):
    bed, out = bed_for(run, *FIRST_SIZE), run.folder() / "out.csv"
    sheet, caches = known_sheet(bed, 2), [str(run.folder()) for _ in range(3)]
    commands = {
        "`project --method pca`": ["project", bed, "--method", "pca"],
        "`assign`": ["assign", bed, "--labels", sheet],
    }
    for column in ("First run", "Second run"):
        for (row, command), cache in zip(commands.items(), caches, strict=False):
            cost = run.ours(*command, "--out", out, NUMBA_CACHE_DIR=cache)
            run.cells(FIRST_RUN, row, {column: duration(cost.seconds)})
        run.window("first_run", column, bed, sheet, NUMBA_CACHE_DIR=caches[-1])
