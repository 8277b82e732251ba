"""Turn axes and known labels into named calls."""

from itertools import count as count_from

import numpy as np

from algorithms.arrays import UNKNOWN, Floats, Ints
from algorithms.classify.k_means import KMeans
from algorithms.classify.majority import majority_by_group
from algorithms.classify.needed_axes import distances_on_needed_axes
from algorithms.errors import InputError
from algorithms.work import Progress
from app.study.labels import decode
from app.study.recipe import Recipe


def check_callable(y: Ints, recipe: Recipe) -> None:
    """Refuse before any slow work if the labels cannot give calls."""
    n_classes = len(np.unique(y[y != UNKNOWN]))
    have = "one class has" if n_classes else "no class has"
    if recipe.classifier_name != "k-means":
        if n_classes < 2:
            raise InputError(f"Calls need known samples in at least two classes, and {have} any.")
    elif (recipe.settings["clusters"] or n_classes) < 2:
        raise InputError(
            "k-means needs at least two clusters. Set their number, or label two classes."
        )
    elif recipe.settings["clusters"] > len(y):
        raise InputError(f"k-means cannot find more clusters than the {len(y)} samples.")


def distances_to_calls(
    kernel: Floats,
    axes: Floats,
    y: Ints,
    names: tuple[str, ...],
    recipe: Recipe,
    progress: Progress,
) -> tuple[tuple[str, ...], Floats, int | None]:
    """The possible calls, each sample's distance to each, and the number of axes used."""
    classes = np.unique(y[y != UNKNOWN])
    if recipe.classifier_name != "k-means":
        return decode(names, classes), *distances_on_needed_axes(kernel, axes, y)

    n_clusters = int(recipe.settings["clusters"]) or len(classes)
    needed = distances_on_needed_axes(kernel, axes, y)[1] if len(classes) > 1 else n_clusters
    points = axes[:, : max(n_clusters, needed or axes.shape[1])]
    model = KMeans(n_clusters, seed=recipe.seed).fit(points, progress)
    named = decode(names, majority_by_group(model.labels_, model.distances_.shape[1], y))
    numbered = (f"Cluster {n}" for n in count_from(1) if f"Cluster {n}" not in names)
    by_cluster = [name or next(numbered) for name in named]
    # Two clusters can have one name, and then count as one call.
    calls = tuple(dict.fromkeys(by_cluster))
    nearest = [model.distances_[:, np.array(by_cluster) == call].min(axis=1) for call in calls]
    return calls, np.column_stack(nearest), points.shape[1]
