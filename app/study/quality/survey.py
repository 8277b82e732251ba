"""What the filters saw, and how much each of them took."""

from collections.abc import Iterator

import numpy as np

from algorithms.arrays import Floats
from algorithms.genotypes.tallies import tally_markers
from algorithms.work import Progress
from app.formats.dataset import GenotypeDataset
from app.study.genotypes import parameters
from app.study.genotypes.sample_checks import call_rates, heterozygosities, usual_range
from app.study.genotypes.screening import Screened
from app.study.parameters import Parameter
from app.study.quality.results import Histogram, Step, Survey

_BINS = 40


def survey(dataset: GenotypeDataset, screened: Screened, progress: Progress) -> Survey:
    settings, judged, in_play = screened.settings, screened.judged, screened.in_play
    tally = tally_markers(dataset.checked_genotypes(), screened.fitted, progress)
    call_rate = call_rates(dataset, in_play, progress)
    heterozygosity = heterozygosities(dataset, judged, progress)
    usual = -np.inf, np.inf
    if deviations := settings["sample_het"]:
        usual = usual_range(heterozygosity[judged.samples], deviations)

    def at_least(title: str, parameter: Parameter, values: Floats) -> Histogram:
        return _histogram(title, parameter, values, settings[parameter.name], np.inf)

    most = settings["marker_het"] if settings["marker_het"] < 1 else np.inf
    histograms = (
        at_least("Marker call rate", parameters.CALL_RATE, tally.call_rate[in_play]),
        at_least("Minor allele freq.", parameters.MAF, tally.minor_frequency[in_play]),
        _histogram(
            "Marker het.", parameters.MARKER_HET, tally.heterozygosity[in_play], -np.inf, most
        ),
        at_least("Sample call rate", parameters.SAMPLE_CALL_RATE, call_rate),
        _histogram("Sample het.", parameters.SAMPLE_HET, heterozygosity[judged.samples], *usual),
    )
    steps = (
        *_steps("markers", len(dataset.feature_ids), screened.kept.dropped),
        *_steps("samples", dataset.n_samples, screened.set_apart),
    )
    return Survey(steps, histograms, call_rate, heterozygosity)


def _steps(unit: str, left: int, removed: dict[str, int]) -> Iterator[Step]:
    yield Step(unit, "read", 0, left)
    for reason, count in removed.items():
        left -= count
        yield Step(unit, reason, count, left)


def _histogram(
    title: str, parameter: Parameter, values: Floats, low: float, high: float
) -> Histogram:
    # The scale takes in the thresholds, so that a line stands at the value that it names.
    ends = [values.min(), values.max(), *(bound for bound in (low, high) if 0 < bound < 1)]
    least, most = min(ends), max(ends)
    span = (least, most) if most - least > 1e-9 else (max(0, most - 0.05), min(1, most + 0.05))
    counts, edges = np.histogram(values, _BINS, span)
    return Histogram(title, parameter, counts, edges, low, high)
