"""The file that salmon, kallisto, RSEM or STAR writes for one sample, with several measures."""

import re

from app.formats.dataset import Dataset
from app.formats.reading import ReadOptions
from app.formats.streams import stem_of
from app.formats.tables.body import numbers, read_body
from app.formats.tables.cells import trimmed
from app.formats.tables.expression import expression_dataset
from app.formats.tables.samples import samples_of
from app.formats.tables.table import Table

# The heading of each program's counts.
_PROGRAMS = {"NumReads": "salmon", "est_counts": "kallisto", "expected_count": "RSEM"}
_STAR_COLUMNS = ["gene", "unstranded", "first strand", "second strand"]
_ENDING = re.compile(r"(^|[._-])(quant(\.genes)?|abundance|genes|isoforms)$|[._]?ReadsPerGene.*")


def is_quantified(table: Table) -> bool:
    cells = trimmed(table.head[0][1])
    is_star = table.corner == "N_unmapped" and len(cells) == len(_STAR_COLUMNS)
    return is_star or (
        sum(cell in _PROGRAMS for cell in cells) == 1 and "TPM" in map(str.upper, cells)
    )


def read_quantified(table: Table, options: ReadOptions) -> Dataset:
    if table.corner == "N_unmapped":
        names, place, program = _STAR_COLUMNS, 1, "STAR"
        rows = (row for row in table.rows if not row[1][0].startswith("N_"))
    else:
        names = trimmed(table.take("its header")[1])
        place = next(place for place, name in enumerate(names) if name in _PROGRAMS)
        program, rows = _PROGRAMS[names[place]], (row for row in table.rows)
    body = read_body(table, rows, names, [place], [0], numbers(table, [place], options))
    body.notes.append(f'The values are the counts in the column "{names[place]}".')
    # These programs give every file one name, in a folder named after the sample.
    name = _ENDING.sub("", stem_of(table.path)) or table.path.resolve().parent.name
    samples = samples_of(table.path.name, [name])
    return expression_dataset(table, f"{program}'s counts", body, samples, body.texts[0])
