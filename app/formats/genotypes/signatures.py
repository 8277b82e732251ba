"""Tell a genotype format by the start of its text, for files whose name does not."""

import re
from pathlib import Path

from app.formats.genotypes.structure_signs import is_structure
from app.formats.reading import ReadOptions
from app.formats.text import open_text

MOST_TITLE_LINES = 30


def _header(*headings: str) -> re.Pattern[str]:
    return re.compile(r'[ \t"#]*' + r'[ \t,;"]+'.join(headings), re.IGNORECASE)


RAW_HEADER = _header("FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE")
TRAW_HEADER = _header("CHR", "SNP", r"X?.?C.?M", "POS", "COUNTED", "ALT")
HAPMAP_HEADER = _header(r"rs[\w#.]*", r"\w*alleles?", r"chr\w*", r"pos\w*", "strand")
VCF_HEADER = _header("CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO")
POP_LINE = re.compile(r'[ \t"]*pop(?![^ \t",;])"?([^,;]*)[ \t,;]*', re.IGNORECASE)

_RAW_MARKER = re.compile(r'[ \t,;"]+[^ \t,;"]+_([ACGTDIB0-4]|[ACGT]+)\b')
_GENEPOP_START = re.compile(r"\n[ \t]*pop\b[^,\n]*\n\s*[^,\n]*,\s*\d{2,6}\s+\d{2,6}\s", re.I)
_STEP, _MOST = 1 << 16, 1 << 23
_LINES_TO_JUDGE = 10


def format_by_content(path: Path, options: ReadOptions) -> str | None:
    """The name of the reader's module."""
    start = _start_of(path)
    lines = [line for line in start.split("\n", 2 * MOST_TITLE_LINES)[:-1] if line.strip()]
    if start.lstrip('" \n').startswith("##fileformat=VCF"):
        return "vcf"
    for line in lines[:MOST_TITLE_LINES]:
        if VCF_HEADER.match(line):
            return "vcf"
        if HAPMAP_HEADER.match(line):
            return "hapmap"
        if TRAW_HEADER.match(line):
            return "plink_traw"
        if (header := RAW_HEADER.match(line)) and _RAW_MARKER.match(line, header.end()):
            return "plink_raw"
    if _GENEPOP_START.search(start):
        return "genepop"
    # STRUCTURE has no mark of its own, so the user's word goes before a guess.
    if options.structure_rows or options.structure_columns:
        return "structure"
    if options.kind == "expression" or options.orientation or options.header:
        return None
    rows = [line for line in lines if not line.startswith("# ")]
    return "structure" if is_structure(rows) else None


def _start_of(path: Path) -> str:
    """Ten lines at least, and all of a list of names, such as Genepop's loci."""
    with open_text(path) as text:
        pieces = [text.read(_STEP)]
        lines = pieces[0].count("\n")
        while len(pieces) * _STEP < _MOST and pieces[-1]:
            if lines > _LINES_TO_JUDGE and any(mark in pieces[-1][1000:] for mark in "\t,; "):
                break
            pieces.append(text.read(_STEP))
            lines += pieces[-1].count("\n")
    return "".join(pieces) + ("" if pieces[-1] else "\n")
