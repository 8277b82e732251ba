"""Inner products of dosages: blocks in single precision, summed in double."""

from functools import partial

import numpy as np

from algorithms.arrays import Floats, Ints, Singles
from algorithms.genotypes.dosages import Dosages
from algorithms.genotypes.quality import Kept
from algorithms.genotypes.tallies import sum_of_blocks
from algorithms.symmetric import mirror_lower
from algorithms.work import Progress, map_blocks, part_of, spans

_BLOCK_VALUES = 8_000_000
_MARKERS_PER_TASK = 256
_STRIPE = 256


def centred_products(
    dosages: Dosages,
    kept: Kept,
    weights: Floats,
    block_markers: int,
    progress: Progress,
    stage: str,
) -> tuple[Floats, Floats | None]:
    """Weighted products of the kept samples' deviations, in which a gap is 0.

    If there are gaps, also returns how many markers each pair both lack, in a lower triangle.
    """
    n, m = int(kept.samples.sum()), len(kept.markers)
    mean, root = (x.astype(np.float32) for x in (2 * kept.tally.frequency, np.sqrt(weights)))
    gappy = kept.tally.missing > 0
    gram, both_lack = np.zeros((n, n)), np.zeros((n, n)) if gappy.any() else None

    def decode(block: slice, deviations: Singles, lacks: Singles, span: slice) -> None:
        values = dosages.values(kept.markers[block][span]).compress(kept.samples, axis=1)
        lacks[span] = gaps = np.isnan(values)
        values = (values - mean[block][span, None]) * root[block][span, None]
        deviations[span] = np.where(gaps, 0, values)

    for block in spans(m, min(block_markers, max(_MARKERS_PER_TASK, _BLOCK_VALUES // n))):
        size = block.stop - block.start
        deviations, lacks = np.empty((2, size, n), np.float32)
        map_blocks(partial(decode, block, deviations, lacks), spans(size, _MARKERS_PER_TASK))
        sums = [(gram, deviations)]
        if both_lack is not None:
            sums.append((both_lack, lacks[gappy[block]]))
        report = part_of(progress, block.start / m, size / m)
        map_blocks(partial(_add_stripe, sums), spans(n, _STRIPE)[::-1], report, stage)
    mirror_lower(gram)
    return gram, both_lack


def _add_stripe(sums: list[tuple[Floats, Singles]], rows: slice) -> None:
    for total, block in sums:
        total[rows, : rows.stop] += block[:, rows].T @ block[:, : rows.stop]


def along_mean_of(dosages: Dosages, markers: Ints, mean: Floats, progress: Progress) -> Floats:
    """(g - mean) . mean for each sample, over the markers that it has."""

    def sum_block(span: slice) -> Floats:
        deviations = dosages.values(markers[span]) - mean[span, None]
        return mean[span] @ np.where(np.isnan(deviations), 0, deviations)

    return sum_of_blocks(sum_block, dosages, len(markers), progress)
