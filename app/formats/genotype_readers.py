"""Choose the reader for a file in one of the genotype formats."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from algorithms.errors import InputError
from algorithms.work import Progress, part_of
from app.formats.dataset import Dataset
from app.formats.gauge import Gauge
from app.formats.genotypes.builder import GenotypeBuilder
from app.formats.genotypes.file_sets import Part, beside, find_member, prefix_of
from app.formats.genotypes.joining import join
from app.formats.genotypes.signatures import format_by_content
from app.formats.reading import AS_FOUND, ReadOptions
from app.formats.streams import suffix_of

# Takes one or more files of the same samples.
Reader = Callable[[Sequence[Path], ReadOptions, Progress], Dataset]

_GENO = (".geno", ".eigenstratgeno", ".packedancestrymapgeno", ".tgeno")

# The module of app.formats.genotypes for each file of calls. Most import numba, so they load late.
_MODULES = {
    ".bed": "plink_bed",
    ".pgen": "pgen",
    ".ped": "plink_ped",
    ".raw": "plink_raw",
    ".traw": "plink_traw",
    ".vcf": "vcf",
    ".bcf": "bcf",
    ".hmp": "hapmap",
    **dict.fromkeys(_GENO, "eigenstrat"),
    **dict.fromkeys((".gen", ".genepop"), "genepop"),
    **dict.fromkeys((".str", ".stru", ".structure", ".strct_in", ".ustr"), "structure"),
}
# The files of calls that each other member of a set may stand for.
_CALLS_BESIDE = {
    **dict.fromkeys((".bim", ".fam"), (".bed", ".pgen")),
    **dict.fromkeys((".pvar", ".psam"), (".pgen",)),
    **dict.fromkeys((".snp", ".ind"), _GENO),
    ".map": (".ped",),
}
_SETS = (".bed", ".pgen", ".ped", *_GENO)
_TRANSPOSED = (".tped", ".tfam")  # Refused by name: a tped would pass for twice the samples.

GENOTYPE_SUFFIXES = (*_MODULES, *_CALLS_BESIDE, ".vcf.gz", ".vcf.bgz", ".pvar.zst", ".hmp.txt")


def genotype_reader(path: Path, options: ReadOptions = AS_FOUND) -> Reader | None:
    """None for any other file, and for one that cannot be looked into."""
    with suppress(InputError, OSError, ValueError):
        if suffix_of(path) in (*_CALLS_BESIDE, *_TRANSPOSED) or _locate(path, options):
            return _read
    return None


def warm_up() -> None:
    """Load and compile what the text formats need, before the user opens one."""
    import_module("app.formats.genotypes.vcf").warm_up()


def _locate(path: Path, options: ReadOptions) -> tuple[Path, str] | None:
    """The file of calls that `path` is or stands for, and the module that reads it."""
    suffix = suffix_of(path)
    if suffix in _TRANSPOSED:
        raise InputError(
            f"{path.name} is part of a transposed PLINK text set (tped and tfam), which cannot be "
            f"read. Convert it with plink2 --tfile {prefix_of(path).name} --make-bed."
        )
    if suffix in _CALLS_BESIDE:
        path = beside(path, *_CALLS_BESIDE[suffix])
    elif not path.is_file():
        path = find_member(path, _SETS) or path
    module = "hapmap" if ".hmp.txt" in path.name.lower() else _MODULES.get(suffix_of(path))
    if not module and path.is_file():
        module = format_by_content(path, options)
    return (path, module) if module else None


def _read(paths: Sequence[Path], options: ReadOptions, progress: Progress) -> Dataset:
    files: dict[Path, tuple[Path, str]] = {}  # Several members of one set open it once.
    for path in paths:
        if not (found := _locate(path, options)):
            raise InputError(
                f"{path.name} is not a genotype file, so it cannot be joined to {paths[0].name}."
            )
        files.setdefault(found[0].resolve(), found)

    parts: list[Part] = []

    def builders() -> Iterator[GenotypeBuilder]:
        for done, (path, module) in enumerate(files.values()):
            gauge = Gauge(part_of(progress, done / len(files), 1 / len(files)))
            parts.append(
                import_module(f"app.formats.genotypes.{module}").read(path, options, gauge)
            )
            yield parts[-1].builder

    def joining(stage: str, _: float | None) -> None:
        progress(stage, len(parts) / len(files))

    builder = join(builders(), joining) if len(files) > 1 else next(builders())

    titles = " and ".join(dict.fromkeys(part.title for part in parts))
    joined = f", joined from {len(parts)} files" if len(parts) > 1 else ""
    notes = dict.fromkeys(note for part in parts for note in part.notes)
    name = prefix_of(parts[0].sources[0]).name.removesuffix(".hmp")
    return builder.finish(
        f"{name} and {len(parts) - 1} more" if joined else name,
        [source for part in parts for source in part.sources],
        [f"Read as {titles}{joined}.", *notes],
    )
