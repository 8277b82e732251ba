"""Turn axes and known labels into named calls."""

from dataclasses import dataclass
from itertools import count as count_from

import numpy as np

from algorithms.arrays import Floats
from algorithms.classify.k_means import KMeans
from algorithms.classify.majority import claims_on_clusters
from algorithms.classify.nearest_mean import NearestMean
from algorithms.classify.needed_axes import NewTimes, distances_on_needed_axes
from algorithms.errors import InputError
from algorithms.membership import known_classes
from algorithms.projection.best_view import CANDIDATES
from algorithms.projection.space import KernelSpace
from algorithms.work import Progress
from app.study.genotypes.methods import K_MEANS
from app.study.labels import decode
from app.study.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Distances:
    """From each sample to each possible call, (n, names). `axes_used` is None for all."""

    names: tuple[str, ...]
    values: Floats
    axes_used: int | None


def check_callable(weights: Floats, recipe: Recipe) -> None:
    """Refuse before any slow work if the labels cannot give calls."""
    n_classes = len(known_classes(weights))
    if recipe.classifier_name != K_MEANS:
        if n_classes < 2:
            have = "only one class has" if n_classes else "no class has"
            raise InputError(f"Calls need known samples in at least two classes, and {have} any.")
    elif recipe.settings["clusters"] == 1:
        raise InputError("k-means needs at least two clusters.")
    elif recipe.settings["clusters"] > len(weights):
        raise InputError(f"k-means cannot find more clusters than the {len(weights)} samples.")


def axes_for_calls(space: KernelSpace, weights: Floats, recipe: Recipe) -> int:
    """The axes that a classifier may draw on. They do not depend on how many are exported."""
    clusters = _count_clusters(space, weights, recipe) if recipe.classifier_name == K_MEANS else 0
    return max(CANDIDATES, len(known_classes(weights)), clusters)


def to_class_means(
    space: KernelSpace,
    axes: Floats,
    weights: Floats,
    recipe: Recipe,
    new_times: NewTimes | None = None,
) -> tuple[Floats, int | None]:
    """Distances to the known classes' means, and the number of axes used: None for all."""
    if not recipe.method.memorises:
        return distances_on_needed_axes(space.kernel, axes, weights, new_times)
    leading = axes[:, : len(known_classes(weights))]
    return NearestMean().fit(leading[: len(weights)], weights).distances(leading), leading.shape[1]


def to_calls(
    space: KernelSpace,
    axes: Floats,
    weights: Floats,
    names: tuple[str, ...],
    recipe: Recipe,
    progress: Progress,
    new_times: NewTimes | None = None,
) -> Distances:
    """Placed samples come last in `axes`, and `new_times` multiplies their kernel rows."""
    classes = known_classes(weights)
    if recipe.classifier_name != K_MEANS:
        found = to_class_means(space, axes, weights, recipe, new_times)
        return Distances(decode(names, classes), *found)

    n_clusters = _count_clusters(space, weights, recipe)
    to_means, needed = np.zeros((len(axes), len(classes))), n_clusters
    if len(classes) > 1:
        to_means, used = to_class_means(space, axes, weights, recipe, new_times)
        needed = used or axes.shape[1]
    points, added = np.split(axes[:, : max(n_clusters, needed)], [len(weights)])
    seeds = NearestMean().fit(points, weights).means_ if len(classes) <= n_clusters else None
    model = KMeans(n_clusters, seed=recipe.seed).fit(points, seeds, progress)
    centres = NearestMean().fit(points, model.labels_)
    to_centres = np.vstack([model.distances_, centres.distances(added)])

    class_names = decode(names, classes)
    numbered = (f"Cluster {n}" for n in count_from(1) if f"Cluster {n}" not in names)
    by_name: dict[str, Floats] = {}
    claims = claims_on_clusters(model.labels_, weights[:, classes])
    for to_centre, claimants in zip(to_centres.T, claims, strict=True):
        if not claimants:
            by_name[next(numbered)] = to_centre
        for claimant in claimants:
            # Classes that share a cluster divide it by their means.
            distance = to_centre + to_means[:, claimant] - to_means[:, claimants].min(axis=1)
            name = class_names[claimant]
            by_name[name] = np.minimum(by_name.get(name, np.inf), distance)
    return Distances(tuple(by_name), np.column_stack(list(by_name.values())), points.shape[1])


def _count_clusters(space: KernelSpace, weights: Floats, recipe: Recipe) -> int:
    chosen = int(recipe.settings["clusters"])
    return chosen or max(2, space.estimated_groups(), len(known_classes(weights)))
