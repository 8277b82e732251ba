"""The folders for the program's own files. STRATISCOPE_HOME moves them all."""

import os
from pathlib import Path

from platformdirs import PlatformDirs

_USUAL = PlatformDirs("Stratiscope", appauthor=False)


def home() -> Path:
    """For autosaves and the log."""
    return _chosen() or _USUAL.user_data_path


def cache_home() -> Path:
    """For what can be computed again."""
    return chosen / "cache" if (chosen := _chosen()) else _USUAL.user_cache_path


def _chosen() -> Path | None:
    return Path(chosen) if (chosen := os.environ.get("STRATISCOPE_HOME")) else None
