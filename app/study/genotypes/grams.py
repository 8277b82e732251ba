"""The one way to a Gram matrix of genotypes: from the cache on disk, or computed and kept there.

The matrices are read-only, since the cache may still be writing one while its caller works. One
that is `passing`, as it goes with the labels, is not kept.
"""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_128, xxh3_128_digest

import algorithms
from algorithms.arrays import Floats
from algorithms.genotypes import gram
from algorithms.genotypes.dosages import Dosages, Genotypes
from algorithms.genotypes.gram import BLOCK_MARKERS
from algorithms.genotypes.quality import Kept
from algorithms.work import Progress, has_cluster, map_blocks, silent, spans
from app import __version__
from app.home import cache_home
from app.study.matrix_cache import MatrixCache, chosen_bound, entry_bytes

HASHING, READING = "Checking the cache", "Reading similarities from the cache"

# Rough seconds on two cores. They are fixed, so that a file is always kept or never.
_A_PAIR_AT_A_MARKER, _HASHING_A_BYTE, _READING_A_BYTE = 6e-13, 1e-10, 1e-9
_WITH_GAPS, _WITH_DOSAGES = 2, 8  # Times as dear.
_LEAST_SECONDS, _LEAST_GAIN = 0.25, 2.5

_BLOCK_BYTES = 2**23


def worth_keeping(genotypes: Genotypes, kept: Kept) -> bool:
    """Whether the matrix is clearly dearer to compute than to find and read."""
    size = int(kept.samples.sum())
    computing = _A_PAIR_AT_A_MARKER * size**2 / 2 * len(kept.markers)
    if isinstance(genotypes, Dosages):
        computing *= _WITH_DOSAGES
    elif kept.tally.missing.any():
        computing *= _WITH_GAPS
    reusing = _HASHING_A_BYTE * _calls(genotypes).nbytes + _READING_A_BYTE * entry_bytes(size)
    return computing >= max(_LEAST_SECONDS, _LEAST_GAIN * reusing)


def _cached(
    compute: Callable[[Genotypes, Kept, Progress, int], Floats],
    genotypes: Genotypes,
    kept: Kept,
    progress: Progress = silent,
    block_markers: int = BLOCK_MARKERS,
    *,
    passing: bool = False,
) -> Floats:
    def computed() -> Floats:
        return _read_only(compute(genotypes, kept, progress, block_markers))

    size, bound = int(kept.samples.sum()), chosen_bound()
    if passing or entry_bytes(size) > bound or not worth_keeping(genotypes, kept):
        return computed()
    folder = MatrixCache(cache_home() / "grams", bound)
    # A cluster sums dosages in another order.
    kind = compute.__name__, block_markers, has_cluster() and isinstance(genotypes, Dosages)
    key = _key(kind, genotypes, kept, progress)
    if (matrix := folder.load(key, size, progress, READING)) is not None:
        return _read_only(matrix)
    matrix = computed()
    # A mapped file that was rewritten meanwhile would leave a wrong matrix under the old key.
    if _key(kind, genotypes, kept, progress) == key:
        folder.store(key, matrix)
    return matrix


count_gram = partial(_cached, gram.count_gram)
standardised_gram = partial(_cached, gram.standardised_gram)


def _read_only(matrix: Floats) -> Floats:
    matrix.flags.writeable = False
    return matrix


def _calls(genotypes: Genotypes) -> NDArray[np.generic]:
    return genotypes.steps if isinstance(genotypes, Dosages) else genotypes.rows


def _key(kind: object, genotypes: Genotypes, kept: Kept, progress: Progress) -> str:
    calls = _calls(genotypes)
    blocks = spans(len(calls), 1 + _BLOCK_BYTES // calls[0].nbytes)
    hashes = map_blocks(lambda block: _hash_of(calls[block]), blocks, progress, HASHING)
    arrays = [kept.samples, kept.markers, kept.calls, *vars(kept.tally).values()]
    if not isinstance(genotypes, Dosages):
        arrays.append(genotypes.counts_first)
    hashes += map(_hash_of, arrays)
    return xxh3_128(repr((_program(), kind, hashes)).encode()).hexdigest()


def _hash_of(array: NDArray[np.generic]) -> bytes:
    hasher = xxh3_128(f"{array.dtype} {array.shape}".encode())
    hasher.update(np.ascontiguousarray(array).data)
    return hasher.digest()


@cache
def _program() -> object:
    """All else that could change a bit of a matrix: our code, NumPy's build and the processor."""
    sources = sorted(Path(algorithms.__file__).parent.rglob("*.py"))
    code = [xxh3_128_digest(source.read_bytes()) for source in sources]
    return __version__, code, np.__version__, np.show_config("dicts")
