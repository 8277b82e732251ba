"""What a reader must know about each page of results."""

from collections.abc import Iterator

import numpy as np

from app.formats.dataset import some_of
from app.gui.comparer import Comparer
from app.study.live import Outcome
from app.study.results import DRAWN_LABELS

_MOST_LISTED = 3


def for_samples(outcome: Outcome | None) -> Iterator[str]:
    if outcome is None:
        return
    if outcome.calls is None:
        yield outcome.problem
    elif outside := outcome.calls.outside.sum():
        yield f"Flagged outside, as far from every known class: {outside:,}."
    if outcome.scorings and outcome.study.labels.any_drawn:
        yield DRAWN_LABELS


def for_errors(outcome: Outcome | None) -> Iterator[str]:
    if outcome is None:
        return
    if not outcome.scorings:
        yield outcome.problem or (
            "To score the calls, choose a column as Truth. "
            "Without one, Compare methods estimates the error from your own labels."
        )
        return
    scoring = outcome.scorings[0]
    if outcome.study.labels.any_drawn:
        yield DRAWN_LABELS
    if scoring.unscored:
        yield f"Not scored: {scoring.unscored:,} samples whose true class has no known member."
    pairs = zip(scoring.call_names, scoring.meanings, strict=True)
    if read_as := [f"{call} as {true}" for call, true in pairs if true and call != true]:
        yield f"Scored {some_of(read_as, _MOST_LISTED)}."


def for_confusion(outcome: Outcome | None) -> Iterator[str]:
    if outcome and outcome.scorings:
        scoring = outcome.scorings[0]
        yield "Rows are true, columns are calls. Click a cell to select its samples."
        counts = np.bincount(scoring.cells[scoring.wrong & (scoring.cells >= 0)])
        commonest = []
        for cell in np.argsort(-counts, kind="stable")[
            : min(_MOST_LISTED, np.count_nonzero(counts))
        ]:
            true, call = divmod(cell, len(scoring.call_names))
            commonest.append(
                f"{scoring.true_names[true]} as {scoring.call_names[call]} ({counts[cell]})"
            )
        if commonest:
            yield f"Most confused: {', '.join(commonest)}."
    yield from for_errors(outcome)


def for_comparison(comparer: Comparer, *, table: bool) -> Iterator[str]:
    comparison = comparer.comparison
    if comparison is None:
        yield "Starting…" if comparer.running else "Press Compare methods, in the Method panel."
        return
    if comparison.done < comparison.total:
        state = "Running" if comparer.running else "Stopped"
        yield f"{state}: {comparison.done:,} of {comparison.total:,} trials."
    if table:
        yield "★ is a table's least error. p is Wilcoxon's, against its first method."
    yield from comparison.notes
    failed = (f"{row.route.title}: {row.note}" for row in comparison.rows if row.note)
    yield next(failed, "")


def for_scree(outcome: Outcome | None) -> Iterator[str]:
    if outcome and outcome.scree:
        yield (
            f"Estimated groups: {outcome.scree.groups}, one more than the axes that stand clear "
            "of the noise. Close populations count as one, and a family can count as a group."
        )
