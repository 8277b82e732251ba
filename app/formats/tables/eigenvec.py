"""Ready-made coordinates: the eigenvec of PLINK and GCTA, and smartpca's evec."""

from app.formats.dataset import Dataset
from app.formats.reading import ReadOptions
from app.formats.streams import suffix_of
from app.formats.tables.body import numbers, read_body
from app.formats.tables.cells import trimmed
from app.formats.tables.expression import expression_dataset
from app.formats.tables.samples import numbered, samples_of
from app.formats.tables.table import Table

_ID_HEADINGS = ("FID", "IID", "SID")


def is_evec(table: Table) -> bool:
    return table.corner.lower().startswith("#eigvals")


def is_eigenvec(table: Table) -> bool:
    return suffix_of(table.path) == ".eigenvec"


def read_evec(table: Table, options: ReadOptions) -> Dataset:
    """Under the eigenvalues, each row has an id, the coordinates and a population."""
    n_axes = len(" ".join(table.take("its eigenvalues")[1]).partition(":")[2].split())
    has_population = len(trimmed(table.head[-1][1])) > n_axes + 1
    names = ["IID", *numbered("PC", n_axes), *["population"] * has_population]
    return _read(table, options, "smartpca's coordinates", names, range(1, n_axes + 1))


def read_eigenvec(table: Table, options: ReadOptions) -> Dataset:
    names = [cell.strip().lstrip("#") for cell in trimmed(table.head[0][1])]
    if "IID" in (name.upper() for name in names[:2]):
        table.take("its header")
        names = [name.upper() if name.upper() in _ID_HEADINGS else name for name in names]
    else:
        names = ["FID", "IID", *numbered("PC", len(names) - 2)]
    start = sum(name in _ID_HEADINGS for name in names[:3])
    return _read(table, options, "eigenvectors", names, range(start, len(names)))


def _read(table: Table, options: ReadOptions, form: str, names: list[str], axes: range) -> Dataset:
    texts = [place for place in range(len(names)) if place not in axes]
    body = read_body(table, table.rows, names, axes, texts, numbers(table, axes, options))
    ids = body.texts.pop(names.index("IID"))
    about = [(names[place], cells) for place, cells in body.texts.items()]
    # From a PLINK set, smartpca names each sample FID:IID.
    aliases = [[name.partition(":")[2] or name for name in ids]] if ":" in ids[0] else []
    samples, features = samples_of(table.path.name, ids, about, aliases), names[axes[0] : axes.stop]
    return expression_dataset(table, form, body, samples, features, in_rows=True, coordinates=True)
