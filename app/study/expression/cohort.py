"""Join a second cohort to the first, by gene id."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from algorithms.arrays import Ints
from algorithms.errors import InputError
from algorithms.expression.cohorts import on_one_scale
from algorithms.expression.transforms import FEWEST_TO_NORMALISE
from app.formats.dataset import Dataset, ExpressionDataset
from app.formats.wording import counted, some_of

_LEAST_COVERAGE = 0.5  # Of the smaller table's genes.
_VERSION = re.compile(r"^(ens[a-z]*\d+)\.\d+$")


def with_samples_of(first: ExpressionDataset, query: ExpressionDataset) -> ExpressionDataset:
    """The shared genes, on one scale. The notes say what was done."""
    own, theirs = _match(first, query)
    values = first.values[:, own]
    added, scale_note = on_one_scale(
        values[: first.n_reference], query.values[:, theirs], query.name
    )
    notes = [
        f"{query.name}: {counted(query.n_samples, 'sample')}, with {len(own):,} of the "
        f"{len(first.feature_ids):,} genes ({len(own) / len(first.feature_ids):.0%}).",
        "Only the shared genes are used." * (len(own) < len(first.feature_ids)),
        scale_note,
    ]
    return ExpressionDataset(
        name=first.name,
        sample_ids=first.sample_ids + query.sample_ids,
        feature_ids=[first.feature_ids[gene] for gene in own.tolist()],
        values=np.concatenate([values, added]),
        descriptions=[first.descriptions[gene] for gene in own.tolist() if first.descriptions],
        coordinates=first.coordinates,
        n_query=first.n_query + query.n_samples,
        notes=tuple(filter(None, notes)),
    )


def _match(first: Dataset, query: Dataset) -> tuple[Ints, Ints]:
    """The shared genes' places in each. Loosely spelt ids are tried if they match more."""
    spellings: list[Callable[[str], str]] = [str, lambda i: _VERSION.sub(r"\1", i.casefold())]
    pairs = max((_pairs(first, query, spelling) for spelling in spellings), key=len)
    fewest = min(len(first.feature_ids), len(query.feature_ids))
    if len(pairs) < _LEAST_COVERAGE * fewest:
        raise InputError(
            f"{query.name} shares only {len(pairs):,} of its {len(query.feature_ids):,} gene ids "
            f"with {first.name}. It has {some_of(query.feature_ids, 3)}; {first.name} has "
            f"{some_of(first.feature_ids, 3)}. Give both the same kind of id."
        )
    if len(pairs) < min(FEWEST_TO_NORMALISE, _LEAST_COVERAGE * len(first.feature_ids)):
        raise InputError(
            f"{query.name} has only {len(pairs):,} of the {len(first.feature_ids):,} genes, and "
            "every call would rest on those. If that is meant, cut the first table to them too."
        )
    own, theirs = np.array(pairs).T
    return own, theirs


def _pairs(first: Dataset, query: Dataset, spelling: Callable[[str], str]) -> list[tuple[int, int]]:
    own, theirs = (list(map(spelling, dataset.feature_ids)) for dataset in (first, query))
    if own == theirs:
        return list(zip(range(len(own)), range(len(own)), strict=True))
    # In another order, nothing tells which copy of a repeated id is which.
    counts, place = Counter(own) + Counter(theirs), {name: i for i, name in enumerate(theirs)}
    return [(i, place[name]) for i, name in enumerate(own) if name in place and counts[name] == 2]
