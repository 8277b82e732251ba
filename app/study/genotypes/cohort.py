"""Join a second data set of genotypes to the reference."""

from contextlib import closing
from dataclasses import replace

import numpy as np

from algorithms.genotypes.appending import NO_SOURCE, appended_blocks
from algorithms.genotypes.dosages import Dosages
from algorithms.work import Progress
from app.formats.dataset import GenotypeDataset
from app.formats.gauge import Gauge
from app.formats.genotypes.store import CallStore, check_calls_fit
from app.study.genotypes.matching import match_markers, match_notes


def with_samples_of(
    first: GenotypeDataset, query: GenotypeDataset, progress: Progress
) -> GenotypeDataset:
    """All of the reference's markers stay, so its axes do not move. The notes say what was done."""
    match, m = match_markers(first, query, progress), len(first.feature_ids)
    sources, (mirrored, zero) = np.full(m, NO_SOURCE), np.zeros((2, m), bool)
    sources[match.own] = match.theirs
    mirrored[match.own], zero[match.own] = match.mirrored, match.not_seen
    parts = first.checked_genotypes(), query.checked_genotypes()
    n = first.n_samples + query.n_samples
    name = f"{first.name} with {query.name}"
    check_calls_fit(name, n, m, any(isinstance(part, Dosages) for part in parts))
    store, done = CallStore(name, n, Gauge()), 0
    with closing(appended_blocks(*parts, sources, mirrored, zero)) as blocks:
        for block in blocks:
            progress("Joining the data sets", done / m)
            store.add(block)
            done += block.n_markers
    added = slice(first.n_samples, n)
    return replace(
        first,
        genotypes=store.take(),
        mapped=None,
        matched=(*first.matched, (added, sources != NO_SOURCE)),
        n_query=first.n_query + query.n_samples,
        notes=(*query.notes, *match_notes(match, first, query)),
    )
