"""GEO's series matrix, and the SOFT file of a curated data set (GDS)."""

import re
from collections.abc import Iterator, Sequence

from algorithms.errors import InputError
from app.formats.dataset import Dataset
from app.formats.reading import ReadOptions
from app.formats.tables.body import Body, numbers, read_body, tidy
from app.formats.tables.cells import Row, trimmed
from app.formats.tables.expression import descriptions, expression_dataset
from app.formats.tables.samples import samples_of
from app.formats.tables.table import Table

_KEPT = re.compile(r"!sample_(title|source_name_ch\d|characteristics_ch\d)")


def is_series_matrix(table: Table) -> bool:
    return table.corner.lower().startswith(("!series_", "!sample_"))


def is_soft(table: Table) -> bool:
    return bool(re.match(r"\^(DATABASE|DATASET|SERIES|PLATFORM|SAMPLE)\s*=", table.corner, re.I))


def read_series_matrix(table: Table, options: ReadOptions) -> Dataset:
    stated = []
    while (row := table.take("its table"))[1][0].startswith("!"):
        stated.append(row)
    names = [tidy(cell) for cell in trimmed(row[1])]
    ids = names[1:]
    # Samples may have been taken out of the table, or moved in it.
    listed = next((c[1:] for _, c in stated if c[0].lower() == "!sample_geo_accession"), ids)
    about = _about_samples(table, stated, [tidy(cell) for cell in trimmed(listed)])
    columns = {name: [values.get(sample, "") for sample in ids] for name, values in about.items()}
    # Titles and sources come last, as the characteristics are the likelier labels.
    order = sorted(columns, key=lambda name: name in ("title", "source"))
    aliases = [columns["title"]] if "title" in columns else []
    samples = samples_of(table.path.name, ids, [(name, columns[name]) for name in order], aliases)
    body = _read_table(table, options, names, range(1, len(names)), "!series_matrix_table_end")
    return expression_dataset(table, "a GEO series matrix", body, samples, body.texts[0])


def read_soft(table: Table, options: ReadOptions) -> Dataset:
    subsets: list[dict[str, str]] = []
    while not (text := table.take("its table")[1][0]).lower().startswith("!dataset_table_begin"):
        key, _, value = (part.strip() for part in text.partition("="))
        if key.upper() in ("^SERIES", "^PLATFORM", "^SAMPLE"):
            raise InputError(
                f"{table.path.name} is not the SOFT file of a GEO data set (GDS). "
                "Download the series matrix instead."
            )
        if key.upper() == "^SUBSET":
            subsets.append({})
        elif subsets and key.lower().startswith("!subset_"):
            subsets[-1][key.lower().removeprefix("!subset_")] = value
    line, cells = table.take("its table")
    names = [tidy(cell) for cell in trimmed(cells)]
    # The full form has columns of annotation after the samples.
    values = [place for place, name in enumerate(names) if re.fullmatch(r"GSM\d+", name)]
    if not values or not values[0]:
        raise table.fault(line, "expected a header with ID_REF and the samples' GSM numbers.")
    ids = [names[place] for place in values]
    about: dict[str, dict[str, str]] = {}
    for subset in subsets:
        members = (sample.strip() for sample in subset.get("sample_id", "").split(","))
        column = about.setdefault(subset.get("type", "subset"), {})
        column |= dict.fromkeys(members, subset.get("description", ""))
    columns = [(name, [column.get(sample, "") for sample in ids]) for name, column in about.items()]
    samples = samples_of(table.path.name, ids, columns)
    body = _read_table(table, options, names, values, "!dataset_table_end")
    titles = descriptions(names, body)
    return expression_dataset(table, "GEO SOFT", body, samples, body.texts[0], descriptions=titles)


def _about_samples(table: Table, stated: list[Row], ids: list[str]) -> dict[str, dict[str, str]]:
    """Where a sample lacks a characteristic its later ones slip up a line, so go by their keys."""
    about: dict[str, dict[str, str]] = {}
    spellings: dict[str, str] = {}
    for line, (field, *cells) in stated:
        if not (kept := _KEPT.fullmatch(field.lower())):
            continue
        if len(cells) < len(ids) or len(trimmed(cells)) > len(ids):
            raise table.fault(line, f"expected {len(ids):,} samples, and found {len(cells):,}.")
        channel = "" if kept[1][-1] in "1e" else f" (channel {kept[1][-1]})"
        for sample, cell in zip(ids, map(tidy, cells), strict=False):
            key, colon, value = cell.partition(":")
            if not (colon and kept[1].startswith("characteristics")):
                key, value = kept[1].split("_")[0], cell
            name = key.strip() + channel
            column = about.setdefault(spellings.setdefault(name.casefold(), name), {})
            column[sample] = " / ".join(filter(None, (column.get(sample), value.strip())))
    return about


def _read_table(
    table: Table, options: ReadOptions, names: list[str], values: Sequence[int], end: str
) -> Body:
    def rows() -> Iterator[Row]:
        count = 0
        while (row := table.take(f"the line {end}"))[1][0].strip().lower() != end:
            count += 1
            yield row
        if not count:
            raise InputError(
                f"{table.path.name} lists samples, but its table is empty. For sequencing studies, "
                "GEO keeps the values in the series' supplementary files: open one of those."
            )

    return read_body(
        table, rows(), names, values, range(values[0]), numbers(table, values, options)
    )
