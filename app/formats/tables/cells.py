"""Rows of cells, what a cell holds, and what a heading says of its column."""

import re
from enum import Enum, auto
from functools import lru_cache

from app.formats.missing import NO_VALUE

# A line's number in the file, and its cells.
Row = tuple[int, list[str]]

_NUMBER = re.compile(
    r"'?[-+−]?((\d[\d.,]*|\d{1,3}([ '\xa0\u202f]\d{3})+([.,]\d+)?|[.,]\d+)"
    r"(e[-+−]?\d+)?|inf(inity)?)",
    re.I | re.A,
)
# These count as numbers so that their column is refused, and not set aside as text.
_IN_PLACE_OF_A_NUMBER = re.compile(r"[<>≤≥]=? ?[\w.,]+|-?[\d.,]+ ?%")
CALL = re.compile(
    r"[ACGTBDIN0?.-][/|:_ ]?[ACGTBDIN0?.-]|[ACGTRYSWKMNBHD]|(\d+|\.)[/|](\d+|\.)", re.I
)


class Holds(Enum):
    NOTHING = auto()
    NUMBER = auto()
    CALL = auto()
    TEXT = auto()


@lru_cache(4096)
def holds(cell: str) -> Holds:
    cell = cell.strip()
    if cell in NO_VALUE:
        return Holds.NOTHING
    if _NUMBER.fullmatch(cell) or _IN_PLACE_OF_A_NUMBER.fullmatch(cell):
        return Holds.NUMBER
    return Holds.CALL if CALL.fullmatch(cell) else Holds.TEXT


class Heading(Enum):
    """Each value matches a heading in lower case, without its spaces and punctuation."""

    SAMPLE_ID = (
        r"(sample|patient|subject|ind|indiv|individual|animal|specimen|cellline|taxa|taxon)s?"
        r"(id|name|no|number|barcode)?|iid|barcode|geoaccession"
    )
    GENE_ID = (
        r"(ensembl)?(gene|probe|probeset|transcript|feature|protein|mirna|target|tracking)s?id"
        r"|genes?|probes?|probesets?|transcripts?|features?|idref|ensembl(id)?|locustag|orf|uid"
        r"|geneaccession(number)?"
    )
    MARKER_ID = r"(snp|marker|locus|loci|variant|rs)s?(id|name)?"
    ID = r"|ids?|names?|accession|index|rownames?|rowid|unnamed0|no|nr"
    SYMBOL = r"(gene|hgnc|hugo|mgi)?symbols?|(external)?gene(short)?names?|identifier|prgenesymbol"
    TITLE = r"(gene)?(descriptions?|title)|desc|annotation|product|prgenetitle"
    CHROMOSOME = r"chr|chrom|chromosome(name)?|seqnames?|contig|scaffold"
    PLACE = r"start|end|stop|pos|bp|cm"
    ALLELE = r"ref|alt|a[12]|allele[12ab]"
    ABOUT_FEATURE = (
        r"(entrez|ncbi|hgnc)(gene)?(ids?)?|width"
        r"|(gene|transcript|exon|exonic|effective|eff)?length(bp|kb)?"
        r"|tss|(gene|tx|chrom)(start|end|stop)(bp)?|(start|end|stop)(pos|position|bp)"
        r"|strand|position|alleles?|maf|gccontent|taxid"
        r"|(gene)?biotype|genetype|gweight|(base|row)?mean|average|aveexpr|median|sd|stdev|total|sum"
    )
    STATISTIC = r"log2?(fc|foldchange|cpm)|foldchange|lfcse|stat|(adj)?p(val|value|adj)|qvalue|fdr"
    ORIGIN = r"family(id)?|site|location|locality|region|country|cohort|plate"
    CLASS = (
        r"(class|label|population|pop|group|breed)(es|s|id|name|label)?|type|subtype|cancertype"
        r"|diagnosis|condition|phenotype|status|outcome|response|target|tissue|species"
    )
    ABOUT_SAMPLE = (
        r"fid|pat|mat|sex|gender|age|batch|eweight|stage|grade|latitude|longitude|lat|long?|year"
    )
    DETECTION = r"(abs)?call\d*|.*detection(pval|pvalue)?\d*"
    AXIS = r"(pc|ev|axis|dim|mds|umap|tsne)\d+"


IDS = (Heading.SAMPLE_ID, Heading.GENE_ID, Heading.MARKER_ID, Heading.ID, Heading.SYMBOL)
# Headings that are also the names of genes or people, and those that they come with.
PARTNERS = {
    "pat": ("mat",),
    "mat": ("pat",),
    "lat": ("lon", "long"),
    "lon": ("lat",),
    "long": ("lat",),
    "maf": ("chr", "chrom", "chromosome", "snp", "marker", "rsid"),
}

_HEADINGS = re.compile("|".join(f"(?P<{kind.name}>{kind.value})" for kind in Heading))


def heading_of(name: str) -> Heading | None:
    match = _HEADINGS.fullmatch(re.sub(r"[\W_]+", "", name.casefold()))
    return Heading[match.lastgroup] if match and match.lastgroup else None


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells with which spreadsheets pad a row."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def shape_of(name: str) -> str:
    """Equal for names of one series, such as T1 and N12."""
    return re.sub(r"\d+", "0", re.sub(r"[a-z]+", "a", re.sub(r"[A-Z]+", "A", name)))
