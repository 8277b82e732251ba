"""Several expression files as one data set."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.errors import InputError
from app.formats.dataset import Column, Dataset, ExpressionDataset
from app.formats.memory import check_memory
from app.formats.wording import repeated, some_of


def join(datasets: Sequence[Dataset]) -> Dataset:
    """Files of the same samples join by id. So do files of the same genes and other samples."""
    if len(datasets) == 1:
        return datasets[0]
    parts = [d for d in datasets if isinstance(d, ExpressionDataset) and not d.coordinates]
    files = [dataset.sources[0].name for dataset in datasets]
    if len(parts) < len(datasets):
        raise InputError(
            f"{some_of(files)} cannot be opened together: among tables, only expression joins."
        )
    check_memory(files[0], sum(part.values.nbytes for part in parts))
    first, notes = parts[0], []
    if all(sorted(part.feature_ids) == sorted(first.feature_ids) for part in parts):
        if twice := repeated(sample for part in parts for sample in part.sample_ids):
            raise InputError(
                f"{some_of(files)} have the same genes, and duplicate samples: {some_of(twice)}."
            )
        joined = _with_more_samples([_in_order_of(first, part) for part in parts])
    else:
        for part, file in zip(parts, files, strict=True):
            if odd := sorted(set(part.sample_ids) ^ set(first.sample_ids)):
                raise InputError(
                    f"{files[0]} and {file} have neither the same genes nor the same samples. "
                    f"Only one of them has {some_of(odd)}."
                )
        joined = _with_more_genes(parts)
        if twice := repeated(gene for part in parts for gene in set(part.feature_ids)):
            notes = [
                f"Genes in several files, all kept ({len(twice):,}): {some_of(sorted(twice))}."
            ]
    size = f"{joined.n_samples:,} samples and {len(joined.feature_ids):,} genes"
    notes += [note for part in parts[:3] for note in part.notes]
    return replace(
        joined,
        sources=tuple(source for part in parts for source in part.sources),
        notes=(f"Joined {len(parts):,} files into {size}.", *dict.fromkeys(notes)),
    )


def _in_order_of(first: ExpressionDataset, part: ExpressionDataset) -> ExpressionDataset:
    """Its values, for the same genes. Those that repeat keep their order among themselves."""
    if list(part.feature_ids) == list(first.feature_ids):
        return part
    wanted, own = (np.argsort(np.array(d.feature_ids), kind="stable") for d in (first, part))
    return replace(part, values=part.values[:, own[np.argsort(wanted)]])


def _with_more_genes(parts: list[ExpressionDataset]) -> ExpressionDataset:
    first, blocks = parts[0], []
    columns: dict[str, Column] = {}
    for part in parts:
        places = {sample: place for place, sample in enumerate(part.sample_ids)}
        order = [places[sample] for sample in first.sample_ids]
        blocks.append(part.values if part is first else part.values[order])
        for name, cells in part.columns.items():
            ordered = tuple(cells[place] for place in order)
            if columns.setdefault(name, ordered) != ordered:
                columns[f"{name} ({part.name})"] = ordered
    titles = [text for part in parts for text in part.descriptions or [""] * len(part.feature_ids)]
    return replace(
        first,
        feature_ids=[gene for part in parts for gene in part.feature_ids],
        values=np.concatenate(blocks, axis=1),
        descriptions=titles if any(titles) else (),
        columns=columns,
    )


def _with_more_samples(parts: list[ExpressionDataset]) -> ExpressionDataset:
    def chained(columns: Sequence[Column | None]) -> Column:
        pairs = zip(columns, parts, strict=True)
        return tuple(cell for cells, part in pairs for cell in cells or [""] * part.n_samples)

    names = dict.fromkeys(name for part in parts for name in part.columns)
    return replace(
        parts[0],
        sample_ids=chained([part.sample_ids for part in parts]),
        values=np.concatenate([part.values for part in parts]),
        aliases=tuple(map(chained, zip(*(part.aliases for part in parts), strict=False))),
        columns={name: chained([part.columns.get(name) for part in parts]) for name in names},
    )
