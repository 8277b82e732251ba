"""PLINK's --export A-transpose: counts or dosages, with a row for each marker."""

from pathlib import Path

import numpy as np

from app.formats.gauge import Gauge
from app.formats.genotypes.builder import GenotypeBuilder
from app.formats.genotypes.encoding import encode_steps, is_later
from app.formats.genotypes.file_sets import Part
from app.formats.genotypes.headed_table import HeadedTable
from app.formats.genotypes.lexicon import Lexicon, dosage_steps
from app.formats.genotypes.samples import named_samples, with_iid_aliases
from app.formats.genotypes.signatures import TRAW_HEADER
from app.formats.reading import ReadOptions

_CHROMOSOME, _ID, _, _POSITION, _COUNTED, _OTHER = range(6)


def read(path: Path, _: ReadOptions, progress: Gauge) -> Part:
    what = "a PLINK traw file (CHR, SNP, (C)M, POS, COUNTED, ALT)"
    table = HeadedTable(path, TRAW_HEADER, _OTHER + 1, what, progress)
    samples = with_iid_aliases(named_samples(path.name, table.names))
    builder = GenotypeBuilder(path.name, samples, progress)
    for loci, rows, steps in table.locus_blocks(Lexicon(dosage_steps), _ID, _CHROMOSOME, _POSITION):
        given, other = ([row[column] for row in rows] for column in (_COUNTED, _OTHER))
        mirrored = is_later(other, given)
        columns = encode_steps(steps.astype(np.uint16), mirrored)
        builder.add(loci, columns.naming(given, other, mirrored))
    return Part("PLINK traw", builder, (path,))
