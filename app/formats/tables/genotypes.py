"""From a table's body to a genotype data set."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from algorithms.errors import InputError
from algorithms.work import spans
from app.formats.dataset import GenotypeDataset
from app.formats.genotypes.builder import GenotypeBuilder, Loci
from app.formats.genotypes.encoding import (
    UNCALLED,
    encode_calls,
    encode_dosages,
    is_dosage,
    loci_at_once,
)
from app.formats.genotypes.samples import Samples
from app.formats.streams import stem_of
from app.formats.tables.body import Block, Body, as_floats
from app.formats.tables.calls import DASH, Calls
from app.formats.tables.cells import Heading, heading_of
from app.formats.tables.kind import CENTRED, gap_mark, whole_values
from app.formats.tables.samples import summary
from app.formats.tables.table import Table

_POSITION = ("pos", "position", "bp")


def genotype_dataset(
    table: Table, body: Body, samples: Samples, loci: Loci, calls: Calls | None, in_rows: bool
) -> GenotypeDataset:
    """The body holds numbers, unless it holds the codes of `calls`."""
    builder = GenotypeBuilder(table.path.name, samples)
    notes = [
        summary(table, table.form, samples, f"{len(loci.ids):,} markers", in_rows),
        *body.notes,
    ]
    if calls is not None:
        (names, pairs), deletions = calls.alleles(), 0
        for span, block in _by_locus(table, body, in_rows, pairs.__getitem__):
            if DASH in names:
                deletions += _keep_deletions(block, names.index(DASH))
            builder.add(loci[span], encode_calls(block, [names] * len(block)))
        if deletions:
            notes.append(f'Markers at which "-" is taken as a deletion: {deletions:,}.')
        return builder.finish(stem_of(table.path), [table.path], notes)

    values = whole_values(body)
    is_centred = values is not None and -1 in values and values <= CENTRED
    mark = None if is_centred else gap_mark(values)
    if is_centred or mark:
        notes.append(f"{mark} is taken as missing." if mark else "-1, 0 and 1 became 0, 1 and 2.")
    for span, block in _by_locus(table, body, in_rows, as_floats):
        dosages = np.where(block == mark, np.nan, block) if mark else block + is_centred
        if not (fits := is_dosage(dosages)).all():
            locus, sample = np.argwhere(~fits)[0]
            raise InputError(
                f"{table.path.name} has {block[locus, sample]:g} for {samples.ids[sample]} at "
                f"{loci.ids[span.start + locus]}, but a genotype counts from 0 to 2 alleles."
            )
        builder.add(loci[span], encode_dosages(dosages))
    return builder.finish(stem_of(table.path), [table.path], notes)


def loci_in_rows(ids: Sequence[str], names: Sequence[str], body: Body) -> Loci:
    """Chromosomes and positions tell which markers are off the autosomes."""
    chromosomes = positions = None
    for place, cells in body.texts.items():
        if heading_of(names[place]) is Heading.CHROMOSOME:
            chromosomes = cells
        elif names[place].lower() in _POSITION:
            positions = np.array([int(c) if c.isdecimal() and len(c) < 16 else 0 for c in cells])
    return Loci(ids, chromosomes, positions)


def _keep_deletions(block: Block, dash: int) -> int:
    """Make the dash a gap, but at loci such as A/A, A/-, -/-. Gives the number of those.

    Half a call at a locus of two bases shows that in this table it is a gap everywhere.
    """
    dashes = block == dash
    bases = sum((block == base).any(axis=(1, 2)).astype(int) for base in range(dash))
    has_carriers = (dashes.sum(axis=2) == 1).any(axis=1)
    is_deletion = has_carriers & (not (has_carriers & (bases > 1)).any())
    block[dashes & ~is_deletion[:, None, None]] = UNCALLED
    return int(is_deletion.sum())


def _by_locus(
    table: Table, body: Body, in_rows: bool, decode: Callable[[Block], Block]
) -> Iterator[tuple[slice, Block]]:
    """Blocks with a row for each locus."""
    if in_rows:
        width = body.blocks[0].shape[1]
        for span in spans(width, loci_at_once(body.n_rows)):
            table.progress("Gathering calls", span.start / width)
            yield span, np.concatenate([decode(b[:, span]) for b in body.blocks]).swapaxes(0, 1)
        return
    start, total = 0, body.n_rows
    body.blocks.reverse()
    while body.blocks:
        table.progress("Gathering calls", start / total)
        block = decode(body.blocks.pop())
        yield slice(start, start + len(block)), block
        start += len(block)
