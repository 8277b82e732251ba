"""PLINK's --export A: counts or dosages, with a row for each sample."""

from pathlib import Path

import numpy as np

from app.formats.gauge import Gauge
from app.formats.genotypes.builder import GenotypeBuilder, Loci
from app.formats.genotypes.by_sample import DosageRows
from app.formats.genotypes.encoding import is_later
from app.formats.genotypes.file_sets import Part
from app.formats.genotypes.headed_table import HeadedTable
from app.formats.genotypes.lexicon import Lexicon, dosage_steps
from app.formats.genotypes.pedigree import HEADINGS, pedigree_samples
from app.formats.genotypes.signatures import RAW_HEADER
from app.formats.reading import ReadOptions

# Where only the counted allele is named, the other is most likely its transition.
_LIKELY_OTHER = {"A": "G", "C": "T", "G": "A", "T": "C", "1": "2"}


def read(path: Path, _: ReadOptions, progress: Gauge) -> Part:
    what = "a PLINK raw file (FID, IID, PAT, MAT, SEX, PHENOTYPE)"
    table = HeadedTable(path, RAW_HEADER, len(HEADINGS), what, progress)
    # --export AD follows each marker with a column that flags its heterozygotes.
    additive = [place for place, name in enumerate(table.names) if not name.endswith("_HET")]
    additive = additive or list(range(len(table.names)))
    ids, counted, others = [], [], []
    for place in additive:
        name, allele, other = _marker(table.names[place])
        ids.append(name)
        counted.append(allele)
        others.append(other)

    rows, people, kept = DosageRows(path.name, len(ids), progress), [], np.array(additive)
    for _number, person, steps in table.rows(Lexicon(dosage_steps)):
        people.append(person)
        rows.add(steps[kept].astype(np.uint16))
    builder = GenotypeBuilder(path.name, pedigree_samples(path, people))
    pairs = zip(counted, others, strict=True)
    likely = (other or _LIKELY_OTHER.get(allele.upper(), allele) for allele, other in pairs)
    rows.pour(builder, Loci(ids), counted, others, is_later(likely, counted), progress)
    notes = ["A raw file names no chromosomes, so markers on sex chromosomes cannot be left out."]
    return Part("PLINK raw", builder, (path,), notes)


def _marker(heading: str) -> tuple[str, str, str]:
    """The id and the two alleles in "rs1_A", or in "rs1_A(/G)"."""
    start, _, other = heading.partition("(/")
    name, _, counted = start.rpartition("_")
    return name or heading, counted if name else "", other.removesuffix(")")
