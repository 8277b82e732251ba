"""The study file's JSON. Its names are a promise to users, and do not follow our classes.

What one version of the format has written must open in every later program. So a key is never
renamed, dropped or given another meaning. A new key is `NotRequired`. A new key, setting or choice
raises VERSION, so that older programs refuse the file clearly.
"""

from typing import Annotated, Literal, TypedDict

from msgspec import Meta

FORMAT, VERSION = "stratiscope-study", 2

Number = float | None  # JSON has no NaN.
Count = Annotated[int, Meta(ge=0, lt=2**62)]
Setting = bool | int | float | str
KindName = Literal["genotypes", "expression"]
OriginName = Literal["imported", "drawn", "picked"]
_PathText = Annotated[str, Meta(pattern=r"^[^\x00]*$")]
_Colour = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")]


class Place(TypedDict):
    """`path` starts from the study's folder. `absolute` finds the file if only the study moved."""

    path: _PathText
    absolute: _PathText


class DataFile(Place):
    bytes: Count
    crc32: str


class Data(TypedDict):
    """One data set. With nothing to `open`, it is the simulated example."""

    open: list[Place]
    files: list[DataFile]
    options: dict[str, str | None]
    samples: list[str]


class Label(TypedDict):
    weights: Annotated[dict[str, Annotated[float, Meta(gt=0)]], Meta(min_length=1)]
    origin: OriginName


class Labels(TypedDict):
    classes: list[str]
    known: dict[str, Label]


class Selection(TypedDict):
    samples: list[str]
    origin: OriginName


class Look(TypedDict):
    colour_by: str | None
    styles: dict[str, Count]
    colours: dict[str, _Colour]
    hidden: list[str]


class Route(TypedDict):
    selector: str
    method: str
    classifier: str
    settings: dict[str, Setting]


class Roles(TypedDict):
    project_only: list[str]
    excluded: list[str]
    outside_refit: list[str]


class Recipe(Route):
    group_column: str | None
    roles: Roles


class Basis(TypedDict):
    """What numbers follow from. Each column has a value for each of the file's `samples`."""

    columns: dict[str, list[str]]
    labels: Labels
    truth: str | None
    recipe: Recipe


class Summary(TypedDict):
    mean: Number
    sd: Number
    trials: Count
    ci_low: Number
    ci_high: Number
    p_value: Number


class _Trials(TypedDict):
    basis: Basis
    trials_done: Count
    trials_in_all: Annotated[int, Meta(ge=1, lt=2**31)]
    notes: list[str]


class GenotypeRow(TypedDict):
    method: str
    classifier: str
    percent_known: list[Number]
    errors: list[Number]
    errors_all: list[Number]
    error: Summary
    error_all: Summary | None
    best: bool
    note: str


class GenotypeTable(TypedDict):
    protocol: Literal["known-all", "known-some", "loocv", "kfold"]
    known: str
    paper_table: int | None
    rows: Annotated[list[GenotypeRow], Meta(min_length=1)]


class GenotypeComparison(_Trials):
    tables: Annotated[list[GenotypeTable], Meta(min_length=1)]
    changed_settings: str


class ExpressionRow(Route):
    """Its `settings` are those that differ from the basis's."""

    errors: list[Number]
    error: Summary
    balanced_accuracy: Summary
    training_error: Summary
    confusion: list[list[Count]]
    roc: list[
        Annotated[
            list[Annotated[list[float], Meta(min_length=2)]], Meta(min_length=2, max_length=2)
        ]
        | None
    ]
    features: Number
    feature_seconds: Number
    classifier_seconds: Number
    best: bool
    note: str


class Curve(TypedDict):
    title: str
    setting: str
    values: list[int]


class ExpressionComparison(_Trials):
    protocol: Literal["split", "loocv", "kfold"]
    splits: Annotated[int, Meta(ge=1)]
    folds: Annotated[int, Meta(ge=2)]
    curve: Curve | None
    classes: Annotated[list[str], Meta(min_length=2)]
    majority_error: Summary
    rows: Annotated[list[ExpressionRow], Meta(min_length=1)]


class GeneRanking(TypedDict):
    """GA/kNN's. The lists run in the table's order of genes, whose ids may repeat."""

    basis: Basis
    finished: bool
    genes: list[str]
    rank: list[Count]
    frequency: list[Number]
    stable: list[bool]
    summary: str


class Results(TypedDict, total=False):
    """The first of each list is the one that is shown."""

    genotype_comparison: list[GenotypeComparison]
    expression_comparison: list[ExpressionComparison]
    curves: list[ExpressionComparison]
    gene_ranking: list[GeneRanking]


class Head(Basis):
    format: str
    version: int
    written_by: dict[str, str]
    command: str | None
    belongs_to: Place | None
    kind: KindName
    data: Annotated[list[Data], Meta(min_length=1)]
    sheets: list[Place]
    samples: list[str]
    selection: Selection
    look: Look
    view: dict[str, bool | int | str]


class StudyFile(Head):
    results: Results
