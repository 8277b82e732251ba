"""`--save-study`."""

from argparse import Namespace
from hashlib import sha256
from pathlib import Path

from algorithms.errors import InputError
from app.cli.terminal import Terminal
from app.formats.replacing import CannotWrite, check_destination
from app.study.expression.results import GeneList
from app.study.file.losses import losses
from app.study.file.parsing import parse
from app.study.file.saving import save_study
from app.study.file.snapshot import Kept, Results, Slow, Snapshot
from app.study.file.standing import is_finished
from app.study.study import Study

_WAY_OUT = "Give --save-study another name, or add --overwrite."


class Keeper:
    """A name that cannot be written, or not without loss, is refused before the work starts."""

    def __init__(self, options: Namespace, study: Study, terminal: Terminal) -> None:
        self._path: Path | None = options.save_study
        self._study, self._terminal = study, terminal
        self._overwrite, self._command = options.overwrite, _digest(options)
        self.result: Slow | None = None
        if self._path:
            check_destination(self._path, study.inputs, for_study=True)
            self._check_losses(self._path)

    def save(self, result: Slow | None = None) -> None:
        self.result = result
        if not self._path:
            return
        # Again, as a window may have saved it since the work began.
        has_results = self._check_losses(self._path)
        if has_results and result and not is_finished(result):
            self._terminal.say(f"{self._path} stays as it was, since this run did not finish.")
            return
        is_quick = isinstance(result, GeneList) and not result.search
        results = Results.of([Kept(result, self._study)] if result and not is_quick else [])
        save_study(Snapshot(self._study, results, command=self._command), self._path)
        self._terminal.say(f"Saved {self._path}.")

    def _check_losses(self, path: Path) -> bool:
        """Return whether it holds results, which only a finished run gives again."""
        if self._overwrite or not path.is_file() or not path.stat().st_size:
            return False
        try:
            old = parse(path)
        except InputError as error:
            raise CannotWrite(f"{path} exists, and cannot be read. {_WAY_OUT}") from error
        if lost := list(losses(old, Snapshot(self._study, command=self._command))):
            raise CannotWrite(f"{path} exists, and would lose its {', '.join(lost)}. {_WAY_OUT}")
        return any(old["results"].values())


def _digest(options: Namespace) -> str:
    """Without the names of files: what they held is in the study, and is compared there."""
    asked = {
        name: value
        for name, value in sorted(vars(options).items())
        if name not in ("artist", "overwrite", "data", "query", "scheduler")
        and not (value is None or isinstance(value, Path))
    }
    return sha256(ascii(asked).encode()).hexdigest()[:16]
