"""Fit a declared projection."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name

from algorithms.arrays import Floats
from algorithms.projection.space import KernelSpace
from algorithms.work import Progress
from app.study.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Embedding:
    """Axes, (n, count), with their variance shares where those mean something.

    `for_calls` gives the axes on which known and unknown samples can be compared fairly.
    The kernel times `coefficients` gives the axes.
    """

    axes: Floats
    for_calls: Callable[[], Floats]
    coefficients: Callable[[], Floats]
    shares: Floats | None = None


def embed(
    space: KernelSpace, weights: Floats, count: int, recipe: Recipe, progress: Progress
) -> Embedding:
    method = recipe.method
    if not method.estimator:
        principal = space.principal(count, progress)
        axes = principal.embedding_[:, :count]
        coefficients, shares = (
            principal.coefficients_[:, :count],
            principal.variance_shares_[:count],
        )
        return Embedding(axes, lambda: axes, lambda: coefficients, shares)
    model = resolve_name(f"algorithms.{method.estimator}")(
        count, **method.arguments(recipe.settings)
    )
    axes = model.fit(space, weights * method.uses_labels, progress).embedding_
    as_if_new = cache(lambda: model.as_if_new(space.kernel, weights.any(axis=1)))
    for_calls = as_if_new if method.memorises else lambda: axes
    return Embedding(axes, for_calls, cache(lambda: model.coefficients_))
