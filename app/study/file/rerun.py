"""Compute a saved study again, for the files that the window would export from it."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from algorithms.errors import InputError
from algorithms.work import Progress
from app.formats.csv_out import csv_line
from app.study import live, tables
from app.study.expression import live as expression_live
from app.study.expression import tables as for_expression
from app.study.expression.results import Evaluation, GeneList
from app.study.file.loading import Loaded
from app.study.file.snapshot import Kept, Slow
from app.study.file.standing import is_finished, is_outdated
from app.study.genotypes import tables as for_genotypes
from app.study.genotypes.results import Comparison
from app.study.outputs import GENE_TABLE, OUTPUTS, Computed, Output, Source, Tabled
from app.study.scoring import Scoring

Result = TypeVar("Result")
SlowResult = TypeVar("SlowResult", bound=Slow)
Writer = Callable[[Path], object]


class Rerun:
    """Each result is computed when a file first needs it, from the labels that it was run on."""

    def __init__(self, loaded: Loaded, progress: Progress, say: Callable[[str], None]) -> None:
        self._study, self._results = loaded.snapshot.study, loaded.snapshot.results
        self._analysis, self._same_data = loaded.analysis, not loaded.change
        self._progress, self._say = progress, say
        self.differing: list[str] = []  # The results that did not come out as saved.
        self._outcome = cache(lambda: _last(live.refit(self._analysis, self._study, progress)))

    def writers(self) -> dict[Output, Writer]:
        """For the outputs that the study gives."""
        sources = self._sources()
        return {
            output: partial(self._write, output.how, sources)
            for output in OUTPUTS
            if output.suits(self._study)
            and (isinstance(output.how, Computed) or output.how.source in sources)
        }

    def _sources(self) -> dict[Source, Callable[[], object]]:
        results = self._results
        sources: dict[Source, Callable[[], object]] = {
            Source.SCORINGS: self._scorings,
            Source.SCREE: partial(self._analysis.scree, self._study.recipe, self._progress),
            Source.GENES: self._genes,
        }
        if results.comparison:
            sources[Source.COMPARISON] = partial(self._comparison, results.comparison)
        if results.evaluation:
            sources[Source.COMPARISON] = partial(self._evaluation, "comparison", results.evaluation)
        if results.curves:
            sources[Source.CURVES] = partial(self._evaluation, "curves", results.curves)
        return {source: cache(compute) for source, compute in sources.items()}

    def _write(
        self, how: Computed | Tabled, sources: dict[Source, Callable[[], object]], path: Path
    ) -> None:
        study = self._study
        if isinstance(how, Computed):
            how.write(study, self._analysis, path, self._progress)
        else:
            tables.write_table(how.table(sources[how.source](), study), path, study.inputs)

    def _scorings(self) -> tuple[Scoring, ...]:
        outcome = self._outcome()
        if not outcome.scorings:
            raise InputError(outcome.problem or "There is no truth to score the calls by.")
        return outcome.scorings

    def _comparison(self, kept: Kept[Comparison]) -> Comparison:
        saved = kept.result
        scenarios = tuple(dict.fromkeys(row.scenario for row in saved.rows))
        trials = saved.total // len(scenarios)
        run = partial(live.run_comparison, scenarios, trials)
        return self._again("comparison", kept, run, for_genotypes.summary_table)

    def _evaluation(self, what: str, kept: Kept[Evaluation]) -> Evaluation:
        saved = kept.result
        run = partial(expression_live.evaluation, saved.plan)
        return self._again(what, kept, run, for_expression.summary_table)

    def _genes(self) -> GeneList:
        """As in the window, GA/kNN's ranking counts only if it is for the present labels."""
        study, kept = self._study, self._results.search
        if kept and not is_outdated(kept, study):
            run = partial(expression_live.gene_list, True)
            return self._again("ranking", kept, run, lambda genes: GENE_TABLE.table(genes, study))
        return _last(expression_live.gene_list(False, self._analysis, study, self._progress))

    def _again(
        self,
        what: str,
        kept: Kept[SlowResult],
        run: Callable[..., Iterable[SlowResult]],
        table: Callable[[SlowResult], tables.Table],
    ) -> SlowResult:
        if is_outdated(kept, self._study):
            self._say(
                f"Warning: the {what} ran on earlier labels or settings, and so does this rerun. "
                "For the study's present ones, run it again in the window, and save."
            )
        if not is_finished(kept.result) and self._same_data:
            self._say(f"The {what}: stopped early when saved, so written as saved, and not rerun.")
            return kept.result
        result = _last(run(self._analysis, kept.ran_on, self._progress))
        if self._same_data:
            saved, now = (_figures(table(one)) for one in (kept.result, result))
            self._say(f"The {what}: {'the same as' if saved == now else 'DIFFERENT from'} saved.")
            if saved != now:
                self.differing.append(what)
        return result


def _figures(table: tables.Table) -> list[str]:
    """Without the notes, which a later version may word otherwise."""
    header, *rows = table
    end = -1 if header[-1] == "note" else None
    return [csv_line(row[:end]) for row in (header, *rows)]


def _last(results: Iterable[Result]) -> Result:
    return deque(results, maxlen=1)[0]
