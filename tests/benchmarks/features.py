"""Every feature, through the command line and the window, on a small and a large input."""

import shutil
from dataclasses import replace

import numpy as np

from app.study.expression import methods as of_expression
from app.study.genotypes import methods as of_genotypes
from tests.benchmarks.data import known_sheet, query_bed, simulated_bed, simulated_expression
from tests.benchmarks.harness import duration, shape
from tests.benchmarks.scripts import EXPRESSION_FEATURES, GENOTYPE_FEATURES, TRIALS

GENOTYPE_SIZES = [(200, 20_000), (2000, 60_000)]
EXPRESSION_SIZES = [(60, 2000), (240, 20_000)]


def sizes(run, usual):
    """Another seed moves each by up to a tenth, off any size that was tuned to."""
    if run.quick:
        return [(usual[0][0], 1000)]
    factors = np.random.default_rng(run.seed).uniform(0.9, 1.1, (2, 2)) if run.seed else 1
    return [(4 * round(n / 4), round(m)) for n, m in (np.array(usual) * factors).tolist()]


def shared_commands(data, sheet, query, methods, folder):
    known, study = [data, "--labels", sheet], folder / "saved.stratiscope"
    return {
        "Export the matrix": ["export", data],
        "Open and assign": ["assign", *known],
        **{f"Method `{name}`": ["project", *known, "--method", name] for name in methods},
        "Figure": ["project", *known, "--figure", folder / "figure.png"],
        "Report": ["assign", *known, "--report", folder / "report.html"],
        "Save the study": ["assign", *known, "--save-study", study],
        "Open or `run` it": ["run", study, "--out-dir", folder],
        "A second data set": ["assign", *known, "--query", query],
    }


def genotype_commands(bed, sheet, query, folder):
    checks = ["--kinship-out", folder / "kin.csv", "--loadings-out", folder / "loadings.csv"]
    tables = ["--label-column", "FID", "--protocol", "six-tables", "--trials", TRIALS]
    return shared_commands(bed, sheet, query, [*of_genotypes.METHODS, "profiles"], folder) | {
        "Quality": ["quality", bed, "--labels", sheet, *checks, "--fst-out", folder / "fst.csv"],
        "Prune": ["project", bed, "--prune"],
        "Six tables": ["evaluate", bed, *tables],
    }


def expression_commands(table, sheet, query, folder):
    known = [table, "--labels", sheet]
    search = ["--selector", "ga-knn", "--kept-sets", 20, "--repeats", 1]
    return shared_commands(table, sheet, query, of_expression.METHODS, folder) | {
        "Gene list": ["select", *known, "--selector", "t-test"],
        "GA/kNN, 20 kept sets": ["select", *known, *search],
        "Table 2": ["evaluate", *known, "--protocol", "split", "--table", 2, "--trials", TRIALS],
    }


def genotype_files(n, m, seed):
    bed = simulated_bed(n, m, 0.01, seed)
    return bed, known_sheet(bed, max(2, n // 250)), query_bed(bed)


KINDS = {
    "genotypes": (GENOTYPE_FEATURES, GENOTYPE_SIZES, genotype_files, genotype_commands),
    "expression": (
        EXPRESSION_FEATURES,
        EXPRESSION_SIZES,
        simulated_expression,
        expression_commands,
    ),
}


def cost_of(run, command, folder):
    return run.ours(*command, *["--out", folder / "out.csv"] * (command[0] != "run"))


def measure(run):
    for kind, (table, usual, files_of, commands_of) in KINDS.items():
        for size in sizes(run, usual):
            files, folder = files_of(*size, run.seed), run.folder()
            for name, command in commands_of(*files, folder).items():
                with run.case(f"{name}, {kind}, {shape(*size)}"):
                    seconds = cost_of(run, command, folder).seconds
                    run.cells(table, name, {f"Command, {shape(*size)}": duration(seconds)})
            with run.case(f"The window, {kind}, {shape(*size)}"):
                run.window(f"{kind}_features", shape(*size), *files, folder)
            shutil.rmtree(folder)


def warm_up(run):
    """Fills numba's cache and Python's, so that no part but `first-run` times a compile."""
    for _, usual, files_of, commands_of in KINDS.values():
        (size,), folder = sizes(replace(run, quick=True), usual), run.folder()
        for name, command in commands_of(*files_of(*size, 0), folder).items():
            if not name.startswith("Method"):
                cost_of(run, command, folder)
