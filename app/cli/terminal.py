"""Progress and notes, on standard error."""

import sys


class Terminal:
    """On a terminal, progress rewrites one line. A log gets only the notes."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._shown = ""

    def progress(self, stage: str, done: float | None) -> None:
        text = f"{stage} {done:.0%}" if self._live and done is not None else f"{stage}..."
        if text != self._shown and self._live:
            print(f"\r{text:{len(self._shown)}}", end="", file=sys.stderr, flush=True)
        self._shown = text

    def say(self, text: str) -> None:
        if self._live:
            print(f"\r{'':{len(self._shown)}}\r", end="", file=sys.stderr)
        self._shown = ""
        print(text, file=sys.stderr)
