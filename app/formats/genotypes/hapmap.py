"""HapMap tables: eleven columns about each marker, then two letters or an IUPAC code a call."""

from pathlib import Path

import numpy as np

from app.formats.gauge import Gauge
from app.formats.genotypes.builder import GenotypeBuilder
from app.formats.genotypes.encoding import IUPAC, UNCALLED, encode_calls
from app.formats.genotypes.file_sets import Part
from app.formats.genotypes.headed_table import HeadedTable
from app.formats.genotypes.lexicon import Lexicon, paired
from app.formats.genotypes.samples import named_samples
from app.formats.genotypes.signatures import HAPMAP_HEADER
from app.formats.missing import NO_GENOTYPE
from app.formats.reading import ReadOptions

_ID, _LISTED, _CHROMOSOME, _POSITION = range(4)
_LEAD = 11

_ALLELES = "+-ABCDGIT"
_DELETION = _ALLELES.index("-")
# TASSEL writes an insertion with a deletion as 0. Codes for three bases tell no call.
_CODES = IUPAC | {"0": "+-"} | dict.fromkeys("BDHV", "NN")


def read(path: Path, _: ReadOptions, progress: Gauge) -> Part:
    what = "a HapMap file (rs#, alleles, chrom, pos and seven more, then the samples)"
    table = HeadedTable(path, HAPMAP_HEADER, _LEAD, what, progress)
    builder = GenotypeBuilder(path.name, named_samples(path.name, table.names), progress)
    for loci, rows, pairs in table.locus_blocks(Lexicon(_pair), _ID, _CHROMOSOME, _POSITION):
        calls = pairs.view(np.int16).astype(np.int8).reshape(len(rows), -1, 2)
        for locus in np.flatnonzero((calls == _DELETION).any(axis=(1, 2))):
            # Some programs mark a missing call with dashes.
            if "-" not in rows[locus][_LISTED] and not (calls[locus] == 0).any():
                calls[locus][calls[locus] == _DELETION] = UNCALLED
        builder.add(loci, encode_calls(calls, [_ALLELES] * len(rows)))
    return Part("HapMap", builder, (path,))


def _pair(word: str) -> int:
    word = word.upper()
    letters = "NN" if word in NO_GENOTYPE else word.replace("/", "")
    if len(letters) == 1:
        letters = _CODES.get(letters, 2 * letters)
    if len(letters) != 2 or letters.strip(_ALLELES + "NX0?."):
        raise ValueError("a call of two letters, or an IUPAC code")
    return paired(*map(_ALLELES.find, letters))  # What is not found is UNCALLED.
