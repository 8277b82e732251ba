"""What drives the axes, and whether it is something other than ancestry."""

import numpy as np

from algorithms.arrays import Ints
from algorithms.genotypes.artefacts import follows_family, follows_missingness, follows_region
from algorithms.genotypes.kinship import SECOND_DEGREE
from algorithms.genotypes.loadings import marker_loadings
from algorithms.work import Progress
from app.formats.dataset import GenotypeDataset
from app.formats.wording import some_of
from app.study.genotypes.regions import genome_order
from app.study.genotypes.screening import Screened
from app.study.quality.results import Diagnosis, Notice
from app.study.results import Projection

_AXES_CHECKED = 4
_NEARLY_COMPLETE = 0.98
_A_FEW = 0.25  # Of the samples, or of the markers.
_KINSHIP_LIMIT = round(SECOND_DEGREE, 3)


def diagnose(
    dataset: GenotypeDataset, screened: Screened, projection: Projection, progress: Progress
) -> Diagnosis:
    genotypes, kept = dataset.checked_genotypes(), screened.kept
    axes = projection.axes[kept.samples]
    order, chromosome = genome_order(dataset.markers, kept.markers)
    markers, loadings = kept.markers[order], marker_loadings(genotypes, kept, axes, progress)[order]
    families = follows_family(genotypes, kept, axes[:, :_AXES_CHECKED], progress)
    notices = []
    for axis, family in enumerate(families):
        name = f"{projection.axis_name} {axis + 1}"
        if family:
            notices.append(_of_family(name, dataset, *family))
        elif explained := follows_missingness(axes[:, axis], screened.call_rate[kept.samples]):
            notices.append(_of_missingness(name, dataset, screened, explained))
        elif region := follows_region(loadings[:, axis], chromosome):
            notices.append(_of_region(name, dataset, screened, markers[region[0]], region[1]))
    return Diagnosis(projection, markers, loadings, tuple(notices))


def _of_family(axis: str, dataset: GenotypeDataset, members: Ints, share: float) -> Notice:
    names = some_of([dataset.sample_ids[sample] for sample in members], 2)
    text = f"{axis} follows one family: {names} carry {share:.0%} of it."
    return Notice(text, "Set relatives aside", {"max_kinship": _KINSHIP_LIMIT})


def _of_missingness(
    axis: str, dataset: GenotypeDataset, screened: Screened, explained: float
) -> Notice:
    text = f"{axis} follows missing calls: call rate explains {explained:.0%} of it."
    rates = screened.call_rate[screened.fitted]
    gappy = np.flatnonzero(screened.fitted)[rates < (rates.min() + rates.max()) / 2]
    complete = screened.kept.tally.call_rate >= _NEARLY_COMPLETE
    if len(gappy) > _A_FEW * len(rates) and _A_FEW <= complete.mean() < 1:
        return Notice(text, "Drop gappy markers", {"call_rate": _NEARLY_COMPLETE})
    samples = tuple(dataset.sample_ids[sample] for sample in gappy)
    return Notice(text, f"Only project {len(samples):,} gappy", samples=samples)


def _of_region(
    axis: str, dataset: GenotypeDataset, screened: Screened, run: Ints, share: float
) -> Notice:
    markers, carry = dataset.markers, f"whose {len(run):,} markers carry {share:.0%} of it"
    if not markers.is_placed[run].all():
        first, last = (dataset.feature_ids[marker] for marker in run[[0, -1]])
        text = f"{axis} follows one run of markers, {first} to {last}, {carry}."
        return Notice(text, "Prune linked markers", {"prune": True})
    start, end = markers.positions[run[[0, -1]]]
    region = f"{markers.chromosome_names[markers.chromosomes[run[0]]]}:{start}-{end}"
    regions = ", ".join(filter(None, [screened.settings["exclude_regions"], region]))
    text = f"{axis} follows one region, {region}, {carry}."
    return Notice(text, "Exclude the region", {"exclude_regions": regions})
