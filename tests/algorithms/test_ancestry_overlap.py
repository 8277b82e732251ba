"""`auto` where classes run into each other: shared groups, clines, and close sources."""

import numpy as np
import pytest

from algorithms.ancestry.assignment import assign
from algorithms.ancestry.blends import nearest_blends
from algorithms.ancestry.centres import seed_centres
from algorithms.arrays import UNKNOWN
from algorithms.genotypes.simulate import draw_counts, drift
from algorithms.membership import as_weights
from app.study.recipe import Recipe
from app.study.results import Flag
from tests.ancestry_support import atlas_of, first, simulated
from tests.placement_support import analysis_with_query
from tests.support import labels_of

ANCESTRAL = np.linspace(0.1, 0.9, 3000)
ROUTES = Recipe(), Recipe().with_method("llda")


def test_a_distinct_subgroup_does_not_cost_a_class_its_labels_in_a_shared_group():
    rng = np.random.default_rng(0)
    shared, clan, other = (drift(ANCESTRAL, 0.08, rng) for _ in range(3))
    peoples = np.array([drift(shared, 0.004, rng), drift(shared, 0.004, rng), clan, other])
    origin = np.repeat(np.arange(4), [90, 30, 12, 40])
    atlas, truth = atlas_of(draw_counts(peoples, origin, 0, rng)), np.array([0, 1, 1, 2])[origin]
    assert len(set(atlas.groups.of[:120])) == 1
    y = truth.copy()
    y[-3:] = 1
    result = assign(atlas, y)
    assert np.mean(result.calls[origin == 1] == 1) > 0.5
    assert result.suspect[origin == 1].sum() <= 3
    assert result.suspect[-3:].all()


@pytest.mark.parametrize(
    ("at_home", "abroad", "heard"), [(2, 3, True), (40, 20, True), (40, 8, False), (1, 1, False)]
)
def test_outvoted_labels_seed_a_centre_if_most_or_many_agree(at_home, abroad, heard):
    atlas, truth = simulated((40, 80), fst=0.15)
    y = np.where(np.arange(120) < at_home, 0, np.where(truth, 1, UNKNOWN))
    y[-abroad:] = 0
    seeds, _ = seed_centres(atlas.groups, as_weights(y))
    np.testing.assert_array_equal(seeds[-abroad:].sum(axis=1), heard)


def cline(seed):
    """Three populations of 60, then 300 blends of the first two, and the labels of 10 of each."""
    rng = np.random.default_rng(seed)
    sources = np.array([drift(ANCESTRAL, 0.03, rng) for _ in range(3)])
    pure, along = np.repeat(np.arange(3), 60), rng.random((300, 1))
    shares = np.vstack([np.eye(3)[pure], along * [1, 0, 0] + (1 - along) * [0, 1, 0]])
    counts = draw_counts(shares @ sources, np.arange(len(shares)), 0, rng)
    return counts, np.append(first(pure, 10), [UNKNOWN] * 300)


def projected_outside(reference, query, y, recipe):
    labels = labels_of(["ABC"[label] if label != UNKNOWN else "" for label in y])
    calls = analysis_with_query(reference, query).assign(labels, recipe)
    return calls.flag[len(reference) :] == Flag.OUTSIDE


@pytest.mark.parametrize("seed", range(3))
def test_a_cline_between_known_classes_is_not_outside(seed):
    counts, y = cline(seed)
    assert assign(atlas_of(counts), y).outside.sum() <= 1
    for recipe in ROUTES:
        assert projected_outside(counts[:180], counts[180:], y, recipe).sum() <= 2


@pytest.mark.parametrize("recipe", ROUTES)
def test_projected_foreigners_too_close_to_show_singly_are_found_by_their_company(recipe):
    rng = np.random.default_rng(0)
    sources = np.array([drift(ANCESTRAL, fst, rng) for fst in (0.03, 0.03, 0.04)])
    origin = np.repeat(np.arange(3), 60)
    counts = draw_counts(sources, origin, 0, rng)
    y = np.where(origin < 2, first(origin, 10), UNKNOWN)
    assert projected_outside(counts[:120], counts[120:], y, recipe).mean() > 0.9


@pytest.mark.parametrize("axes", [3, 30])
def test_blends_of_close_or_dependent_sources_are_exact(axes):
    rng = np.random.default_rng(0)
    sources = np.repeat(rng.normal(0, 30, (4, axes)), 6, axis=0) + rng.normal(0, 0.5, (24, axes))
    points = rng.dirichlet(np.full(24, 0.2), 200) @ sources + rng.normal(0, 0.2, (200, axes))
    among, pulls = sources @ sources.T, points @ sources.T
    blends, left = nearest_blends(among, pulls, (points**2).sum(axis=1))
    assert blends.min() >= 0
    np.testing.assert_allclose(blends.sum(axis=1), 1)
    np.testing.assert_allclose(left, ((blends @ sources - points) ** 2).sum(axis=1), atol=1e-8)
    # At the optimum, no source has a lower slope than those in the blend.
    slopes = blends @ among - pulls
    assert ((blends * slopes).sum(axis=1) - slopes.min(axis=1)).max() < 1e-6


def test_admixed_members_of_a_class_do_not_claim_like_mixtures_for_it():
    rng = np.random.default_rng(0)
    sources = np.array([drift(ANCESTRAL, 0.15, rng) for _ in range(3)])
    origin = np.repeat(np.arange(4), 30)
    shares = np.vstack([np.eye(3), [0, 0.5, 0.5]])[origin]
    atlas = atlas_of(draw_counts(shares @ sources, np.arange(120), 0, rng))
    y = np.where(origin < 3, first(origin, 6), UNKNOWN)
    y[-2:] = 0
    assert abs(assign(atlas, y).fractions - shares)[90:].mean() < 0.03
