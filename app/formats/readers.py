"""Choose the reader for a data file."""

from pathlib import Path

from algorithms.errors import InputError
from algorithms.work import Progress, silent
from app.formats import plink_bed
from app.formats.dataset import Dataset

DATA_SUFFIXES = plink_bed.SUFFIXES


def is_data_file(path: Path) -> bool:
    return path.suffix.lower() in DATA_SUFFIXES or Path(f"{path}.bed").is_file()


def read_dataset(path: Path, progress: Progress = silent) -> Dataset:
    if not path.exists() and not Path(f"{path}.bed").is_file():
        raise InputError(f"{path} does not exist.")
    if not is_data_file(path):
        raise InputError(
            f"{path.name or path} is not a PLINK bed, bim or fam file. "
            "Convert genotypes with plink2 --make-bed."
        )
    return plink_bed.read_plink_bed(path, progress)
