"""Refuse work before it fills the memory."""

import psutil

from algorithms.errors import InputError


def free_memory() -> int:
    """In bytes. Pages of mapped files count as free, since the system can drop them."""
    return int(psutil.virtual_memory().available)


def check_memory(
    what: str, needed: float, advice: str = "Close other programs, or use fewer samples."
) -> None:
    """`what` is the subject of the message, such as a file's name. `needed` is in bytes."""
    if needed > (free := free_memory()):
        raise InputError(
            f"{what} needs about {gigabytes(needed)} more memory, and {gigabytes(free)} is free. "
            f"{advice}"
        )


def gigabytes(size: float) -> str:
    return f"{size / 1e9:,.{1 if size >= 1e9 else 2}f} GB"
