"""Open a study file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from algorithms.errors import InputError
from algorithms.work import Progress
from app.formats.wording import repeated, some_of
from app.study.analysis import Analysis, analysis_of
from app.study.file import schema
from app.study.file.basis import BasisReader, Damage, require
from app.study.file.data import changes, read_data
from app.study.file.parsing import parse
from app.study.file.places import Whereabouts
from app.study.file.snapshot import Results, Snapshot
from app.study.labels import Origin
from app.study.look import Look
from app.study.study import Study

Find = Callable[[schema.Place], Path | None]


@dataclass(frozen=True, eq=False)
class Loaded:
    """`change` says how the data differs from that of the study, and is empty if it does not."""

    snapshot: Snapshot
    analysis: Analysis
    change: str
    written_by: Mapping[str, str]


def load_study(path: Path, whereabouts: Whereabouts, progress: Progress) -> Loaded:
    progress("Opening the study", None)
    try:
        return _load(path, whereabouts, progress)
    except Damage as damage:
        raise InputError(f"{path.name} is damaged: {damage}. Open an earlier copy.") from damage


def _load(path: Path, whereabouts: Whereabouts, progress: Progress) -> Loaded:
    saved, folder = parse(path), path.resolve().parent
    find = partial(whereabouts.find, folder=folder)
    require(not repeated(saved["samples"]), "a sample is listed twice")
    dataset = read_data(saved, whereabouts, folder, progress)
    progress("Opening the study", None)
    reader, analysis = BasisReader(dataset, saved["samples"]), analysis_of(dataset)
    study, results = _study(saved, reader, find), Results()
    if saved["results"]:
        from app.study.file.results_in import read_results  # It loads SciPy, which is slow.

        results = read_results(saved["results"], reader, analysis, progress)
    belongs_to = find(saved["belongs_to"]) if saved["belongs_to"] else None
    snapshot = Snapshot(study, results, saved["view"], belongs_to)
    return Loaded(snapshot, analysis, _change(saved, study), saved["written_by"])


def _study(saved: schema.StudyFile, reader: BasisReader, find: Find) -> Study:
    study, look, selected = reader.study(saved), saved["look"], set(saved["selection"]["samples"])
    require(look["colour_by"] in (None, *study.columns), "it is coloured by a missing column")
    return replace(
        study,
        selection=np.array([sample in selected for sample in study.dataset.sample_ids]),
        selection_origin=Origin[saved["selection"]["origin"].upper()],
        look=Look(look["colour_by"], look["styles"], look["colours"], frozenset(look["hidden"])),
        # They are not read again. They are listed so that no export overwrites them.
        sheets=tuple(find(sheet) or Path(sheet["absolute"]) for sheet in saved["sheets"]),
    )


def _change(saved: schema.StudyFile, study: Study) -> str:
    if not (files := list(changes(saved, study.dataset))):
        return ""
    before, now = set(saved["samples"]), set(study.dataset.sample_ids)
    parts = [f"The data has changed since the study was saved: {some_of(files)}."]
    for what, ids in (("gone", before - now), ("new", now - before)):
        if ids:
            parts.append(f"Samples that are {what} ({len(ids):,}): {some_of(sorted(ids))}.")
    return " ".join(parts)
