"""The studies under tests/studies stand for those of users. Never edit or regenerate them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from app.launch import launch
from app.study.file.saving import save_study
from app.study.file.schema import VERSION
from app.study.labels import Origin
from app.study.recipe import PARAMETERS
from app.study.roles import Roles
from tests.study_support import load
from tests.support import read_csv

KEPT = Path(__file__).parents[1] / "studies"
STUDIES = sorted(KEPT.glob("version*/*/study.stratiscope"))
every_study = pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.parent.name)


def assert_holds(new, old, where=""):
    if isinstance(old, dict):
        for key in old.keys() - {"absolute", "version", "written_by"}:
            assert_holds(new[key], old[key], f"{where}.{key}")
    elif isinstance(old, list):
        for place, pair in enumerate(zip(new, old, strict=True)):
            assert_holds(*pair, f"{where}.{place}")
    else:
        assert new == old, where


@every_study
def test_nothing_is_lost_by_opening_and_saving_it(path, tmp_path):
    copy = Path(shutil.copytree(path.parent, tmp_path / "copy"), path.name)
    loaded = load(copy)
    assert not loaded.change
    save_study(loaded.snapshot, copy)
    assert_holds(json.loads(copy.read_text()), json.loads(path.read_text()))


@every_study
def test_it_still_runs(path, tmp_path):
    assert launch(["run", str(path), "--out-dir", str(tmp_path)]) == 0
    samples = json.loads(path.read_text())["samples"]
    assert [row["sample"] for row in read_csv(tmp_path / "calls.csv")] == samples
    assert float(read_csv(tmp_path / "comparison.csv")[0]["trials"]) == 3


def test_version_1_means_for_genotypes_what_it_meant():
    snapshot = load(KEPT / "version1/genotypes/study.stratiscope").snapshot
    study, labels, recipe = snapshot.study, snapshot.study.labels, snapshot.study.recipe
    assert labels.names == ('p<0.05 "Åland", 東', "B", "C")
    assert labels.weights[12] == pytest.approx([0, 2 / 3, 1 / 3])
    assert labels.origin[[1, 4, 12]].tolist() == [Origin.DRAWN, Origin.IMPORTED, Origin.PICKED]
    assert recipe.roles == Roles(
        projected=frozenset({"s007"}),
        excluded=frozenset({"s016"}),
        out_of_focus=frozenset({"s025"}),
    )
    assert (recipe.method_name, recipe.seed, recipe.settings["maf"]) == ("llda", 7, 0.05)
    assert (study.truth[:27], study.dataset.n_query) == (tuple("A" * 9 + "B" * 9 + "C" * 9), 3)
    assert np.flatnonzero(study.selection).tolist() == [27, 28, 29]
    assert (study.look.colours, study.look.hidden) == ({"B": "#123456"}, {"C"})
    assert len(snapshot.results.comparison.result.rows) == 4


def test_version_1_means_for_expression_what_it_meant():
    snapshot = load(KEPT / "version1/expression/study.stratiscope").snapshot
    study, results = snapshot.study, snapshot.results
    assert study.recipe.groups[:4] == ("p0", "p0", "p1", "p1")
    assert study.dataset.sample_ids[-2:] == ("x", "y")
    assert (study.labels.column[0], results.evaluation.ran_on.labels.column[0]) == ("", "A")
    assert [r.route.selector_name for r in results.evaluation.result.rows] == ["none", "t-test"]
    assert results.curves.result.plan.sweep.setting == "dimension"
    search = results.search.result.search
    assert search.frequency[search.ranked[0]] == search.frequency.max() > 0


def test_a_new_setting_comes_with_a_new_version_and_its_own_studies():
    """Or an older program would call a study with that setting damaged."""
    newest = json.loads((KEPT / f"version{VERSION}/genotypes/study.stratiscope").read_text())
    assert set(newest["recipe"]["settings"]) == set(PARAMETERS)


def test_version_2_keeps_the_size_of_a_subset_and_version_1_leaves_it_to_the_memory():
    paths = (KEPT / f"version{version}/genotypes/study.stratiscope" for version in (1, 2))
    assert [load(path).snapshot.study.recipe.settings["fit_at_most"] for path in paths] == [0, 22]
