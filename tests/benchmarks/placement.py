"""Where projected and gappy samples land, and how they are called: docs/placement.md.

STRATISCOPE_SHARED must name the public data. Arguments, if any, choose tables by name.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from algorithms.genotypes.packed import NO_CALL
from algorithms.work import silent
from app.formats.readers import read_dataset
from app.study.cohort import joined
from app.study.genotypes.analysis import GenotypeAnalysis
from app.study.genotypes.methods import METHODS, PROFILES
from app.study.recipe import Recipe
from tests.benchmarks.data import simulated_bed
from tests.placement_support import (
    analysis_with_query,
    halves,
    part_of,
    reach,
    signed_gaps,
    with_gaps,
    write_scrambled_vcf,
)
from tests.support import called, dataset_of, draw_known, labels_of, public_set

PCA = Recipe().with_method("pca")
PANELS = ("africa", "east_asia", "middle_east", "central_south_asia", "kg_europe", "kg_africa")


def load(name, column="population"):
    dataset, columns = public_set(Path(os.environ["STRATISCOPE_SHARED"]), name)
    return dataset, dataset.genotypes.unpack(slice(None)), columns[column]


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def figures(values, form=".2f"):
    return " / ".join(format(value, form) for value in values)


def first_known(truth, n):
    return labels_of(np.where(np.arange(len(truth)) < n, truth, ""))


def continents():
    dataset, counts, truth = load("kg_phase3", "region")
    gaps, right, flagged = [], [], []
    for seed in range(20):
        (own, new), rng = halves(len(truth), seed), np.random.default_rng(seed)
        with tempfile.TemporaryDirectory() as folder:
            gappy = with_gaps(counts[new], 0.5, rng)
            query = read_dataset([write_scrambled_vcf(Path(folder, "q.vcf"), dataset, gappy, rng)])
        analysis = GenotypeAnalysis(joined(part_of(dataset, counts, own), query))
        labels = first_known(truth[np.append(own, new)], len(own))
        fitted, placed = np.split(analysis.project(labels, PCA).axes[:, :4], [len(own)])
        gaps.append(signed_gaps(fitted, truth[own], placed, truth[new]))
        calls = analysis.assign(labels, Recipe())
        right.append((called(calls)[len(own) :] == truth[new]).mean())
        flagged.append(calls.outside[len(own) :].mean())
    heading("Gap, % of the axis's SD", "PC1", "PC2", "PC3", "PC4")
    for name, means in zip(np.unique(truth), 100 * np.mean(gaps, axis=0), strict=True):
        row(name, *(f"{mean:+.1f}" for mean in means))
    print(
        f"\nRight: {np.mean(right):.2%}, least {min(right):.2%}. Outside: {np.mean(flagged):.2%}."
    )


def spreads():
    heading("Panel", "Plain projection", "Placed")
    for name in (*PANELS, "anolis_gbs"):
        (_, counts, truth), ratios = load(name), []
        for seed in range(50 if len(truth) < 200 else 10):
            own, new = halves(len(truth), seed)
            analysis = analysis_with_query(counts[own], counts[new])
            axes = analysis.project(labels_of([""] * len(truth)), PCA).axes[:, :2]
            coefficients = analysis.space(PCA).principal(2).coefficients_[:, :2]
            plain = analysis.fits(PCA).base.placer(PCA, silent).times(coefficients, silent)
            fitted, placed = np.split(axes, [len(own)])
            ratios.append(
                [np.nanstd(x, axis=0) / np.nanstd(fitted, axis=0) for x in (plain, placed)]
            )
        row(name, *map(figures, np.mean(ratios, axis=0)))


def methods():
    cases = ("africa, all known", "africa, 2 to 4 known", "hgdp, common alleles", "hgdp, one file")
    found = {method: [] for method in (*METHODS, PROFILES)}
    for case in cases:
        (_, counts, truth), values = load(case.split(",")[0]), {method: [] for method in found}
        for seed in range(20 if case.startswith("africa") else 3):
            (own, new), rng = halves(len(truth), seed), np.random.default_rng(seed)
            query, known = with_gaps(counts[new], 0.5, rng), truth[own]
            if "common" in case:
                usual = np.ma.masked_equal(counts[own], NO_CALL).mean(axis=0).filled(0)
                query[:, abs(usual - 1) > 0.6] = NO_CALL
            if "2 to 4" in case or "one file" in case:
                known = np.array(draw_known(known, np.unique(known), 2, 4, rng).column)
            analysis = analysis_with_query(counts[own], query)
            if "one file" in case:
                analysis = GenotypeAnalysis(dataset_of(np.vstack([counts[own], query])))
            labels, peers = labels_of([*known, *[""] * len(new)]), (known == "") | all(known)
            for method, reaches in values.items():
                axes = analysis.project(labels, Recipe().with_method(method)).axes[:, :2]
                fitted, placed = np.split(axes, [len(own)])
                reaches.append(reach(fitted[peers], truth[own][peers], placed, truth[new]))
        for method, reaches in values.items():
            found[method].append(figures(np.mean(reaches, axis=0)))
    heading("Method", *cases)
    for method, cells in found.items():
        row(f"`{method}`", *cells)


def arrays():
    _, counts, truth = load("kg_phase3", "region")
    order = np.random.default_rng(0).permutation(len(truth))
    own, new = order[:600], order[600:835]
    query = np.where(abs(counts[own].mean(axis=0) - 1) > 0.6, np.uint8(NO_CALL), counts[new])
    together = GenotypeAnalysis(dataset_of(np.vstack([counts[own], query])))
    labels = first_known(truth[np.append(own, new)], len(own))
    heading("Only common alleles", "Projected", "In one file")
    for method in ("pca", "kernel-pca", PROFILES):
        cells = []
        for analysis in (analysis_with_query(counts[own], query), together):
            axes = analysis.project(labels, Recipe().with_method(method)).axes[:, :2]
            cells.append(figures(reach(axes[:600], truth[own], axes[600:], truth[new])))
        row(f"`{method}`", *cells)


def haploids():
    """One read stands for both alleles, as in ancient DNA."""
    _, counts, truth = load("kg_phase3")
    (own, new), rng = halves(len(truth), 0), np.random.default_rng(0)
    reads = np.where(
        counts[new] == 1, 2 * rng.integers(0, 2, counts[new].shape, np.uint8), counts[new]
    )
    labels, n = first_known(truth[np.append(own, new)], len(own)), len(own)
    gaussian = Recipe().with_method("kernel-pca").with_settings(kernel="gaussian")
    heading("Query", "Wrong, %", "`outside`, %", "How far out, Gaussian kernel")
    queries = {
        "Diploid": counts[new],
        "Pseudo-haploid": reads,
        "Pseudo-haploid, 70% missing": with_gaps(reads, 0.7, rng),
    }
    for name, query in queries.items():
        analysis = analysis_with_query(counts[own], query)
        found, axes = analysis.assign(labels, Recipe()), analysis.project(labels, gaussian).axes
        shares = (called(found)[n:] != truth[new]).mean(), found.outside[n:].mean()
        out = reach(axes[:n, :2], truth[own], axes[n:, :2], truth[new])
        row(name, *(f"{100 * share:.1f}" for share in shares), figures(out))


def calls():
    routes = [
        Recipe(),
        *(Recipe().with_classifier("nearest-mean").with_method(m) for m in ("llda", "pca", "mmc")),
    ]
    routes.append(Recipe().with_classifier("k-means").with_method("llda"))
    heading("Panel", *(route.title for route in routes), "`outside`")
    for name in (*PANELS, "hgdp"):
        (_, counts, truth), errors = load(name), []
        for seed in range(10 if len(truth) < 200 else 3):
            own, new = halves(len(truth), seed)
            query = with_gaps(counts[new], 0.5, np.random.default_rng(seed))
            labels = first_known(truth[np.append(own, new)], len(own))
            together = GenotypeAnalysis(dataset_of(np.vstack([counts[own], query])))
            errors.append([])
            for analysis in (analysis_with_query(counts[own], query), together):
                found = [analysis.assign(labels, route) for route in routes]
                wrong = [(called(x)[len(own) :] != truth[new]).mean() for x in found]
                errors[-1].append([*wrong, found[0].outside[len(own) :].mean()])
        row(name, *(figures(pair, ".1f") for pair in 100 * np.mean(errors, axis=0).T))


def foreigners():
    heading("Reference", "Population that it lacks: flagged / the others flagged")
    cases = {
        ("kg_phase3", "region"): ("AFR", "EAS", "EUR", "SAS"),
        ("hgdp", "region"): ("Oceania", "America", "Africa"),
        ("africa", "population"): ("San", "BiakaPygmy", "Mandenka"),
        ("kg_europe", "population"): ("FIN", "TSI"),
        ("kg_africa", "population"): ("LWK", "GWD"),
    }
    for (name, column), lacking in cases.items():
        (_, counts, truth), cells = load(name, column), []
        for foreign in lacking:
            own, new = halves(len(truth), 0)
            own = own[truth[own] != foreign]
            analysis = analysis_with_query(counts[own], counts[new])
            labels = first_known(truth[np.append(own, new)], len(own))
            outside = 100 * analysis.assign(labels, Recipe()).outside[len(own) :]
            shares = (outside[(truth[new] == foreign) == side].mean() for side in (True, False))
            cells.append(f"{foreign} {figures(shares, '.0f')}")
        row(name, "; ".join(cells))


def times():
    counts = read_dataset([simulated_bed(2_504, 200_000)]).genotypes.unpack(slice(None))
    heading("Projected on 1,500 x 200,000", "To 10 PCs, s")
    for added in (0, 1, 100, 1_000):
        analysis = analysis_with_query(counts[:1_500], counts[1_500 : 1_500 + added])
        start = time.perf_counter()
        analysis.project(labels_of([""] * (1_500 + added)), PCA)
        row(f"{added:,}", f"{time.perf_counter() - start:.1f}")


if __name__ == "__main__":
    for table in (continents, spreads, methods, arrays, haploids, calls, foreigners, times):
        if table.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            table()
