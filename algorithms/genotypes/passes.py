"""The calls of any number of samples times a few columns, in one pass over the markers.

The calls are read in order, so they may be the map of a file that is larger than memory.
"""

from collections.abc import Callable
from contextlib import closing
from functools import partial

import numpy as np

from algorithms.arrays import Floats, Ints, Singles
from algorithms.genotypes.decoding import ValueOf, decoded, values_by_code
from algorithms.genotypes.dosages import Dosages, Genotypes
from algorithms.genotypes.lookups import (
    TABLES,
    add_by_marker,
    add_by_sample,
    as_slabs,
    from_slabs,
    tables_of,
    zero_slabs,
)
from algorithms.genotypes.quality import Kept
from algorithms.genotypes.subsets import marker_spans
from algorithms.work import Progress, map_blocks, part_of, spans, stream_blocks

STAGE = "Streaming over all samples"

_TILE_MARKERS, _TILES_PER_BLOCK = 256, 4
_SAMPLES_PER_TASK, _DOSAGE_SAMPLES_PER_TASK = 12_800, 1_024
_STRIP_MARKERS, _STRIP_SAMPLES, _STRIPS_PER_TASK = 8_192, 256, 16
_COUNT_OF_CODE, _GAP_OF_CODE = np.array([[[0, 0, 1, 2]], [[0, 1, 0, 0]]], np.float32)


def sums_over_markers(
    genotypes: Genotypes,
    markers: Ints,
    samples: Ints,
    value_of: ValueOf,
    columns_at: Callable[[slice], Floats | Singles],
    progress: Progress,
) -> Floats:
    """The values of rising `samples`, (samples, markers), times columns that come in spans."""
    count = columns_at(slice(0, 1)).shape[1]
    sums = zero_slabs(len(samples), count)
    per_task = _DOSAGE_SAMPLES_PER_TASK if isinstance(genotypes, Dosages) else _SAMPLES_PER_TASK

    def prepare(span: slice) -> Callable[[slice], None]:
        slabs = as_slabs(columns_at(span))
        if isinstance(genotypes, Dosages):

            def add_dosages(rows: slice) -> None:
                values = decoded(genotypes, markers, span, samples[rows], value_of)
                sums[:, rows] += values.T @ slabs

            return add_dosages
        tables = tables_of(values_by_code(value_of, span), slabs)
        padded = np.resize(markers[span], 4 * tables.shape[1])
        return lambda rows: add_by_sample(
            genotypes.rows, padded, samples[rows], tables, sums, rows.start
        )

    def add(adders: list[Callable[[slice], None]], rows: slice) -> None:
        for adder in adders:
            adder(rows)

    tiles = spans(len(markers), _TILE_MARKERS)
    for block in spans(len(tiles), _TILES_PER_BLOCK):
        task = partial(add, map_blocks(prepare, tiles[block]))
        report = part_of(progress, block.start / len(tiles), len(tiles[block]) / len(tiles))
        map_blocks(task, spans(len(samples), per_task), report, STAGE)
    return from_slabs(sums, count)


def sums_over_samples(
    genotypes: Genotypes, kept: Kept, columns: Floats, progress: Progress, stage: str
) -> Floats:
    """The kept markers' counts less their means, (markers, n), times `columns`. A gap is 0.

    The counts are of the second allele. Samples that are not kept must have zeros in `columns`.
    """
    mean, (n, count) = 2 * kept.tally.frequency, columns.shape
    slabs, totals = as_slabs(columns), columns.sum(axis=0)

    def product(task: tuple[slice, slice]) -> Floats:
        span, samples = task
        markers = kept.markers[span]
        if isinstance(genotypes, Dosages):
            values = np.nan_to_num(genotypes.values(markers) - mean[span, None].astype(np.float32))
            return from_slabs(values @ slabs, count)
        counts, gaps = zero_slabs(len(markers), count), zero_slabs(len(markers), count)
        parts = [(_COUNT_OF_CODE, counts), (_GAP_OF_CODE, gaps)]
        for start in range(samples.start, samples.stop, _STRIP_SAMPLES):
            own = slabs[:, start : start + _STRIP_SAMPLES]
            strip = genotypes.rows[markers, start // 4 : (start + _STRIP_SAMPLES) // 4]
            if short := -strip.shape[1] % TABLES:
                strip = np.pad(strip, ((0, 0), (0, short)))
            for by_code, out in parts[: 1 + bool(kept.tally.missing[span].any())]:
                add_by_marker(strip, tables_of(by_code.repeat(own.shape[1], axis=0), own), out)
        called = totals * (samples.start == 0) - from_slabs(gaps, count)
        return np.asarray(from_slabs(counts, count) - mean[span, None] * called)

    if isinstance(genotypes, Dosages):
        tasks = [(span, slice(n)) for span in marker_spans(len(mean), 4 * n)]
    else:
        runs = spans(n, _STRIP_SAMPLES * _STRIPS_PER_TASK)
        tasks = [(span, run) for span in spans(len(mean), _STRIP_MARKERS) for run in runs]
    sums = np.zeros((len(mean), count))
    # A stream leaves room for refits, as the window runs this unasked.
    with closing(stream_blocks(product, tasks)) as stream:
        for done, ((span, _), part) in enumerate(zip(tasks, stream, strict=True), 1):
            sums[span] += part
            progress(stage, done / len(tasks))
    return sums
