"""Work the window at random, and check for crashes, stale results and leaks."""

import argparse
import faulthandler
import os
import sys
import tempfile
from pathlib import Path

from algorithms.work import keep_blas_serial


def main():
    parser = argparse.ArgumentParser("python -m tests.stress", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=2000, help="how many actions")
    parser.add_argument("--verbose", action="store_true", help="print each action")
    options = parser.parse_args()
    keep_blas_serial()
    faulthandler.enable()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

    from PySide6.QtWidgets import QApplication

    from tests.gui.driver import keep_settings_in
    from tests.stress.run import Run
    from tests.stress.watch import keep_no_free_pages

    keep_no_free_pages()
    application = QApplication([])
    sys.setswitchinterval(0.0002)  # As in the application.
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STRATISCOPE_HOME"] = folder
        keep_settings_in(application, folder)
        with Run(Path(folder), options.seed, options.verbose) as run:
            run.play(options.count)
        print(run.summary())


main()
