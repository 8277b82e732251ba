"""Write a study file."""

import json
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from app.formats.provenance import Provenance
from app.formats.reading import ABOUT_THE_DATA
from app.formats.replacing import replacing
from app.study.file import results_out, schema
from app.study.file.basis import origin_name, write_basis
from app.study.file.places import place_of
from app.study.file.snapshot import Kept, Results, Snapshot
from app.study.file.versions import versions

# A result is large and never changes, so the autosave after each label does not encode it anew.
_TEXTS: WeakKeyDictionary[object, str] = WeakKeyDictionary()
_ENCODER = json.JSONEncoder(allow_nan=False)
_AT_ONCE = 500  # Members, which take about a millisecond.


def save_study(snapshot: Snapshot, path: Path) -> None:
    head = head_of(snapshot, path.resolve().parent)
    sections = {key: _head_json(value) for key, value in head.items()}
    sections["results"] = _by_line(dict(_results(snapshot.results)))
    with replacing(path, snapshot.study.inputs, for_study=True) as file:
        file.write(f"{_by_line(sections)}\n".encode("ascii"))


def head_of(snapshot: Snapshot, folder: Path) -> schema.Head:
    study, look, ids = snapshot.study, snapshot.study.look, snapshot.study.dataset.sample_ids
    return {
        "format": schema.FORMAT,
        "version": schema.VERSION,
        "written_by": dict(versions()),
        "command": snapshot.command,
        "belongs_to": place_of(snapshot.belongs_to, folder) if snapshot.belongs_to else None,
        "kind": study.dataset.kind.value,
        "data": [_data(provenance, folder) for provenance in study.dataset.provenance],
        "sheets": [place_of(sheet, folder) for sheet in study.sheets],
        "samples": list(ids),
        **write_basis(study, study.columns),
        "selection": {
            "samples": [ids[sample] for sample in np.flatnonzero(study.selection)],
            "origin": origin_name(study.selection_origin),
        },
        "look": {
            "colour_by": look.colour_by,
            "styles": dict(look.styles),
            "colours": dict(look.colours),
            "hidden": sorted(look.hidden),
        },
        "view": dict(snapshot.view),
    }


def _data(provenance: Provenance, folder: Path) -> schema.Data:
    return {
        "open": [place_of(path, folder) for path in provenance.opened],
        "files": [
            {**place_of(file.path, folder), "bytes": file.size, "crc32": f"{file.crc:08x}"}
            for file in provenance.files
        ],
        "options": {name: getattr(provenance.options, name) for name in ABOUT_THE_DATA},
        "samples": list(provenance.sample_ids),
    }


def _results(results: Results) -> Iterator[tuple[str, str]]:
    writers: dict[str, Callable[[Kept[Any]], object]] = {
        "genotype_comparison": results_out.genotype_comparison,
        "expression_comparison": results_out.expression_comparison,
        "curves": results_out.expression_comparison,
        "gene_ranking": results_out.gene_ranking,
    }
    for key, write in writers.items():
        if listed := results.under(key):
            for kept in listed:
                if kept.result not in _TEXTS:
                    _TEXTS[kept.result] = _json(write(kept))
            yield key, f"[{', '.join(_TEXTS[kept.result] for kept in listed)}]"


def _json(value: object) -> str:
    # Piece by piece, as `json.dumps` would hold the GIL throughout and stall the window.
    return "".join(_ENCODER.iterencode(value))


def _head_json(value: object) -> str:
    """As `_json`, but many times faster. What is long here has a small member for each sample."""
    if not isinstance(value, dict | list):
        return _ENCODER.encode(value)
    if len(value) > _AT_ONCE:
        members = iter(value.items() if isinstance(value, dict) else value)
        chunks = (type(value)(islice(members, _AT_ONCE)) for _ in range(0, len(value), _AT_ONCE))
        parts = [_ENCODER.encode(chunk)[1:-1] for chunk in chunks]
    elif isinstance(value, dict):
        parts = [f"{_ENCODER.encode(key)}: {_head_json(member)}" for key, member in value.items()]
    else:
        parts = list(map(_head_json, value))
    return ("{%s}" if isinstance(value, dict) else "[%s]") % ", ".join(parts)


def _by_line(members: Mapping[str, str]) -> str:
    """A JSON object with a line for each member, which suits an editor and version control."""
    return "{\n" + ",\n".join(f'"{key}": {text}' for key, text in members.items()) + "\n}"
