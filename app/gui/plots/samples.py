"""What every plot of the samples shares: their marks, their tooltips and their selection."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt

from algorithms.arrays import UNKNOWN, Bools, Ints
from app.gui.controller import Controller
from app.gui.plots.marks import MISASSIGNED, Marks, marks_for
from app.gui.theme import Theme
from app.gui.widgets import as_tooltip
from app.study.colouring import Groups, groups_for
from app.study.labels import Origin
from app.study.live import Outcome
from app.study.results import Flag
from app.study.study import Study

_Keys = Qt.KeyboardModifier
_MOST_COLUMNS_IN_TOOLTIP = 6


def present_marks(controller: Controller, theme: Theme) -> tuple[Groups, Marks]:
    return marks_of(controller.study, controller.called, theme)


def marks_of(study: Study, called: Outcome | None, theme: Theme) -> tuple[Groups, Marks]:
    calls = called.calls if called else None
    groups, nobody = groups_for(study, calls), np.zeros(study.dataset.n_samples, bool)
    wrong = called.scorings[0].wrong if called and called.scorings else nobody
    outside = calls.outside if calls else nobody
    doubted = calls.ancestry.doubted if calls and calls.ancestry else nobody
    known, by_call = study.labels.known, study.look.colour_by is None
    uncertain = by_call and calls is not None and (calls.flag[~known] == Flag.UNCERTAIN).any()
    key = {
        "● known": known.any() and not known.all(),
        "○ unlabelled": known.any() and not known.all(),
        "grey: uncertain": uncertain,
        "· outside": outside[~known].any(),
        "red rim: doubted": doubted.any(),
        MISASSIGNED: wrong.any(),
    }
    marks = marks_for(study, groups, wrong, outside, doubted, theme)
    return groups, replace(marks, key=tuple(text for text, used in key.items() if used))


def select_samples(controller: Controller, samples: Bools, keys: _Keys) -> None:
    study = controller.study
    # Many Linux desktops take Alt+drag for themselves, so Ctrl removes too.
    if keys & (_Keys.AltModifier | _Keys.ControlModifier):
        samples = study.selection & ~samples
    elif keys & _Keys.ShiftModifier:
        samples = study.selection | samples
    if (samples != study.selection).any():
        controller.edit("Select", study.selecting(samples, Origin.DRAWN))


def describe_sample(controller: Controller, sample: int) -> str:
    return as_tooltip(*sample_lines(controller, sample))


def sample_lines(controller: Controller, sample: int) -> list[str]:
    study, calls = controller.study, controller.called and controller.called.calls
    lines = [study.dataset.sample_ids[sample]]
    if label := study.labels.texts[study.labels.codes[sample]]:
        lines.append(f"Known: {label}")
    if calls and calls.best[sample] != UNKNOWN:
        about = [calls.names[calls.best[sample]], Flag(calls.flag[sample]).text]
        if calls.probability is not None:
            about.insert(1, f"{calls.probability[sample]:.0%}")
        lines.append(f"Call: {', '.join(filter(None, about))}")
        if calls.ancestry and (remark := calls.ancestry.remarks[sample]):
            lines.append(remark)
    if controller.reference and (note := controller.reference.filtering.left_out[sample]):
        lines.append(note[0].upper() + note[1:])
    columns = sorted(study.columns.items(), key=lambda item: item[0] != study.truth_name)
    for name, values in columns[:_MOST_COLUMNS_IN_TOOLTIP]:
        lines += [f"{name}: {values[sample]}"] * bool(values[sample])
    return lines


def describe_neighbours(study: Study, neighbours: Ints | None, classes: Sequence[str]) -> str:
    """The nearest samples to the one that is selected, if it is one."""
    if neighbours is None or study.selection.sum() != 1:
        return ""
    ids, sample = study.dataset.sample_ids, int(study.selection.argmax())
    near = [other for other in neighbours[sample].tolist() if other != UNKNOWN]
    named = [ids[other] + f" ({classes[other]})" * bool(classes[other]) for other in near]
    return f"Nearest to {ids[sample]}: {', '.join(named)}." if near else ""
