"""The paper's six tables at 200 trials each, beside scikit-learn and dense eigenproblems."""

import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestCentroid
from threadpoolctl import threadpool_limits

from algorithms.evaluation.protocols import reveal_all, reveal_some
from algorithms.work import silent
from app.study.genotypes.analysis import GenotypeAnalysis
from app.study.genotypes.comparison import compare
from app.study.genotypes.plan import DEFAULT_METHODS, Known, six_tables
from app.study.recipe import Recipe
from tests.benchmarks.accuracy import PANELS
from tests.benchmarks.harness import CORES, Table, in_turns, public_data, ratio, timed
from tests.reference import dense
from tests.support import labels_of, public_set

PANEL = "middle_east"

TABLE = Table(
    "The first paper's six tables",
    "Middle East, 155 samples",
    "Kernel PCA and LLDA, 200 trials a table, with the libraries loaded, twice. The peer uses "
    "scikit-learn's k-means and nearest centroid and a dense eigenproblem in each trial, and meets "
    "the same draws. It decomposes the kernel once, and clusters kernel PCA once a table. The gap "
    "is the largest between its mean errors and ours, in points.",
)


def plain_table(z, truth, trials, seed, scenario):
    """Mean errors on the unlabelled samples, of kernel PCA and of LLDA."""
    n, k = len(truth), truth.max() + 1
    distances, errors = dense.squared_distances(z[:, :10]) + np.diag(np.full(n, np.inf)), []
    reveal = reveal_all if scenario.protocol == "known-all" else reveal_some

    def clustered(axes):
        clusters = KMeans(k, n_init=100, random_state=0).fit_predict(axes)
        return np.array([np.bincount(truth[clusters == c]).argmax() for c in range(k)])[clusters]

    with threadpool_limits(1), np.errstate(all="ignore"):
        fixed = clustered(z[:, :k])
        for trial in range(trials):
            bounds = scenario.known.bounds(np.bincount(truth))
            known = reveal(truth, *bounds, np.random.default_rng([seed, trial]))
            classmates = np.outer(known, known) & (truth[:, None] == truth)
            nearest = np.argpartition(distances - 1e12 * classmates, 10)[:, :10]
            local = np.zeros((n, n))
            local[np.arange(n)[:, None], nearest] = 1
            local = np.where(classmates, 100, np.maximum(local, local.T))
            criterion = z.T @ (n * np.eye(n) - 1 - 2 * dense.laplacian(local)) @ z
            axes = z @ np.linalg.eigh(criterion)[1][:, : -k - 1 : -1]
            if scenario.protocol == "known-all":
                fits = [
                    (NearestCentroid().fit(a[known], truth[known]), a) for a in (z[:, :k], axes)
                ]
                calls = [model.predict(points) for model, points in fits]
            else:
                calls = [fixed, clustered(axes)]
            errors.append([100 * np.mean((call != truth)[~known]) for call in calls])
    return np.mean(errors, axis=0)


def measure(run):
    dataset, columns = public_set(public_data(), PANEL)
    truth, recipe = labels_of(columns["population"]), Recipe().with_settings(seed=run.seed)
    scenarios = six_tables(Known("2", str(PANELS[PANEL])), DEFAULT_METHODS)
    trials, means = 2 if run.quick else 200, {}
    scores = dense.scores(GenotypeAnalysis(dataset).space(recipe).kernel)
    plain = partial(plain_table, scores, truth.y, trials, run.seed)

    def ours(trials):
        *_, last = compare(GenotypeAnalysis(dataset), truth, recipe, scenarios, trials, silent)
        means["ours"] = [row.unlabelled.mean for row in last.rows]

    def theirs(mapping):
        means["theirs"] = np.concatenate(list(mapping(plain, scenarios)))

    ours(1)  # Loads the kernels.
    with ProcessPoolExecutor(CORES, get_context("spawn")) as pool:
        list(pool.map(started, range(CORES)))
        timers = [(ours, trials), (theirs, map), (theirs, pool.map)]
        own, looped, spread = in_turns(run.rounds(2), *(partial(timed, *t) for t in timers))
    gap = f"{np.abs(means['theirs'] - means['ours']).max():.2f}"
    run.figure("six tables", peer=looped.seconds, ours=own.seconds)
    run.figure("six tables spread", peer=spread.seconds, ours=own.seconds)
    for name, peer in (("One loop", looped), (f"On {CORES} processes", spread)):
        run.cells(TABLE, name, {"Peer": peer, "Ours": own, "Ratio": ratio(peer, own), "Gap": gap})
    bed = dataset.sources[0]
    run.window("six_tables", bed, bed.with_name("labels.tsv"))


def started(_):
    """Has a worker import this module, which is not to be timed."""
    time.sleep(1)
