"""GA/kNN (Li et al. 2001): rank genes by how often they are in sets that tell the classes apart."""

import math
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from algorithms.arrays import Bools, Floats, Ints
from algorithms.errors import InputError
from algorithms.selection.evolution import GENERATION, Search, Training, training_of
from algorithms.work import Progress, silent, spans, stream_tasks, usual_queue

_PILOTS = 8
_PILOT_GENERATIONS = 20
_PILOT_QUANTILE = 0.25  # The threshold is what about three pilots in four reach.
_MOST_GENERATIONS = 100
_SETS_PER_BATCH = 20  # For each repeat, between two rankings.
# Work is counted in squared differences, of which an evaluation has one a gene and pair of samples.
_WORK_PER_TURN = 3e9  # Between two chances to cancel.
_WORK_PER_REPEAT = 1e14


@dataclass(frozen=True)
class Ranking:
    """What the searches have found so far. Fitness is a number of samples."""

    by_repeat: Floats  # (repeats, m), the share of a repeat's kept sets that hold each gene
    set_size: int
    neighbours: int
    threshold: int
    kept: int  # Over all repeats, as are the next two
    reached: int  # Kept sets that are as fit as the threshold
    evaluations: int  # The pilots' included

    @property
    def frequency(self) -> Floats:
        """(m,), the share of all kept sets that hold each gene."""
        shares: Floats = self.by_repeat.mean(axis=0)
        return shares

    def stable(self, top: int = 100) -> Bools:
        """Flag the genes in every repeat's `top`. Genes that tie across its end are left out."""
        descending = -np.sort(-self.by_repeat)
        first_out = descending[:, top, None] if top < descending.shape[1] else 0.0
        return np.asarray((self.by_repeat > first_out).all(axis=0))


class GaKnn:
    """Many genetic searches, each of which keeps one set of genes.

    A search keeps its first set that reaches the threshold or, when its generations run out, its
    best. Genes are not standardised: on a log scale, a fold change counts the same in each.

    Parameters
    ----------
    set_size : held to half of the genes that vary, so that a set is a choice among them
    kept_sets : for each repeat; fewer if very many samples use up the allowed work
    neighbours : held below the size of the smallest class, but at least 1
    threshold : a share of the samples; None takes what pilot searches reach

    Attributes
    ----------
    ranking_ : the last `Ranking`
    """

    def __init__(
        self,
        set_size: int = 20,
        kept_sets: int = 10_000,
        repeats: int = 1,
        neighbours: int = 5,
        threshold: float | None = None,
        seed: int = 0,
    ) -> None:
        self.set_size = set_size
        self.kept_sets = kept_sets
        self.repeats = repeats
        self.neighbours = neighbours
        self.threshold = threshold
        self.seed = seed

    def fit(self, points: Floats, y: Ints, progress: Progress = silent) -> Self:
        """`points` is (n, m), complete and on a log scale. `y` holds each sample's class.

        It is one step of a route, which may be refitted live, so it stays on this machine.
        """
        for ranking in self.search(points, y, progress, local=True):
            self.ranking_ = ranking
        return self

    def search(
        self, points: Floats, y: Ints, progress: Progress = silent, *, local: bool = False
    ) -> Iterator[Ranking]:
        """Yield the ranking after each batch of searches. The repeats grow side by side."""
        self._check(points, y)
        genes = np.flatnonzero((points != points[0]).any(axis=0))
        if not len(genes):
            raise InputError("GA/kNN has nothing to choose from: no gene varies between samples.")
        set_size = min(self.set_size, max(1, len(genes) // 2))
        smallest_class = int(np.unique(y, return_counts=True)[1].min())
        neighbours = min(self.neighbours, max(1, smallest_class - 1))
        training = training_of(points, genes, y, neighbours, progress)
        evolve = partial(_evolve, training, set_size, self.seed)
        # Searches differ much in length, and a long one must not leave the other cores idle.
        queue = max(_SETS_PER_BATCH * self.repeats, usual_queue())
        stream = partial(stream_tasks, queue=queue, local=local)

        if self.threshold is None:
            trial = partial(evolve, len(y), _PILOT_GENERATIONS)
            keys = [(pilot,) for pilot in range(_PILOTS)]
            pilots = list(stream(trial, keys, lambda *_: progress("Finding a threshold", None)))
            reach = np.quantile([pilot.fitness for pilot in pilots], _PILOT_QUANTILE)
            threshold = max(1, int(reach))
            evaluations = sum(pilot.evaluations for pilot in pilots)
        else:
            # Rounded first, or 53 / 62 of 62 could come to 54.
            threshold, evaluations = math.ceil(round(self.threshold * len(y), 9)), 0

        counts = np.zeros((self.repeats, points.shape[1]))
        reached, done = 0, 0.0

        def tick(*_: object) -> None:
            progress("Searching for gene sets", done)

        repeats = range(self.repeats)
        places = [(repeat, number) for number in range(self.kept_sets) for repeat in repeats]
        searches = stream(partial(evolve, threshold, _MOST_GENERATIONS), places, tick)
        with closing(searches):
            for batch in spans(self.kept_sets, _SETS_PER_BATCH):
                kept = batch.stop * self.repeats
                for repeat, _ in places[batch.start * self.repeats : kept]:
                    best = next(searches)
                    counts[repeat, genes[best.genes]] += 1
                    reached += best.fitness >= threshold
                    evaluations += best.evaluations
                yield Ranking(
                    by_repeat=counts / batch.stop,
                    set_size=set_size,
                    neighbours=neighbours,
                    threshold=threshold,
                    kept=kept,
                    reached=reached,
                    evaluations=evaluations,
                )
                spent = evaluations * _work(training, set_size) / (self.repeats * _WORK_PER_REPEAT)
                done = max(batch.stop / self.kept_sets, spent)
                if done >= 1:
                    return

    def _check(self, points: Floats, y: Ints) -> None:
        if len(points) != len(y):
            raise ValueError("GA/kNN needs a class for each sample.")
        if len(np.unique(y)) < 2:
            raise InputError("GA/kNN needs samples of at least two classes.")
        if min(self.set_size, self.kept_sets, self.repeats, self.neighbours) < 1:
            raise InputError("GA/kNN needs at least one gene, kept set, repeat and neighbour.")
        if self.threshold is not None and not 0 < self.threshold <= 1:
            raise InputError("GA/kNN's threshold is a share of the samples: above 0, at most 1.")


class _Best(NamedTuple):
    genes: Ints
    fitness: int
    evaluations: int


def _evolve(
    training: Training,
    set_size: int,
    seed: int,
    goal: int,
    generations: int,
    key: tuple[int, ...],
    progress: Progress,
) -> _Best:
    """One whole search, in short turns."""
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
    search = Search(training, set_size, goal, generations * GENERATION, rng)
    while not search.is_over:
        progress("", None)
        search.advance(math.ceil(_WORK_PER_TURN / _work(training, set_size)))
    return _Best(search.best_genes, search.best_fitness, search.evaluations)


def _work(training: Training, set_size: int) -> int:
    """That of one evaluation."""
    return set_size * training.n * int(training.profiles.shape[1])
