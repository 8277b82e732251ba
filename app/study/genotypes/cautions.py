"""What a reader of a plot or of calls should know of the samples behind them."""

from itertools import compress

import numpy as np

from algorithms.arrays import Bools
from algorithms.membership import known_classes
from algorithms.projection.placement import KinPlacer
from algorithms.work import Progress
from app.formats.dataset import GenotypeDataset
from app.formats.wording import some_of
from app.study.genotypes.fit import Fit
from app.study.labels import Labels, decode
from app.study.recipe import Recipe
from app.study.results import Filtering

_UNEVEN_GAPS = (
    "The gaps of {} depend on allele frequency, as on another array, so they can lie too far out "
    "or in. They are too many to project, and share too few markers. Raise the least call rate "
    "of markers, or fit on the samples of one array."
)
_COPIES = "In the second data set, these seem to duplicate fitted samples: {}."


def cautions(dataset: GenotypeDataset, fit: Fit, recipe: Recipe, progress: Progress) -> list[str]:
    doubts, ids = {_UNEVEN_GAPS: fit.screened.uneven}, dataset.sample_ids
    if dataset.n_query and not fit.screened.streams and (placer := fit.placer(recipe, progress)):
        assert isinstance(placer, KinPlacer)
        copies = np.zeros(len(ids), bool)
        copies[fit.placed] = placer.are_copies & ~fit.little_data(progress)[fit.fitted.sum() :]
        doubts[_COPIES] = copies & (np.arange(len(ids)) >= dataset.n_reference)
    return [
        text.format(some_of([*compress(ids, who)], 2)) for text, who in doubts.items() if who.any()
    ]


def unused_labels(labels: Labels, filtering: Filtering, heard: Bools) -> list[str]:
    """`heard` are the samples whose labels count."""
    notes, known = [], labels.known
    if (known & filtering.fitted & ~heard).any():
        notes.append(
            f"Of the {(known & filtering.fitted).sum():,} known samples, "
            f"{(known & heard).sum():,} are in the fit, and the rest are placed as if unknown."
        )
    if count := (known & filtering.projected).sum():
        notes.append(f"Labels on projected samples steer nothing, and are not used: {count:,}.")
    if notes:
        shown = filtering.fitted | filtering.projected
        given, used = (known_classes(labels.weights_of(who)) for who in (shown, heard))
        lost = np.setdiff1d(given, used)
        if names := some_of(decode(labels.names, lost)):
            notes.append(f"No fitted sample is known as {names}, so none can be called that.")
    return notes
