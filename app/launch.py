"""Choose between the window and the command line, and import only what that one needs."""

import atexit
import gc
import sys
from collections.abc import Sequence

from algorithms.work import keep_blas_serial


def tune_process() -> None:
    """Call before NumPy is imported."""
    keep_blas_serial()
    # The libraries make some 400,000 lasting objects. Searching them for garbage, on import and
    # again on exit, would take a quarter of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Once glibc has freed a block this large, it keeps smaller ones for reuse. Otherwise each block
    # of a file is given back to the system, and its pages are faulted in anew.
    bytes(31 * 2**20)


def launch(arguments: Sequence[str]) -> int:
    tune_process()
    from app.cli.options import parse

    options = parse(arguments)
    if options.command == "quality":
        from app.cli.quality import run_quality

        return run_quality(options)
    if options.command:
        from app.cli.commands import run
        from app.gui.artist import make_artist

        options.artist = make_artist
        return run(options)

    from app.gui.system import WindowProblem, window_problem

    def without_window(problem: WindowProblem) -> int:
        print(f"stratiscope: {problem.message}", file=sys.stderr)
        if not options.example:
            print("The commands work without a window: see stratiscope --help.", file=sys.stderr)
            return 1
        from app.cli.commands import run

        print("Running the example on the command line instead.", file=sys.stderr)
        return run(parse(["example", options.example]))

    if problem := window_problem():
        return without_window(problem)

    from app.cli.opening import read_options
    from app.gui.application import run_window

    return run_window(
        options.files or options.example,
        read_options(options),
        options.label_column,
        without_window,
    )
