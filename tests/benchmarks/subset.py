"""How well the subset route agrees with the exact one: docs/biobank.md.

STRATISCOPE_SHARED must name the public data. It takes a few minutes, and 5 GB.
"""

import numpy as np

from app.formats.readers import read_dataset
from app.study.genotypes.analysis import GenotypeAnalysis
from app.study.recipe import Recipe
from tests.benchmarks.data import simulated_bed
from tests.benchmarks.harness import public_data
from tests.benchmarks.placement import heading, row
from tests.support import called, draw_known, labels_of, public_set

DIMS, KNOWN_EACH = 30, 5
CLEAR = 1.25  # An axis carries structure if its variance is so many times that of the last.


def cases():
    for missing, seed in ((0, 0), (0.01, 9)):
        bed = simulated_bed(10_000, 50_000 if missing else 100_000, missing, seed)
        truth = np.loadtxt(bed.with_suffix(".fam"), str, usecols=0)
        yield f"Simulated, {missing:.0%} missing", read_dataset([bed]), truth, 4_000
    for name, size in (("kg_phase3", 1_000), ("hgdp", 400)):
        dataset, columns = public_set(public_data(), name)
        yield name, dataset, columns["population"], size


def findings(dataset, labels, size):
    analysis, recipe = (
        GenotypeAnalysis(dataset),
        Recipe().with_settings(fit_at_most=size, dims=DIMS),
    )
    none = labels_of([""] * dataset.n_samples)
    plots = ((none, "pca"), (none, "kernel-pca"), (none, "llda"), (labels, "llda"))
    axes = [analysis.project(known, recipe.with_method(method)).axes for known, method in plots]
    routes = (recipe, recipe.with_method("llda"))
    return axes, [called(analysis.assign(labels, route)) for route in routes]


def agreement(exact, subset, count):
    """The least correlation of an axis with its namesake, and with its best blend of the axes."""
    placed = np.isfinite(exact[:, 0])
    exact, subset = (axes[placed] - axes[placed].mean(axis=0) for axes in (exact, subset))
    exact = exact[:, :count] / np.linalg.norm(exact[:, :count], axis=0)
    own = abs((exact * subset[:, :count]).sum(axis=0)) / np.linalg.norm(subset[:, :count], axis=0)
    blended = np.linalg.norm(np.linalg.qr(subset)[0].T @ exact, axis=0)
    return f"{own.min():.3f} / {blended.min():.3f}"


def main():
    plots = ("PCA", "Kernel PCA", "LLDA, no labels", "LLDA")
    heading("Data", "Size", "Subset", "Axes", *plots, "Wrong, automatic", "Wrong, LLDA")
    for name, dataset, truth, size in cases():
        labels = draw_known(
            truth, np.unique(truth), KNOWN_EACH, KNOWN_EACH, np.random.default_rng(0)
        )
        (exact, exact_calls), (subset, calls) = (
            findings(dataset, labels, most) for most in (dataset.n_samples, size)
        )
        variances = np.nanvar(exact[0], axis=0)
        count = int((variances > CLEAR * variances[-1]).sum())
        errors = [
            " / ".join(f"{(each != truth)[~labels.known].mean():.1%}" for each in pair)
            for pair in zip(exact_calls, calls, strict=True)
        ]
        shape = f"{dataset.n_samples:,} × {len(dataset.feature_ids):,}"
        agreements = (agreement(*pair, count) for pair in zip(exact, subset, strict=True))
        row(name, shape, f"{size:,}", count, *agreements, *errors)


if __name__ == "__main__":
    main()
