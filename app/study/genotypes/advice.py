"""The automatic route's advice, in words."""

from collections.abc import Iterator

import numpy as np

from app.formats.wording import some_of
from app.study.results import Calls, Flag
from app.study.study import Study

_MOST_LISTED = 10


def advice(study: Study, calls: Calls) -> Iterator[str]:
    if (ancestry := calls.ancestry) is None:
        return
    ids, labels = study.dataset.sample_ids, study.labels.column
    if doubted := [
        f"{ids[sample]} ({labels[sample]}, but {_reason(labels[sample], calls, sample)})"
        for sample in np.flatnonzero(ancestry.doubted).tolist()
    ]:
        yield f"Labels that look wrong: {some_of(doubted, _MOST_LISTED)}."
    if groups := [
        f"{name} ({np.count_nonzero(ancestry.groups == index):,} samples)"
        for index, name in enumerate(ancestry.group_names)
    ]:
        yield f"Groups that fit no known class: {some_of(groups, _MOST_LISTED)}."
    if suggested := [ids[sample] for sample in ancestry.suggested]:
        yield f"Label these next: {', '.join(suggested)}."


def _reason(label: str, calls: Calls, sample: int) -> str:
    call = calls.names[calls.best[sample]]
    is_sure = call != label and calls.flag[sample] != Flag.UNCERTAIN
    return f"like {call}" if is_sure else "far from its classmates"
