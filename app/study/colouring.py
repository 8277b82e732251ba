"""Which group each sample is drawn in."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, repeat

import numpy as np

from algorithms.arrays import UNKNOWN, Ints
from app.formats.dataset import Column
from app.study.labels import encode
from app.study.results import Calls, Flag
from app.study.study import Study

_MOST_NUMBERS_AS_CATEGORIES = 12
_RANGES = 9
_MOST_GROUPS, _COMMONEST = 3000, 60


@dataclass(frozen=True, eq=False)
class Groups:
    """`codes` index `names`, or are UNKNOWN. `ordered` groups are ranges of a number.

    The last `proposed` are new groups, which are no part of the study.
    """

    names: tuple[str, ...]
    codes: Ints
    ordered: bool = False
    proposed: int = 0


def groups_for(study: Study, calls: Calls | None) -> Groups:
    if study.look.colour_by is not None:
        return _column_groups(study, study.look.colour_by)
    labels = study.labels
    if _shows_cohorts(study) and calls is None:
        return Groups(*encode(study.dataset.cohorts))
    if calls is None:
        return Groups(labels.names, labels.y)
    names = tuple(dict.fromkeys(labels.names + calls.names))
    called = np.array([*map(names.index, calls.names), UNKNOWN])[calls.best]
    called[calls.flag != Flag.NONE] = UNKNOWN
    if ancestry := calls.ancestry:
        called = np.where(ancestry.groups == UNKNOWN, called, len(names) + ancestry.groups)
        names += ancestry.group_names
    proposed = len(ancestry.group_names) if ancestry else 0
    return Groups(names, np.where(labels.known, labels.y, called), proposed=proposed)


def styled(study: Study) -> Study:
    """The study, with a style for each of its classes and each value that it is coloured by."""
    look = study.look
    if look.colour_by is not None:
        groups = _column_groups(study, look.colour_by)
        look = look if groups.ordered else look.covering(groups.names)
    elif _shows_cohorts(study):
        look = look.covering(encode(study.dataset.cohorts)[0])
    look = look.covering(study.labels.names)
    return study if look is study.look else replace(study, look=look)


def _shows_cohorts(study: Study) -> bool:
    """Until there are labels, nothing else tells a second data set's samples from the first's."""
    return bool(study.dataset.cohorts) and not study.labels.known.any()


def _column_groups(study: Study, name: str) -> Groups:
    return _groups_of(study.columns[name], name == study.truth_name)


@lru_cache(4)  # Each edit and each redraw asks again.
def _groups_of(column: Column, is_truth: bool) -> Groups:
    values = dict.fromkeys(column)
    values.pop("", None)
    if len(values) > _MOST_NUMBERS_AS_CATEGORIES and not is_truth and (ranges := _ranges(column)):
        return ranges
    if len(values) > _MOST_GROUPS and not any("=" in value for value in islice(values, _COMMONEST)):
        # Such as family ids, where a style for each would say nothing. Mixtures have few classes.
        common = {value: value for value, _ in Counter(column).most_common(_COMMONEST)}
        column = tuple(map(common.get, column, repeat("")))
    return Groups(*encode(column))


def _ranges(column: Column) -> Groups | None:
    """None unless the column holds only numbers."""
    try:
        numbers = np.array([float(value.replace(",", ".")) for value in column if value])
    except ValueError:
        return None
    if not np.isfinite(numbers).all():
        return None
    edges = np.linspace(numbers.min(), numbers.max(), _RANGES + 1)
    names = tuple(f"{edges[i]:.4g} to {edges[i + 1]:.4g}" for i in range(_RANGES))
    codes = np.full(len(column), UNKNOWN)
    codes[np.fromiter(map(bool, column), bool)] = np.digitize(numbers, edges[1:-1])
    return Groups(names, codes, ordered=True)
