"""Choose the reader for a data file."""

from collections.abc import Sequence
from dataclasses import replace
from glob import escape
from itertools import chain
from pathlib import Path

from algorithms.errors import InputError
from algorithms.work import Progress, silent
from app.formats.dataset import Dataset, Kind
from app.formats.genotype_readers import genotype_reader
from app.formats.provenance import Provenance, anchored, checksums
from app.formats.reading import AS_FOUND, ReadOptions
from app.formats.replacing import is_study
from app.formats.sheet import has_no_ids
from app.formats.spelling import one_spelling
from app.formats.tables.formats import read_table
from app.formats.tables.join import join
from app.formats.text import UNREADABLE


def read_dataset(
    paths: Sequence[Path], options: ReadOptions = AS_FOUND, progress: Progress = silent
) -> Dataset:
    paths = list(dict.fromkeys(paths))
    readers = [genotype_reader(path, options) for path in paths]
    for path, reader in zip(paths, readers, strict=True):
        # A prefix with no suffix may stand for a set of files.
        if not path.exists() and not (reader and any(path.parent.glob(f"{escape(path.name)}.*"))):
            raise InputError(f"{path} does not exist.")
        if reader is None and not path.is_file():
            raise InputError(f"{path} is not a file.")
        if is_study(path):
            raise InputError(
                f"{path.name} is a study, and no data. Open it alone, or give it to run."
            )
        if has_no_ids(path):
            raise InputError(
                f"{path.name} holds labels, and no data. Open the data first, and give this file "
                "as its labels."
            )
        if (reader is None) != (readers[0] is None):
            raise InputError(
                f"{paths[0].name} and {path.name} are in different formats, and cannot be opened "
                "together. A sample sheet goes after --labels."
            )
    if readers[0]:
        dataset = readers[0](paths, options, progress)
    else:
        dataset = join([read_table(path, options, progress) for path in paths])
    _check_legible(dataset, paths[0].name)
    columns, merges = one_spelling(dataset.columns)
    dataset = replace(dataset, columns=columns, notes=(*dataset.notes, *merges))
    # Taken now, as the files may have changed by the time that a study is saved.
    files = checksums(dataset.sources, progress)
    opened = tuple(anchored(_member(path, dataset.sources)) for path in paths)
    return replace(dataset, provenance=(Provenance(dataset.sample_ids, opened, options, files),))


def _member(path: Path, sources: Sequence[Path]) -> Path:
    """A file that stands for the same data as `path`, which may be only a prefix."""
    if path.is_file():
        return path
    return next((source for source in sources if str(source).startswith(f"{path}.")), path)


def _check_legible(dataset: Dataset, file: str) -> None:
    """Names that lost a letter could pass for each other."""
    # Markers may be millions, and are matched by their place.
    genes = dataset.feature_ids if dataset.kind is Kind.EXPRESSION else ()
    for name in chain(dataset.sample_ids, genes, *dataset.columns.values()):
        if UNREADABLE in name:
            raise InputError(
                f'{file} has a letter that cannot be read, in "{name[:40]}". Save it in UTF-8.'
            )
