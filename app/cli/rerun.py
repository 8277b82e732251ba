"""The `run` command."""

from argparse import Namespace
from pathlib import Path

from algorithms.errors import ClusterError, InputError
from app.cli.destinations import check_destinations
from app.cli.terminal import Terminal
from app.formats.replacing import CannotWrite
from app.study.file.loading import load_study
from app.study.file.places import Whereabouts
from app.study.file.rerun import Rerun
from app.study.file.versions import versions, versions_text
from app.study.outputs import OUTPUTS, Output
from app.study.study import Study


def rerun(options: Namespace, terminal: Terminal) -> None:
    loaded = load_study(options.study, Whereabouts(tuple(options.data_dir)), terminal.progress)
    if loaded.change and not options.allow_changed_data:
        raise InputError(f"{loaded.change} To run on it as it is, give --allow-changed-data.")
    study = loaded.snapshot.study
    for data in study.dataset.provenance:
        for path in data.opened:
            terminal.say(f"Read {path}.")
    if loaded.change:
        terminal.say(loaded.change)
    if earlier := len(loaded.snapshot.results.earlier):
        terminal.say(
            f"Earlier runs are not written ({earlier}). Choose one in the window, and save."
        )
    again = Rerun(loaded, terminal.progress, terminal.say)
    writers = again.writers()
    given = {output.name: output for output in writers}
    names = options.files or [name for name, output in given.items() if not output.large]
    if unknown := [name for name in names if name not in given]:
        raise InputError(f"The study gives no {unknown[0]}. It gives {', '.join(given)}.")
    places = {output: options.out_dir / f"{output.name}.csv" for output in OUTPUTS}
    paths = {given[name]: places[given[name]] for name in names}
    options.out_dir.mkdir(parents=True, exist_ok=True)
    for output, path in paths.items():
        _check_ours(output, path, study)
    check_destinations(list(paths.values()), study.inputs)

    # Every result needs this, so its refusal is that of the whole run.
    terminal.say(loaded.analysis.filtering(study.recipe, terminal.progress).summary)
    written = set()
    for output, path in paths.items():
        try:
            writers[output](path)
        except InputError as refusal:
            if options.files or isinstance(refusal, CannotWrite | ClusterError):
                raise
            terminal.say(f"No {path.name}: {refusal}")
        else:
            written.add(output)
            terminal.say(f"Wrote {path}.")
    others = {output: path for output, path in places.items() if output not in written}
    if left := [path.name for output, path in others.items() if output.wrote(path, study)]:
        terminal.say(f"Warning: left in {options.out_dir} by another run: {', '.join(left)}.")
    if again.differing:
        raise InputError(
            f"The {' and the '.join(again.differing)} did not come out as saved. The files hold "
            f"the new figures. The study was saved with {versions_text(loaded.written_by)}; "
            f"this is {versions_text(versions())}."
        )


def _check_ours(output: Output, path: Path, study: Study) -> None:
    if not path.is_file():
        return
    if any(source.exists() and path.samefile(source) for source in study.inputs):
        raise CannotWrite(f"{path} is an input, and is never changed. Use another --out-dir.")
    if not output.wrote(path, study):
        raise CannotWrite(f"{path} is not from an earlier run, so it stays. Use another --out-dir.")
