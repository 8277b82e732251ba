"""GenePattern's GCT and RES."""

from collections.abc import Iterable, Sequence

from algorithms.errors import InputError
from app.formats.dataset import Dataset
from app.formats.reading import ReadOptions
from app.formats.tables.body import Body, numbers, read_body, tidy
from app.formats.tables.cells import Row, trimmed
from app.formats.tables.expression import descriptions, expression_dataset
from app.formats.tables.samples import samples_of
from app.formats.tables.table import Table


def is_gct(table: Table) -> bool:
    return table.corner.replace(",", ".") in ("#1.2", "#1.3")


def is_res(table: Table) -> bool:
    """Each sample's name has an empty cell after it, over its calls."""
    names = [cell.strip().lower() for cell in table.head[0][1]]
    return names[:2] == ["description", "accession"] and len(names) > 2 and not any(names[3::2])


def read_gct(table: Table, options: ReadOptions) -> Dataset:
    table.take("its version")
    sizes = _sizes(table, table.take("its sizes"), (2, 4))
    # Version 1.2 has one column of descriptions, and says nothing about its samples.
    n_genes, n_samples, n_about_genes, n_about_samples = [*sizes, 1, 0][:4]
    line, cells = table.take("its header")
    names, start = [tidy(cell) for cell in trimmed(cells)], 1 + n_about_genes
    if len(names) != start + n_samples:
        raise table.fault(
            line,
            f"the header names {max(len(names) - start, 0):,} samples, but the line above gives "
            f"{n_samples:,}.",
        )
    about = []
    for _ in range(n_about_samples):
        line, cells = table.take("its values")
        if len(cells) < len(names) or len(trimmed(cells)) > len(names):
            raise table.fault(line, f"expected {len(names):,} cells, and found {len(cells):,}.")
        about.append((tidy(cells[0]), [tidy(cell) for cell in cells[start : len(names)]]))
    samples = samples_of(table.path.name, names[start:], about)
    body = _genes(table, options, names, range(start, len(names)), range(start), n_genes, line)
    titles = descriptions(names, body)
    return expression_dataset(table, "GCT", body, samples, body.texts[0], descriptions=titles)


def read_res(table: Table, options: ReadOptions) -> Dataset:
    names = [tidy(cell) for cell in trimmed(table.take("its header")[1])] + [""]
    row = table.take("its number of genes")
    if not row[1][0].strip() or len(trimmed(row[1])) > 1:  # The samples' descriptions may be blank.
        row = table.take("its number of genes")
    (n_genes,) = _sizes(table, row, (1,))
    samples = samples_of(table.path.name, names[2::2])
    body = _genes(table, options, names, range(2, len(names), 2), (0, 1), n_genes, row[0])
    titles = descriptions(names, body)
    return expression_dataset(table, "RES", body, samples, body.texts[1], descriptions=titles)


def _sizes(table: Table, row: Row, lengths: tuple[int, ...]) -> list[int]:
    cells = " ".join(row[1]).split()
    if len(cells) not in lengths or not all(c.isdecimal() and len(c) < 10 for c in cells):
        raise table.fault(row[0], "expected the table's size here, in whole numbers.")
    return [int(cell) for cell in cells]


def _genes(
    table: Table,
    options: ReadOptions,
    names: Sequence[str],
    values: Sequence[int],
    texts: Iterable[int],
    expected: int,
    last_heading: int,
) -> Body:
    body = read_body(
        table, table.rows, names, values, texts, numbers(table, values, options, last_heading + 1)
    )
    if body.n_rows != expected:
        raise InputError(
            f"{table.path.name} says that it has {expected:,} genes, but {body.n_rows:,} follow. "
            "It is truncated, or was edited: copy it again, or correct the number."
        )
    return body
