"""Random calls, the matrix that they should give, and a writer for each genotype format."""

import mmap
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from algorithms.genotypes.dosages import NO_DOSAGE, ONE_ALLELE, steps_of
from algorithms.genotypes.packed import NO_CALL, pack
from app.formats.readers import read_dataset
from tests.support import write_set

BASES = np.array(list("ACGT"))


@dataclass
class Cohort:
    """`calls`, (m, n, ploidy), index each locus's `alleles`, (m, k). -1 is not called."""

    calls: np.ndarray
    alleles: np.ndarray
    ids: list

    @property
    def counts(self):
        """Of allele 1, (m, n), with NO_CALL for a missing call. For two alleles only."""
        one, other = self.calls[..., 0], self.calls[..., 1]
        return np.where((one < 0) | (other < 0), NO_CALL, one + other).astype(np.uint8)

    @property
    def ranks(self):
        """The calls as 1 to 4 for A to T, with 0 where an allele is not called."""
        table = np.pad(np.searchsorted(BASES, self.alleles) + 1, ((0, 0), (0, 1))).astype(np.uint8)
        return table[np.arange(len(table))[:, None, None], self.calls]

    def loci(self):
        return enumerate(self.alleles.tolist())


def cohort(n, m, seed=0, alleles=2, missing=0.05, ploidy=2):
    """Half of the missing calls lack one allele only."""
    rng = np.random.default_rng(seed)
    chance = rng.uniform(0.1, 0.9, (m, 1, 1)).astype(np.float32)
    calls = np.zeros((m, n, ploidy), np.int8)
    for _ in range(alleles - 1):
        calls += rng.random(calls.shape, np.float32) < chance
    calls[rng.random(calls.shape, np.float32) < missing / 4] = -1
    calls[rng.random((m, n), np.float32) < missing / 2] = -1
    letters = rng.permuted(np.tile(BASES, (m, 1)), axis=1)[:, :alleles]
    return Cohort(calls, letters, [f"s{index:03}" for index in range(n)])


def expected_matrix(data, in_listed_order=False):
    """The rules, a locus at a time. A locus with fewer than two observed alleles gives a None."""
    columns = []
    for calls, names in zip(data.calls, data.alleles, strict=True):
        called = (calls >= 0).all(axis=1)
        seen = sorted(set(calls[called].ravel()))
        by_name = sorted(seen, key=names.__getitem__)
        counted = by_name[-1:] if len(seen) < 3 else seen if in_listed_order else by_name
        for allele in counted or [0]:
            values = np.where(called, 2 * (calls == allele).mean(axis=1), np.nan)
            columns.append((values, len(seen) > 1))
    return np.array([values for values, _ in columns]).T, np.array([two for _, two in columns])


def matrix_of(dataset):
    steps = steps_of(dataset.genotypes).T
    return np.where(steps == NO_DOSAGE, np.nan, steps / ONE_ALLELE)


def read_matrix(*paths):
    return matrix_of(read_dataset(paths))


def assert_reads_back(dataset, data, in_listed_order=False):
    """Where only one allele is seen, formats differ in which they can name, so either may count."""
    (expected, varies), actual = expected_matrix(data, in_listed_order), matrix_of(dataset)
    assert actual.shape == expected.shape
    assert list(dataset.sample_ids) == data.ids
    np.testing.assert_allclose(actual[:, varies], expected[:, varies], atol=2e-5)
    np.testing.assert_array_equal(abs(actual - 1)[:, ~varies], abs(expected - 1)[:, ~varies])


def is_mapped(array):
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(getattr(array, "obj", array), mmap.mmap)


def in_a_new_process(code, *arguments):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(
        command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False
    )


def write_rows(path, header, starts, words, table, mark=" "):
    """Each row is its start, and then the words that its row of `table` indexes."""
    cells = np.array([mark + word for word in words], "S")
    with path.open("wb") as file:
        file.write(header.encode())
        for start, row in zip(starts, table, strict=True):
            file.write(start.encode() + cells[row].tobytes().replace(b"\0", b"") + b"\n")
    return path


def _pairs(data):
    ranks = data.ranks
    return 5 * ranks[..., 0] + ranks[..., 1]


def _spellings(names, between):
    return [one + between + other for one in names for other in names]


def _pedigree(data):
    return [f"fam {name} 0 0 1 -9" for name in data.ids]


def write_bed(prefix, data):
    alleles = [" ".join(names) for _, names in data.loci()]
    return write_set(prefix, pack(data.counts.T).rows, data.ids, alleles=alleles)


def write_ped(prefix, data, between=" ", uncalled="0"):
    prefix.with_suffix(".map").write_text("".join(f"1 rs{i} 0 {i + 1}\n" for i, _ in data.loci()))
    words = _spellings([uncalled, *"ACGT"], between)
    return write_rows(prefix.with_suffix(".ped"), "", _pedigree(data), words, _pairs(data).T)


def write_raw(prefix, data):
    names = " ".join(f"rs{i}_{second}(/{first})" for i, (first, second) in data.loci())
    header, words = f"FID IID PAT MAT SEX PHENOTYPE {names}\n", [*"012", "NA"]
    return write_rows(prefix.with_suffix(".raw"), header, _pedigree(data), words, data.counts.T)


def write_traw(prefix, data):
    header = "\t".join(["CHR", "SNP", "(C)M", "POS", "COUNTED", "ALT", *data.ids]) + "\n"
    starts = (f"1\trs{i}\t0\t{i + 1}\t{second}\t{first}" for i, (first, second) in data.loci())
    return write_rows(
        prefix.with_suffix(".traw"), header, starts, [*"012", "NA"], data.counts, "\t"
    )


def write_hapmap(prefix, data, iupac=False):
    lead = "rs# alleles chrom pos strand assembly# center protLSID assayLSID panelLSID QCcode"
    starts = (f"rs{i}\t{'/'.join(x)}\t1\t{i + 1}\t+" + 6 * "\tNA" for i, x in data.loci())
    words = "NNNNNNAMRWNMCSYNRSGKNWYKT" if iupac else _spellings("NACGT", "")
    header = "\t".join([*lead.split(), *data.ids]) + "\n"
    return write_rows(prefix.with_suffix(".hmp.txt"), header, starts, words, _pairs(data), "\t")


def vcf_header(ids):
    fields = {"GT": "1,Type=String", "DS": "A,Type=Float", "DP": "1,Type=Integer"}
    lines = ["##fileformat=VCFv4.3", "##contig=<ID=1>"]
    lines += [f'##FORMAT=<ID={key},Number={x},Description="">' for key, x in fields.items()]
    lines += ["\t".join(["#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT", *ids])]
    return "\n".join(lines) + "\n"


def write_vcf(prefix, data, between="/", depth=False):
    shape = (5,) * data.calls.shape[2]
    words = [between.join(".0123"[a] for a in call) + ":31" * depth for call in np.ndindex(shape)]
    table = (np.ravel_multi_index(tuple(calls.T + 1), shape) for calls in data.calls)
    starts = (
        f"1\t{i + 1}\trs{i}\t{ref}\t{','.join(alts)}\t.\t.\t.\tGT{':DP' * depth}"
        for i, (ref, *alts) in data.loci()
    )
    return write_rows(prefix.with_suffix(".vcf"), vcf_header(data.ids), starts, words, table, "\t")


def as_bcf(vcf):
    cyvcf2 = pytest.importorskip("cyvcf2")
    source = cyvcf2.VCF(vcf)
    out = cyvcf2.Writer(str(vcf.with_suffix(".bcf")), source, mode="wb")
    for variant in source:
        out.write_record(variant)
    out.close()
    source.close()
    return vcf.with_suffix(".bcf")


def write_bcf(prefix, data):
    return as_bcf(write_vcf(prefix, data))


def write_pgen(prefix, data, dosages=None):
    pgenlib = pytest.importorskip("pgenlib")
    prefix.with_suffix(".psam").write_text("#IID\n" + "\n".join(data.ids))
    rows = (f"1\t{i + 1}\trs{i}\t{ref}\t{','.join(alts)}\n" for i, (ref, *alts) in data.loci())
    prefix.with_suffix(".pvar").write_text("#CHROM\tPOS\tID\tREF\tALT\n" + "".join(rows))
    (m, k), path = data.alleles.shape, prefix.with_suffix(".pgen")
    options = {"allele_ct_limit": k, "dosage_present": dosages is not None}
    with pgenlib.PgenWriter(bytes(path), len(data.ids), m, **options) as writer:
        if dosages is not None:
            writer.append_dosages_batch(np.nan_to_num(dosages, nan=-9))
        elif k == 2:
            writer.append_biallelic_batch(data.counts.view(np.int8))
        else:
            for calls in data.calls:
                whole = np.where((calls < 0).any(axis=1, keepdims=True), -9, np.sort(calls))
                writer.append_alleles(whole.astype(np.int32).ravel(), allele_ct=k)
    return path


def write_eigenstrat(prefix, data, form="text", padded=False):
    prefix.with_suffix(".ind").write_text("".join(f"  {name} U Here\n" for name in data.ids))
    rows = (f"rs{i} 1 0.0 {i + 1} {second} {first}\n" for i, (first, second) in data.loci())
    prefix.with_suffix(".snp").write_text("".join(rows))
    path, counts = prefix.with_suffix(".geno"), data.counts
    if form == "text":
        return write_rows(path, "", [""] * len(counts), "0129", counts, "")
    header = f"{form} {len(data.ids):7} {len(counts):7}".encode()
    counts = counts.T if form == "TGENO" else counts
    used = -(-counts.shape[1] // 4)
    width = max(used, 48) if form == "GENO" or padded else used
    counts = np.pad(counts, ((0, 0), (0, 4 * width - counts.shape[1])))
    body = sum(counts[:, place::4] << 6 - 2 * place for place in range(4))
    path.write_bytes(header.ljust(width if form == "GENO" else 48, b"\0") + body.tobytes())
    return path


def write_genepop(prefix, data, digits=2, between_names="\n"):
    header = "A title\n" + between_names.join(f"rs{i}" for i, _ in data.loci()) + "\nPop\n"
    words = _spellings([f"{rank:0{digits}}" for rank in range(5)], "")
    starts = (f"{name} ," for name in data.ids)
    return write_rows(prefix.with_suffix(".gen"), header, starts, words, _pairs(data).T)


def write_structure(prefix, data, rows=2, names=True, extra=" 7", words=("-9", *"1234")):
    header = (" ".join(f"rs{i}" for i, _ in data.loci()) + "\n") * names
    order = (1, 2, 0) if rows == 2 else (1, 0, 2)
    table = data.ranks.transpose(order).reshape(rows * len(data.ids), -1)
    starts = (name + extra for name in data.ids for _ in range(rows))
    return write_rows(prefix.with_suffix(".str"), header, starts, words, table)
