"""Count the columns between the id and the loci of a STRUCTURE file that names no markers."""

from pathlib import Path

import numpy as np

from algorithms.arrays import Bools
from app.formats.genotypes.structure_cells import ALLELE, Cells, is_missing, is_size
from app.formats.reading import Ambiguous

MOST_EXTRA = 12

_RARE = 0.03


def extra_columns(path: Path, cells: Cells, rows: int, least: int) -> int:
    """Without marker names, leading columns give themselves away by what loci do not do."""
    n_columns = cells.shape[1]
    lead = min(MOST_EXTRA, n_columns // 2)
    values = [set(column) for column in cells.T]
    mixed = (cells[::2] != cells[1::2]).any(axis=0) if rows == 2 else np.zeros(n_columns, bool)
    gappy = [len(own) > 1 and any(map(is_missing, own)) for own in values]
    lead = next((n for n in range(lead) if mixed[n] or gappy[n]), lead)
    alleles = set[str]().union(*values[lead:])
    sizes = min((int(x) for x in alleles if is_size(x) and int(x)), default=0)
    foreign = [n + 1 for n in range(lead) if _is_foreign(values[n], alleles, sizes)]
    if n_columns >= 30 and all(sum(not is_missing(x) for x in own) <= 2 for own in values[lead:]):
        foreign += [n + 1 for n in range(lead) if len(values[n]) > 2]  # Among SNPs.
    sure = max(foreign, default=0)
    if rows == 2:
        return _between(path, sure, lead, values, mixed)
    sure += (sure - least) % 2
    most = sure
    while most + 2 <= lead and _could_describe(cells[:, most : most + 2]):
        most += 2
    if all(len(own) == 1 for own in values[sure:most]):
        return sure  # A constant pair changes nothing, whatever it is.
    raise _ask(path, range(sure, most + 1, 2))


def _is_foreign(own: set[str], alleles: set[str], smallest_size: int) -> bool:
    """Whether a column holds what no locus does."""
    if not all(map(ALLELE.fullmatch, own)):
        return True
    if len(alleles) <= 6:
        return not own <= alleles
    return smallest_size > 40 and all(not is_size(x) or int(x) < smallest_size / 2 for x in own)


def _between(path: Path, sure: int, lead: int, values: list[set[str]], mixed: Bools) -> int:
    """Columns `sure` to `lead` have no heterozygote, which settles it only if loci all have."""
    varying = [n for n in range(lead, len(values)) if sum(not is_missing(x) for x in values[n]) > 1]
    if all(len(own) == 1 for own in values[sure:lead]) or (
        varying and np.mean(~mixed[varying]) < _RARE
    ):
        # Constant columns further on are loci, unless they can be a population and its flag.
        last = max((n + 1 for n in range(lead) if len(values[n]) > 1), default=0)
        last = max(last, sure)
        return last + (last < lead and values[last] <= {"0", "1"})
    raise _ask(path, range(sure, min(lead, sure + 5) + 1))


def _could_describe(pair: Cells) -> bool:
    """Whether two columns look like places, whose rows lie together, or a place and a flag."""
    grouped = [np.count_nonzero(x[1:] != x[:-1]) < len(set(x)) for x in pair.T]
    flags = [set(x) <= {"0", "1"} for x in pair.T]
    return any(grouped) and all(a or b for a, b in zip(grouped, flags, strict=True))


def _ask(path: Path, counts: range) -> Ambiguous:
    titles = {0: "the loci follow the id", 1: "a population"}
    return Ambiguous(
        f"{path.name} names no markers, and its first columns could be loci or populations.",
        "structure_columns",
        {str(n): titles.get(n, f"a population and {n - 1} more") for n in counts},
    )
