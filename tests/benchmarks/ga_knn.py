"""GA/kNN's fitness beside batched NumPy, on one thread, and a whole ranking on all cores."""

import csv
import gzip
from functools import partial

import numpy as np

from algorithms.selection.evolution import GENERATION, Search, training_of
from algorithms.selection.ga_knn import GaKnn
from algorithms.work import silent
from tests.benchmarks.harness import Cost, Table, in_turns, public_data, ratio, timed

SET_SIZE, NEIGHBOURS, ROUNDS = 20, 5, 7

TABLE = Table(
    "GA/kNN",
    "An evaluation on colon",
    "On one thread, the median of seven. Our time includes breeding the set; NumPy's is for the "
    "fitness alone, in batches of 100 sets.",
)


def load(folder):
    """log2 values, with those that have no logarithm raised to the least that has, and classes."""
    with gzip.open(folder / "expression.csv.gz", "rt", newline="") as file:
        header, *rows = csv.reader(file)
    with (folder / "labels.csv").open(newline="") as file:
        classes = {row["sample"]: row["class"] for row in csv.DictReader(file)}
    values = np.array([row[1:] for row in rows], float).T
    y = np.unique([classes[sample] for sample in header[1:]], return_inverse=True)[1]
    return np.log2(np.maximum(values, values[values > 0].min())), y


def plain_fitness(profiles, y, sets):
    """As the paper words it: find each sample's nearest neighbours, and check their classes."""
    chosen = profiles[sets]
    distances = (chosen**2).sum(axis=1)[:, None] / 2 - chosen.transpose(0, 2, 1) @ chosen
    nearest = np.argpartition(distances, NEIGHBOURS, axis=2)[:, :, : NEIGHBOURS + 1]
    return (y[nearest] == y[:, None]).all(axis=2).sum(axis=1)


def batched_fitness(profiles, y, sets):
    """With the same short cut as ours: count the samples nearer than the nearest rival."""
    chosen = profiles[sets]
    # Within a column, these differ from half the squared distances by a constant.
    distances = (chosen**2).sum(axis=1)[:, :, None] / 2 - chosen.transpose(0, 2, 1) @ chosen
    rivals = np.where(y[:, None] != y, distances, np.inf).min(axis=1, keepdims=True)
    return ((distances < rivals).sum(axis=1) > NEIGHBOURS).sum(axis=1)


def evaluation_times(points, y, rng):
    """Ours, and NumPy's in both ways."""
    n, m = points.shape
    training = training_of(points, np.arange(m), y, NEIGHBOURS, silent)
    profiles = np.array(points.T, np.float32, order="C")

    def ours():
        search = Search(training, SET_SIZE, n + 1, 20 * GENERATION, rng)
        return Cost(timed(search.advance, 20 * GENERATION).seconds / search.evaluations)

    def theirs(fitness):
        batches = rng.integers(m, size=(10, 100, SET_SIZE))
        return Cost(timed(list, (fitness(profiles, y, sets) for sets in batches)).seconds / 1000)

    return in_turns(ROUNDS, ours, partial(theirs, plain_fitness), partial(theirs, batched_fitness))


def measure(run):
    points, y = load(public_data() / "data" / "expression" / "colon")
    ours, plain, shortened = evaluation_times(points, y, np.random.default_rng(run.seed))
    run.figure("fitness", peer=plain.seconds, ours=ours.seconds)
    for name, peer in (("As the paper words it", plain), ("With our short cut", shortened)):
        run.cells(TABLE, name, {"NumPy": peer, "Ours": ours, "Ratio": ratio(peer, ours)})
    search = GaKnn(SET_SIZE, 20 if run.quick else 10_000, neighbours=NEIGHBOURS, seed=run.seed)
    cost = timed(search.fit, points, y)
    run.figure("kept sets", ours=cost.seconds, kept=int(search.ranking_.kept))
