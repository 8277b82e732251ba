"""Each CSV file that a study gives, declared once for the Export menu and for `run`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any

from algorithms.work import Progress, silent
from app.formats.dataset import ExpressionDataset, Kind
from app.formats.matrix_out import matrix_lines
from app.study import exports, tables
from app.study.analysis import Analysis
from app.study.choices import AUTO
from app.study.expression import tables as for_expression
from app.study.genotypes import tables as for_genotypes
from app.study.quality.report import export_check
from app.study.study import Study


class Source(Enum):
    """A result that the window holds, and that `run` computes again."""

    SCORINGS = auto()
    SCREE = auto()
    GENES = auto()
    COMPARISON = auto()
    CURVES = auto()


@dataclass(frozen=True)
class Computed:
    """Written from the study and its analysis."""

    write: Callable[[Study, Analysis, Path, Progress], object]


@dataclass(frozen=True)
class Tabled:
    """Written from a result, and the study that it is of."""

    source: Source
    table: Callable[[Any, Study], tables.Table]


@dataclass(frozen=True)
class Output:
    """`start` is how the file begins. A header that could well be a sheet's is given to its end.

    `kind` is None for any data. `large` ones are about as large as the data itself.
    """

    title: str
    tip: str
    start: str
    how: Computed | Tabled
    kind: Kind | None = None
    large: bool = False

    @property
    def name(self) -> str:
        """The file's. labels.csv is what many call their own sheet."""
        return "known_labels" if self is LABELS else self.title.lower().replace(" ", "_")

    def suits(self, study: Study) -> bool:
        by_hand = self is FRACTIONS and study.recipe.classifier_name != AUTO
        return self.kind in (None, study.dataset.kind) and not by_hand

    def wrote(self, path: Path, study: Study) -> bool:
        """Tells it from a user's own file. A matrix must have this very study's header."""
        if not path.is_file():
            return False
        start = self.start or next(matrix_lines(study.dataset, study.labels.column, silent)) + "\n"
        try:
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                return file.read(len(start)) == start
        except OSError:
            return False


def _of(source: Source, table: Callable[[Any], tables.Table]) -> Tabled:
    return Tabled(source, lambda result, _: table(result))


def _of_comparison(*makers: Callable[[Any], tables.Table]) -> Tabled:
    by_kind = dict(zip((Kind.GENOTYPES, Kind.EXPRESSION), makers, strict=True))
    return Tabled(Source.COMPARISON, lambda result, study: by_kind[study.dataset.kind](result))


def _check(name: str) -> Computed:
    return Computed(partial(export_check, name))


def _genes(genes: Any, study: Study) -> tables.Table:
    assert isinstance(study.dataset, ExpressionDataset)
    return for_expression.gene_table(genes, study.dataset)


_ROUTE, _SUMMARY = ",".join(tables.ROUTE), ",".join(tables.SUMMARY_COLUMNS)
_TIMES = f"{_ROUTE},settings,feature_seconds,"
_GENOTYPES, _EXPRESSION = Kind.GENOTYPES, Kind.EXPRESSION
GENE_TABLE = Tabled(Source.GENES, _genes)

# fmt: off
CALLS = Output(
    "Calls", "Each sample's call",
    "sample,label,call,probability,runner_up,flag", Computed(exports.export_calls),
)
PROJECTION = Output(
    "Projection", "The right-hand plot's axes",
    "sample,label,axis1", Computed(exports.export_projection),
)
LABELS = Output(
    "Labels", "The known labels, as a sheet that can be imported again", "sample,label,origin\n",
    Computed(lambda study, _, path, progress: exports.export_labels(study, path, progress)),
)
FRACTIONS = Output(
    "Fractions", "Each sample's ancestry fractions, from the automatic classifier",
    "sample,label,flag,fraction_", Computed(exports.export_fractions), _GENOTYPES,
)

OUTPUTS = (
    CALLS,
    PROJECTION,
    Output("Matrix", "The data as read", "",
           Computed(lambda study, _, path, progress: exports.export_matrix(study, path, progress)),
           large=True),
    LABELS,
    FRACTIONS,
    Output("Genes", "Every gene, best first, as on the Genes page", "feature,rank,score,",
           GENE_TABLE, _EXPRESSION),
    Output("Errors", "The errors of the present calls", "route,metric,percent,wrong,scored\n",
           _of(Source.SCORINGS, tables.live_error_table), _GENOTYPES),
    Output("Confusion", "True classes against calls", "truth,",
           _of(Source.SCORINGS, lambda scorings: tables.confusion_table(scorings[0]))),
    Output("Comparison", "Each route's error over the trials", _SUMMARY,
           _of_comparison(for_genotypes.summary_table, for_expression.summary_table)),
    Output("Trials", "The error in every trial", f"{_ROUTE},protocol,",
           _of_comparison(for_genotypes.trials_table, for_expression.trials_table)),
    Output("Confusion by route", "Each compared route's confusion table",
           f"{_ROUTE},settings,truth,", _of(Source.COMPARISON, for_expression.confusions_table),
           _EXPRESSION),
    Output("Times by route", "Each compared route's time", _TIMES,
           _of(Source.COMPARISON, for_expression.times_table), _EXPRESSION),
    Output("Curves", "Training and test error at each value", _SUMMARY,
           _of(Source.CURVES, for_expression.summary_table), _EXPRESSION),
    Output("Times along curves", "The time at each value", _TIMES,
           _of(Source.CURVES, for_expression.times_table), _EXPRESSION),
    Output("Sample quality", "Each sample's role, call rate and heterozygosity",
           "sample,label,role,call_rate,heterozygosity,note\n", _check("samples"), _GENOTYPES),
    Output("Filter counts", "What each filter takes, and what it leaves",
           "unit,step,removed,left\n", _check("steps"), _GENOTYPES),
    Output("Relatives", "The kinship of duplicates and relatives",
           "sample1,sample2,kinship,degree\n", _check("kinship"), _GENOTYPES),
    Output("Loadings", "Each marker's loading on the principal axes",
           "marker,chromosome,position,counted_allele,axis1", _check("loadings"), _GENOTYPES,
           large=True),
    Output("Fst", "Hudson's Fst between the classes that colour the plots",
           "class1,class2,fst,se,samples1,samples2,note\n", _check("fst"), _GENOTYPES),
    Output("Scree", "The variance on each axis", "axis,variance_share\n",
           _of(Source.SCREE, tables.scree_table)),
)
# fmt: on
