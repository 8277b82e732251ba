"""What a reader must know about each page of results."""

from collections.abc import Iterator

import numpy as np

from app.formats.wording import some_of
from app.gui.tasks import Task
from app.study.expression.results import Evaluation
from app.study.genotypes.results import Comparison
from app.study.live import Outcome
from app.study.results import DRAWN_LABELS

_MOST_LISTED = 3


def for_samples(outcome: Outcome | None) -> Iterator[str]:
    if outcome is None:
        return
    if outcome.calls is None:
        yield "The calls are on their way…" if outcome.pending else outcome.problem
    else:
        yield outcome.calls.flag_counts
        yield from outcome.calls.notes
        if outcome.calls.held_out is not None:
            yield "A known sample's call comes from a fit that has not seen it."
        if outcome.calls.ancestry:
            yield "A known sample's call is made without its own label."
    if outcome.scorings and outcome.study.labels.any_drawn:
        yield DRAWN_LABELS


def for_errors(outcome: Outcome | None) -> Iterator[str]:
    if outcome is None or outcome.pending:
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


def for_trials(
    task: Task[Comparison] | Task[Evaluation],
    idle: str = "Press Compare methods, in the Method panel.",
) -> Iterator[str]:
    result = task.result
    if result is None:
        yield "Starting…" if task.running else idle
        return
    if result.done < result.total:
        state = "Running" if task.running else "Stopped"
        yield f"{state}: {result.done:,} of {result.total:,} trials."
    yield from result.notes


def for_comparison(task: Task[Comparison], *, table: bool) -> Iterator[str]:
    yield from for_trials(task)
    if task.result:
        if table:
            yield "★ is a table's least error. p is Wilcoxon's, against its first method."
        yield next((f"{row.route.title}: {row.note}" for row in task.result.rows if row.note), "")


def for_scree(outcome: Outcome | None) -> Iterator[str]:
    if outcome and outcome.scree:
        yield (
            f"Estimated groups: {outcome.scree.groups}, one more than the axes that stand clear "
            "of the noise. Close populations count as one, and a family can count as a group."
        )
