"""CLS files, which give each sample's class in the data's order, without ids."""

from pathlib import Path

from algorithms.errors import InputError
from app.formats.dataset import Column
from app.formats.reading import Ambiguous
from app.formats.text import read_text


def cls_size(path: Path) -> int | None:
    """How many samples the file says that it describes."""
    first = read_text(path).split(maxsplit=1)
    return int(first[0]) if first and first[0].isdecimal() and len(first[0]) < 10 else None


def read_cls(path: Path, n_samples: int, order: str | None) -> dict[str, Column]:
    lines = [line.strip() for line in read_text(path).split("\n") if line.strip()]
    if lines and lines[0].replace(" ", "").lower() == "#numeric":
        profiles = [part.partition("\n") for part in "\n".join(["", *lines[1:]]).split("\n#")[1:]]
        columns = {name.strip(): tuple(values.split()) for name, _, values in profiles}
    else:
        columns = {"class": _classes(path.name, lines, order)}
    for count in [len(column) for column in columns.values()] or [0]:
        if count != n_samples:
            raise InputError(
                f"{path.name} labels {count:,} samples, but the data has {n_samples:,}. "
                "A CLS file has no ids, so it fits only the table that it was made for."
            )
    return columns


def _classes(file: str, lines: list[str], order: str | None) -> Column:
    sizes = lines[0].split()[:2] if lines else []
    if len(lines) < 2 or len(sizes) < 2 or not all(s.isdecimal() and len(s) < 10 for s in sizes):
        raise InputError(f'{file}, line 1: a CLS file starts with its sizes, such as "38 2 1".')
    n_samples, n_classes = map(int, sizes)
    has_names = lines[1].startswith("#")
    marks = tuple(" ".join(lines[1 + has_names :]).split())
    if len(marks) != n_samples:
        raise InputError(f"{file}, line 1 gives {n_samples:,} samples, but {len(marks):,} follow.")
    if not has_names:
        return marks
    names = lines[1][1:].split()
    if len(names) != n_classes:  # Between tabs, a name may hold spaces.
        names = [name.strip() for name in lines[1][1:].split("\t") if name.strip()]
    seen = list(dict.fromkeys(marks))
    if len(names) != n_classes or len(seen) > n_classes:
        raise InputError(
            f"{file}, line 1 gives {n_classes} classes, but line 2 names "
            f"{len(lines[1][1:].split())} and the samples have {len(seen)}."
        )
    if set(seen) <= set(names):
        return marks
    caseless = {name.casefold(): name for name in names}
    if len(caseless) == len(names) and all(mark.casefold() in caseless for mark in seen):
        return tuple(caseless[mark.casefold()] for mark in marks)

    readings = {"appearance": dict(zip(seen, names, strict=False))}
    for lowest in (1, 0):
        by_number = {str(number): name for number, name in enumerate(names, lowest)}
        if set(seen) <= set(by_number):
            readings["index"] = {mark: by_number[mark] for mark in seen}
    by_index = readings.setdefault("index", readings["appearance"])
    if order is None and by_index != readings["appearance"]:
        raise Ambiguous(
            f"The order of the classes in {file} is ambiguous: its numbers may index the names, "
            "or take them in order of appearance.",
            "cls_order",
            {
                way: ", ".join(f"{mark} is {readings[way][mark]}" for mark in sorted(seen)[:4])
                for way in ("index", "appearance")
            },
        )
    return tuple(readings[order or "index"][mark] for mark in marks)
