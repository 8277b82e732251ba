"""From a table's body to an expression data set, with a summary of what was read."""

import re
from collections.abc import Sequence

import numpy as np

from algorithms.arrays import Floats
from algorithms.errors import InputError
from app.formats.dataset import ExpressionDataset
from app.formats.genotypes.samples import Samples
from app.formats.memory import check_memory
from app.formats.missing import NO_VALUE
from app.formats.streams import stem_of
from app.formats.tables.body import Body, as_floats
from app.formats.tables.cells import Heading, heading_of
from app.formats.tables.samples import summary
from app.formats.tables.table import Table
from app.formats.wording import repeated, some_of

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"\d\d?[-. ]+{_MONTH}([- ]\d+)?|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d( .*)?"
    r"|\d\d?[/.]\d\d?[/.]\d{2,4}",
    re.I,
)


def expression_dataset(
    table: Table,
    form: str,
    body: Body,
    samples: Samples,
    genes: Sequence[str],
    *,
    in_rows: bool = False,
    descriptions: Sequence[str] = (),
    coordinates: bool = False,
) -> ExpressionDataset:
    """`in_rows` says where the samples are. The body's blocks are used up."""
    notes = list(body.notes)
    check_memory(table.path.name, 8 * len(samples.ids) * len(genes))
    values: Floats = np.empty((len(samples.ids), len(genes)))
    by_row = values if in_rows else values.T
    written = missing = infinite = 0
    body.blocks.reverse()
    while body.blocks:
        table.progress("Arranging the values", written / max(len(by_row), 1))
        block = as_floats(body.blocks.pop())
        endless = np.isinf(block)
        block[endless] = np.nan
        infinite += int(endless.sum())
        missing += int(np.isnan(block).sum())
        by_row[written : written + len(block)] = block
        written += len(block)
    if missing == values.size:
        raise InputError(f"{table.path.name} has no values: every cell is empty.")

    if missing:
        of_them = f", {infinite:,} of them infinite in the file" if infinite else ""
        notes.append(f"Missing values: {missing:,} ({missing / values.size:.2%}){of_them}.")
    if twice := repeated(genes):
        notes.append(f"Gene ids that repeat, all kept ({len(twice):,}): {some_of(twice, 3)}.")
    if dates := [name for name in dict.fromkeys([*genes, *descriptions]) if _DATE.fullmatch(name)]:
        notes.append(
            f"Gene names that a spreadsheet turned into dates ({len(dates):,}): {some_of(dates)}."
        )
    what = "axes" if coordinates else "genes"
    return ExpressionDataset(
        name=stem_of(table.path),
        sample_ids=samples.ids,
        feature_ids=genes,
        values=values,
        descriptions=descriptions if any(descriptions) else (),
        coordinates=coordinates,
        aliases=samples.aliases,
        columns=samples.columns,
        sources=(table.path,),
        notes=(summary(table, form, samples, f"{len(genes):,} {what}", in_rows), *notes),
    )


def descriptions(names: Sequence[str], body: Body) -> list[str]:
    """Each gene's symbol, or else its title."""
    columns = {heading_of(names[place]): cells for place, cells in body.texts.items()}
    cells = columns.get(Heading.SYMBOL) or columns.get(Heading.TITLE) or ()
    return ["" if cell in NO_VALUE else cell for cell in cells]
