"""Errors that users see as a plain message."""


class InputError(Exception):
    """The input cannot give a result. The message names the cause and the way out."""


class ClusterError(InputError):
    """The cluster cannot do the work, whatever the data."""


def describe(error: Exception) -> str:
    """An error in users' words."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or use fewer samples."
    return f"Unexpected error: {type(error).__name__}: {error}"
