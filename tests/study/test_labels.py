"""Labels against plain dense weights, and their size."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from algorithms.arrays import UNKNOWN
from app.study.colouring import groups_for
from app.study.labels import Labels, Origin
from tests.crowd import crowd


@pytest.mark.parametrize("classes", [4, 200])
def test_random_edits_give_what_dense_weights_would(classes):
    rng, n = np.random.default_rng(classes), 40
    labels, dense = Labels.none(n), {}
    for _ in range(500):
        chosen, action = rng.random(n) < 0.2, rng.integers(12)
        one, other = (f"c{number}" for number in rng.choice(classes, 2, replace=False))
        if action < 10:
            share = rng.uniform(0.1, 0.9)
            given = (
                {} if action == 0 else {one: 1} if action < 5 else {one: share, other: 1 - share}
            )
            drawn = Origin.DRAWN
            labels = labels.labelled(chosen, given, drawn) if given else labels.unlabelled(chosen)
            for name in {*dense, *given}:
                dense[name] = np.where(chosen, given.get(name, 0), dense.get(name, 0.0))
        elif one in dense and action == 10:
            labels = labels.renamed(one, other)
            dense[other] = dense.pop(one) + dense.get(other, 0)
        elif one in dense and len(dense) > 1:
            labels = labels.without_class(one)
            del dense[one]
            total = sum(dense.values())
            dense = {name: part / np.where(total, total, 1) for name, part in dense.items()}
        assert set(labels.names) == set(dense)
        weights = np.array([dense[name] for name in labels.names]).reshape(-1, n).T
        np.testing.assert_allclose(labels.weights, weights)
        assert labels.sizes.tolist() == np.count_nonzero(weights, axis=0).tolist()
        assert labels.y.tolist() == [row.argmax() if row.any() else UNKNOWN for row in weights]
    for name, part in dense.items():
        assert labels.members(name).tolist() == (part > 0).tolist()
        listed = [[one.split("=")[0] for one in text.split("; ")] for text in labels.column]
        assert [name in names for names in listed] == (part > 0).tolist()


def test_an_undo_step_holds_a_few_bytes_a_sample():
    n, steps = 20_000, 30
    history = [Labels.of(tuple(f"c{i % 60}=0.7; c{i % 7 + 60}=0.3" for i in range(n)))]
    tracemalloc.start()
    for step in range(steps):
        labels = history[-1].labelled(np.arange(n) % steps == step, {"c1": 1}, Origin.DRAWN)
        assert len(labels.y) == len(labels.column) == len(labels.weights)
        history.append(labels)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 4 * n * steps


def test_of_thousands_of_family_ids_only_the_commonest_are_groups():
    study = crowd(4000)[0]
    families = tuple("large" if sample >= 3990 else f"f{sample}" for sample in range(4000))
    groups = groups_for(replace(study, columns={"FID": families}).coloured_by("FID"), None)
    assert len(groups.names) == 60
    assert set(groups.codes[3990:]) == {groups.names.index("large")}
