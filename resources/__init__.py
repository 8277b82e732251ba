"""Data that ships with the program."""

import tomllib
from pathlib import Path

PALETTE = tomllib.loads(Path(__file__).with_name("palette.toml").read_text(encoding="utf-8"))
