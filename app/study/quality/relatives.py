"""The duplicates and relatives among the samples that are not excluded."""

from itertools import compress

import numpy as np

from algorithms.genotypes.kinship import DUPLICATE, FIRST_DEGREE, SECOND_DEGREE, THIRD_DEGREE
from algorithms.work import Progress
from app.formats.dataset import GenotypeDataset
from app.formats.wording import some_of
from app.study.genotypes.sample_checks import relatives
from app.study.genotypes.screening import Screened
from app.study.labels import decode
from app.study.quality.results import Relatives

_FEW_MARKERS = 1_000
_BOUNDS = (THIRD_DEGREE, SECOND_DEGREE, FIRST_DEGREE, DUPLICATE)
_DEGREES = ("distant", "third degree", "second degree", "first degree", "duplicate")


def find_relatives(dataset: GenotypeDataset, screened: Screened, progress: Progress) -> Relatives:
    pairs, placed = screened.pairs, screened.fitted | screened.projected
    if pairs is None:
        pairs = relatives(dataset, screened.judged, THIRD_DEGREE, progress)
    pairs = pairs.among(placed)
    degrees = np.searchsorted(_BOUNDS, pairs.kinship)
    counts = zip(_DEGREES, np.bincount(degrees, minlength=len(_DEGREES)), strict=True)
    found = ", ".join(reversed([f"{count:,} {degree}" for degree, count in counts if count]))
    markers = len(screened.judged.markers)
    notes = [f"Pairs by KING-robust kinship at {markers:,} markers: {found or 'none'}."]
    if found and markers < _FEW_MARKERS:
        notes.append("With so few markers, strangers look related if the markers are linked.")
    if unjudged := [*compress(dataset.sample_ids, pairs.too_homozygous & placed)]:
        notes.append(f"Too few heterozygous calls to be judged: {some_of(unjudged, 3)}.")
    return Relatives(
        pairs.first, pairs.second, pairs.kinship, decode(_DEGREES, degrees), tuple(notes)
    )
