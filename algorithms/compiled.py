"""The decorator for numba kernels."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """Compile to serial code that frees the GIL; `work.map_blocks` supplies the threads.

    Sums may be reordered so that they vectorise. numba's cache notices edits to a kernel's own
    file only, so a kernel calls nothing from another file.
    """
    options = {"nogil": True, "fastmath": {"reassoc", "contract"}}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the install nor the home can be written, so each run compiles.
        return cast(Function, numba.njit(**options)(function))
