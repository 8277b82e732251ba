"""A table that follows no format: find its layout, and what it holds."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.errors import InputError
from app.formats.dataset import Dataset, Kind
from app.formats.genotypes.builder import Loci
from app.formats.genotypes.samples import Samples
from app.formats.reading import ReadOptions
from app.formats.streams import stem_of
from app.formats.tables.body import Body, as_floats, is_remark, numbers, read_body
from app.formats.tables.calls import Calls, digits_of_an_allele
from app.formats.tables.cells import Heading, Holds, Row, heading_of, holds
from app.formats.tables.columns import id_column, value_columns
from app.formats.tables.expression import descriptions, expression_dataset
from app.formats.tables.genotype_clues import alleles_show_rows, frequencies_show_rows
from app.formats.tables.genotypes import genotype_dataset, loci_in_rows
from app.formats.tables.header import Header, find_header
from app.formats.tables.kind import kind_of
from app.formats.tables.orientation import Sides, are_axes, samples_in_rows
from app.formats.tables.paired import are_alleles, in_pairs, names_of_pairs
from app.formats.tables.samples import numbered, samples_of
from app.formats.tables.table import Table
from app.formats.wording import some_of

_MOST_IN_LONG_FORM = 3
_CELLS_OF_A_ROW = 200
_OF_FEATURES = {Heading.GENE_ID, Heading.MARKER_ID, Heading.SYMBOL}
_TASSEL = "<Marker>"  # It heads the row of markers, and not the column of samples under it.
# What HTSeq and STAR count beside the genes, and what people add under a table.
_TOTAL = re.compile(
    r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)"
    r"|(?i:(grand )?totals?|sum|mean|average|median):?"
)
_OLD_HTSEQ_TOTALS = {
    "no_feature",
    "ambiguous",
    "too_low_aQual",
    "not_aligned",
    "alignment_not_unique",
}


def read_plain(table: Table, options: ReadOptions) -> Dataset:
    header, values = find_values(table, options)
    names, file = header.names, table.path.name
    if len(values) <= _MOST_IN_LONG_FORM:
        _check_not_long(file, names)
    others = sorted(set(range(len(names))).difference(values))
    texts = [place for place in others if heading_of(names[place]) is not Heading.DETECTION]
    column_ids = [names[place] for place in values]
    calls, loci_of_pairs = None, list[str]()
    if options.kind != Kind.EXPRESSION:
        calls, loci_of_pairs = _find_calls(table, header, values)
    convert = numbers(table, values, options, header.first) if calls is None else calls.convert
    if loci_of_pairs:
        convert, column_ids = in_pairs(convert), loci_of_pairs
    totals: list[str] = []
    body = read_body(table, _without_totals(table, header, totals), names, values, texts, convert)
    if totals:
        body.notes.append(f"Rows set aside as totals: {some_of(totals)}.")
    _check_margins(table, header, body)
    if loci_of_pairs:
        body.notes.append("Each locus has two columns, one for each allele.")
    if names[0] == _TASSEL and calls is None:
        options = replace(options, kind=options.kind or Kind.GENOTYPES)
        if all(np.nanmax(as_floats(block), initial=0) <= 1 for block in body.blocks):
            body.blocks = [2 * as_floats(block) for block in body.blocks]
            body.notes.append("TASSEL's values from 0 to 1 were doubled.")

    by_name = [(names[place], cells) for place, cells in body.texts.items() if any(cells)]
    if names[0] == _TASSEL:
        by_name[0] = "taxa", by_name[0][1]
    has_negatives = bool((as_floats(body.blocks[0]) < 0).any())
    sides = Sides(file, body.n_rows, column_ids, by_name, has_negatives)
    kind = kind_of(body, sides, options) if calls is None else Kind.GENOTYPES
    shown = None if calls is None else alleles_show_rows(body, calls)
    likely = frequencies_show_rows(body, calls) if kind is Kind.GENOTYPES else None
    in_rows = bool(loci_of_pairs) or samples_in_rows(sides, kind, options, shown, likely)

    feature = "gene" if kind is Kind.EXPRESSION else "marker"
    row_word, column_word = ("sample", feature) if in_rows else (feature, "sample")
    wanted = [Heading.SAMPLE_ID] if in_rows else [Heading.GENE_ID, Heading.MARKER_ID]
    if (id_place := id_column(names, body.texts, wanted)) is None:
        row_ids = numbered(row_word, body.n_rows)
        body.notes.append(f"The rows have no ids, so they are {row_word}1, {row_word}2, ...")
    else:
        row_ids = body.texts.pop(id_place)
    if not any(names) and len(values) == 1 and not in_rows:
        column_ids = [stem_of(table.path)]
    elif not any(names):
        column_ids = numbered(column_word, len(values))
        body.notes.append(f"There is no header, so columns are {column_word}1, {column_word}2, ...")
    if aside := [p for p in others if p != id_place and (names[p] or any(body.texts[p]))]:
        headings = list(dict.fromkeys(names[place] or f"column {place + 1}" for place in aside))
        body.notes.append(f"Columns that are not {column_word}s: {some_of(headings, 12)}.")

    if in_rows:
        about = [(names[place], cells) for place, cells in body.texts.items()]
        samples, features = samples_of(file, row_ids, about), column_ids
    else:
        samples, features = _samples_in_header(file, header, column_ids, values), row_ids
    if header.further:
        headings = [_row_name(row, values) for row in header.further]
        body.notes.append(f"Rows that are not {row_word}s: {some_of(headings)}.")
    if unnamed := features.count(""):
        body.notes.append(f"Numbered, as they have no id: {unnamed:,} of the {feature}s.")
    features = [name or f"{feature}{number}" for number, name in enumerate(features, 1)]
    if kind is Kind.GENOTYPES:
        loci = Loci(features) if in_rows else loci_in_rows(features, names, body)
        return genotype_dataset(table, body, samples, loci, calls, in_rows)
    return expression_dataset(
        table,
        table.form,
        body,
        samples,
        features,
        in_rows=in_rows,
        descriptions=() if in_rows else descriptions(names, body),
        coordinates=are_axes(features),
    )


def find_values(table: Table, options: ReadOptions) -> tuple[Header, list[int]]:
    """The header, and the columns of values under it, from the first rows alone."""
    header = find_header(table, options.header)
    head = [cells for line, cells in table.head if line >= header.first and not is_remark(cells)]
    if not head:
        raise InputError(f"{table.path.name} has headings but no values.")
    return header, value_columns(header, head, table.progress)


def _find_calls(table: Table, header: Header, values: list[int]) -> tuple[Calls | None, list[str]]:
    """None for a table of plain numbers. With two columns for each locus, also their names."""
    rows = [row for line, row in table.head if line >= header.first]
    rows = [row for row in rows if len(row) >= len(header.names)]
    cells = [row[place] for row in rows for place in values[:_CELLS_OF_A_ROW]]
    corner = heading_of(header.names[0])
    loci = names_of_pairs([header.names[place] for place in values])
    if loci and corner not in _OF_FEATURES and are_alleles(cells):
        return Calls(), loci
    if header.value is Holds.CALL:
        return Calls(), []
    digits = corner is not Heading.GENE_ID and digits_of_an_allele(cells)
    return Calls(digits) if digits else None, []


def _without_totals(table: Table, header: Header, totals: list[str]) -> Iterator[Row]:
    """The rows of values. The names of the others go to `totals`."""
    for line, cells in table.rows:
        if line < header.first:
            continue
        name = cells[0].strip() or "".join(cells[1:2]).strip()
        if _TOTAL.fullmatch(name) or (len(header.names) == 2 and name in _OLD_HTSEQ_TOTALS):
            totals.append(name)
        else:
            yield line, cells


def _samples_in_header(file: str, header: Header, ids: list[str], values: list[int]) -> Samples:
    about = [
        (_row_name(row, values), [row[place] if place < len(row) else "" for place in values])
        for row in header.further
    ]
    return samples_of(file, ids, about)


def _row_name(row: list[str], values: list[int]) -> str:
    return next(filter(None, row[: values[0]]), "group")


def _check_not_long(file: str, names: list[str]) -> None:
    headings = set(map(heading_of, names))
    names_features = headings & _OF_FEATURES
    if Heading.SAMPLE_ID in headings and names_features:
        raise InputError(
            f"{file} is in long form, with a row for each pair of a sample and a gene or marker. "
            "Pivot it, so that each sample has a column."
        )


def _check_margins(table: Table, header: Header, body: Body) -> None:
    """A column with no heading that began empty was taken for a margin."""
    for place, cells in body.texts.items():
        is_margin = not header.names[place] and not any(cells[:8])
        if is_margin and (filled := [cell for cell in cells if holds(cell) is header.value]):
            raise InputError(
                f"Column {place + 1} of {table.path.name} holds values such as {filled[0]}, but "
                "has no heading."
            )
