import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from algorithms.errors import InputError
from app.formats.csv_out import csv_line
from app.formats.readers import read_dataset
from app.formats.reading import IN_ROWS, ReadOptions
from app.study import recipe
from app.study.example import example_study
from app.study.expression import tables as for_expression
from app.study.file.places import AS_SAVED, Moved, Whereabouts
from app.study.file.saving import save_study
from app.study.file.schema import VERSION
from app.study.file.snapshot import Snapshot
from app.study.genotypes import tables as for_genotypes
from app.study.study import Study
from tests.failing_disk import FAULTS
from tests.study_support import expression_snapshot, genotype_snapshot, load
from tests.support import write_sheet

NAME = "mine.stratiscope"


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    made = {}
    for kind, make in (("genotypes", genotype_snapshot), ("expression", expression_snapshot)):
        folder = tmp_path_factory.mktemp(kind)
        made[kind] = make(folder), folder / NAME
        save_study(*made[kind])
    return made


@pytest.fixture
def copied(originals, tmp_path):
    """The genotype study and its data, with no way back to the originals."""
    path = Path(shutil.copytree(originals["genotypes"][1].parent, tmp_path / "copy"), NAME)
    save_study(load(path).snapshot, path)
    return path


def edit(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def tables_of(snapshot):
    results, tables = snapshot.results, []
    if results.comparison:
        makers = (for_genotypes.summary_table, for_genotypes.trials_table)
        tables += [make(results.comparison.result) for make in makers]
    for kept in filter(None, (results.evaluation, results.curves)):
        names = ("summary_table", "trials_table", "times_table", "confusions_table")
        tables += [getattr(for_expression, name)(kept.result) for name in names]
    if results.search:
        tables.append(for_expression.gene_table(results.search.result, snapshot.study.dataset))
    return [list(map(csv_line, table)) for table in tables]


@pytest.mark.parametrize("at_once", [1, 7])
def test_long_lists_are_written_in_parts_to_the_same_bytes(originals, monkeypatch, at_once):
    snapshot, path = originals["genotypes"]
    monkeypatch.setattr("app.study.file.saving._AT_ONCE", at_once)
    save_study(snapshot, parts := path.with_stem(f"parts{at_once}"))
    assert parts.read_bytes() == path.read_bytes()
    assert f'"labels": {json.dumps(json.loads(path.read_text())["labels"])},' in parts.read_text()


@pytest.mark.parametrize("kind", ["genotypes", "expression"])
def test_everything_comes_back_and_saves_to_the_same_bytes(originals, kind):
    snapshot, path = originals[kind]
    loaded = load(path)
    before, after = snapshot.study, loaded.snapshot.study
    assert not loaded.change
    for name in ("columns", "truth_name", "recipe", "look", "selection_origin", "inputs"):
        assert getattr(after, name) == getattr(before, name)
    assert after.labels.names == before.labels.names
    assert np.array_equal(after.labels.weights, before.labels.weights)
    assert np.array_equal(*(study.labels.origin[before.labels.known] for study in (before, after)))
    assert np.array_equal(after.selection, before.selection)
    assert loaded.snapshot.view == snapshot.view
    assert tables_of(loaded.snapshot) == tables_of(snapshot) != []
    save_study(loaded.snapshot, path.with_stem("again"))
    assert path.with_stem("again").read_bytes() == path.read_bytes()


def test_a_result_knows_whether_it_is_for_the_present_labels(originals):
    snapshot = load(originals["expression"][1]).snapshot
    labels, results = snapshot.study.labels, snapshot.results
    assert results.curves.ran_on.labels is results.search.ran_on.labels is labels
    assert results.evaluation.ran_on.labels.known.sum() == labels.known.sum() + 1


def test_a_later_default_does_not_reach_a_saved_study(originals, monkeypatch):
    snapshot, path = originals["genotypes"]
    monkeypatch.setitem(recipe._DEFAULTS, "degree", 3)
    assert load(path).snapshot.study.recipe.settings == snapshot.study.recipe.settings


def test_the_example_can_be_saved(tmp_path):
    study = example_study()
    save_study(Snapshot(study), tmp_path / NAME)
    loaded = load(tmp_path / NAME)
    assert (loaded.change, loaded.snapshot.study.labels.column) == ("", study.labels.column)


def test_data_is_found_when_the_study_moves_with_it_or_alone(copied, tmp_path):
    alone = Path(shutil.copy(copied, tmp_path))
    assert load(alone).snapshot.study.dataset.sources[0].parent == copied.parent.resolve()
    moved = copied.parent.rename(tmp_path / "elsewhere")
    assert load(moved / NAME).snapshot.study.dataset.sources[0].parent == moved.resolve()


def test_moved_data_is_asked_for_and_may_have_a_new_name(copied, tmp_path):
    for file in copied.parent.glob("toy.*"):
        file.rename(tmp_path / f"renamed{file.suffix}")
    with pytest.raises(Moved, match=r"toy\.bed, is no longer at") as moved:
        load(copied)
    loaded = load(copied, AS_SAVED.with_file(moved.value.was, tmp_path / "renamed.bed"))
    assert (loaded.change, loaded.snapshot.study.dataset.n_query) == ("", 3)


def test_a_folder_that_is_given_does_not_mix_up_data_sets_of_one_name(copied, tmp_path):
    for file in copied.parent.glob("toy.*"):
        file.rename(tmp_path / file.name)
    assert not load(copied, Whereabouts((tmp_path,))).change


def test_one_changed_call_is_noticed(copied):
    bed = copied.with_name("toy.bed")
    content = bytearray(bed.read_bytes())
    content[3] ^= 3
    bed.write_bytes(content)
    changed = copied.resolve().with_name("toy.bed")
    assert load(copied).change == f"The data has changed since the study was saved: {changed}."


def test_labels_follow_their_ids_into_changed_data(copied):
    before = load(copied).snapshot.study
    fam = copied.with_name("toy.fam")
    lines = fam.read_text().replace("s003", "other").splitlines(keepends=True)
    fam.write_text("".join(lines[::-1]))
    loaded = load(copied)
    assert "gone (1): s003" in loaded.change
    after = loaded.snapshot.study
    was, now = (
        dict(zip(s.dataset.sample_ids, s.labels.column, strict=True)) for s in (before, after)
    )
    assert now.pop("other") == ""
    assert now.items() < was.items()


def test_a_table_is_read_the_same_way_once_the_sheet_that_turned_it_is_gone(tmp_path):
    rows = [f"{name},{n}.5,{n + 1}.25,{7 - n}.5,{n * n}.5" for n, name in enumerate("abcdefg")]
    (tmp_path / "t.csv").write_text("\n".join([",u,v,w,x", *rows]))
    sheet = write_sheet(tmp_path / "s.csv", "AAABBBB", list("abcdefg"))
    assert read_dataset([tmp_path / "t.csv"]).sample_ids == tuple("uvwx")
    for options in (ReadOptions(labels=sheet), ReadOptions(orientation=IN_ROWS)):
        save_study(Snapshot(Study.of(read_dataset([tmp_path / "t.csv"], options))), tmp_path / NAME)
        sheet.unlink(missing_ok=True)
        loaded = load(tmp_path / NAME)
        assert (loaded.change, loaded.snapshot.study.dataset.sample_ids) == ("", tuple("abcdefg"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda c: c.update(version=VERSION + 1, more=1), "saved by a newer Stratiscope.*Update"),
        (lambda c: c.update(format="other"), "not a Stratiscope study"),
        (lambda c: c.pop("labels"), "damaged: .*missing required field `labels`"),
        (lambda c: c["samples"].append(7), "damaged: Expected `str`, got `int` .*samples"),
        (lambda c: c.update(truth="gone"), 'damaged: the column "gone"'),
        (lambda c: c["columns"]["population"].pop(), "damaged: .* wrong length"),
        (lambda c: c["labels"]["classes"].pop(), "damaged: the class .* is not listed"),
        (lambda c: c["recipe"].update(method="os.system"), "damaged: .* no step"),
        (lambda c: c["recipe"]["settings"].update(maf=7), "damaged: the setting maf cannot be 7"),
        (lambda c: c["recipe"]["settings"].update(dims=2.5), "damaged: the setting dims"),
        (lambda c: c["look"]["colours"].update(B="reddish"), "damaged: .*look.colours"),
        (lambda c: c["data"][0]["options"].update(labels="x"), "damaged: .* reading option"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_clearly(copied, change, message):
    edit(copied, change)
    with pytest.raises(InputError, match=message):
        load(copied)


@pytest.mark.parametrize("content", [b"", b"\x80\x04pickle", b"[]", b'{"format": "strat', b"{\xff"])
def test_so_is_one_that_is_no_json(tmp_path, content):
    (tmp_path / NAME).write_bytes(content)
    with pytest.raises(InputError, match=r"not a Stratiscope study|damaged"):
        load(tmp_path / NAME)


@settings(suppress_health_check=[HealthCheck.too_slow], max_examples=120)
@given(st.sampled_from(["genotypes", "expression"]), st.data())
def test_no_damage_gives_anything_but_a_message(originals, kind, data):
    path = originals[kind][1]
    content = holder = json.loads(path.read_text())
    while True:
        key = data.draw(
            st.sampled_from(list(holder if type(holder) is dict else range(len(holder))))
        )
        if (
            type(holder[key]) not in (dict, list)
            or not holder[key]
            or data.draw(st.integers(0, 7)) == 7
        ):
            break
        holder = holder[key]
    holder[key] = data.draw(st.sampled_from([None, -1, 10**30, 0.5, "", "x", "\0", [], {}, [[]]]))
    damaged = path.with_stem("damaged")
    damaged.write_text(json.dumps(content))
    try:
        snapshot = load(damaged).snapshot
    except InputError:
        return
    save_study(snapshot, damaged)
    assert load(damaged).snapshot.study.labels.column == snapshot.study.labels.column


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failing_disk_leaves_the_old_study_whole(copied, fault):
    before, snapshot = copied.read_bytes(), load(copied).snapshot
    with fault(copied.parent) as reason, pytest.raises(InputError, match=reason):
        save_study(replace(snapshot, view={}), copied)
    assert copied.read_bytes() == before


@pytest.mark.parametrize("name", ["toy.bed", "toy.fam", "truth.csv", "new/toy.bim"])
def test_a_study_cannot_overwrite_an_input_even_through_a_link(copied, name):
    target, link = copied.parent / name, copied.with_stem("link")
    link.symlink_to(target)
    for path in (target, link):
        with pytest.raises(InputError, match="is an input"):
            save_study(load(copied).snapshot, path)
