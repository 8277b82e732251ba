"""What ARFF and Orange share: a row for each sample, under columns whose roles are declared."""

from collections.abc import Iterable, Sequence

from app.formats.dataset import Dataset
from app.formats.tables.body import Convert, read_body
from app.formats.tables.cells import Heading, Row, heading_of
from app.formats.tables.expression import expression_dataset
from app.formats.tables.samples import numbered, samples_of
from app.formats.tables.table import Table


def read_attributes(
    table: Table,
    form: str,
    rows: Iterable[Row],
    names: Sequence[str],
    values: Sequence[int],
    texts: Sequence[int],
    strings: Sequence[int],
    convert: Convert,
) -> Dataset:
    """Of the `texts`, those that are free `strings` or headed as ids may name the samples."""
    body = read_body(table, rows, names, values, texts, convert)
    headed = [
        place for place in texts if heading_of(names[place]) in (Heading.SAMPLE_ID, Heading.ID)
    ]
    distinct = [p for p in strings if len(set(body.texts[p]) - {"", "?"}) == body.n_rows]
    if headed or distinct:
        ids = body.texts.pop([*headed, *distinct][0])
    else:
        ids = numbered("sample", body.n_rows)
        body.notes.append("The rows have no ids, so they are sample1, sample2, ...")
    about = [(names[place], cells) for place, cells in body.texts.items()]
    samples, genes = samples_of(table.path.name, ids, about), [names[place] for place in values]
    return expression_dataset(table, form, body, samples, genes, in_rows=True)
