"""Time every feature beside its peers: xvfb-run python -m tests.benchmarks > figures.md

It needs Linux, plink2, GNU time and a display, and STRATISCOPE_SHARED for the papers' data. Each
part's tables go to standard error as it ends, and the whole page to standard output at the end.
"""

import argparse
import shlex
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace

from tests.benchmarks import report
from tests.benchmarks.harness import Run

PARTS = {
    "axes": "axes.measure",
    "vcf": "readers.vcf",
    "window": "window.responses",
    "frames": "window.frame_rates",
    "six-tables": "six_tables.measure",
    "table-two": "table_two.measure",
    "ga-knn": "ga_knn.measure",
    "biobank": "window.biobank",
    "first-run": "window.first_run",
    "gram": "gram.measure",
    "features": "features.measure",
    "quality": "quality.measure",
    "readers": "readers.formats",
}


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--seed", type=int, default=0, help="another gives fresh simulated inputs")
    parser.add_argument("--quick", action="store_true", help="tiny inputs, to try the parts out")
    options = parser.parse_args()
    if unknown := [name for name in options.parts if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]}. Choose from {', '.join(PARTS)}")

    with tempfile.TemporaryDirectory() as scratch:
        whole, began, start = Run(scratch, options.seed, options.quick), [], time.perf_counter()
        whole.journal.touch()
        with suppress(KeyboardInterrupt):  # What was measured until then is still printed.
            with whole.case("Warming up"):
                whole.child("features.warm_up")
            for name in dict.fromkeys(options.parts or PARTS):
                began.append(name)
                measure(replace(whole, part=name))
        entries, command = report.read(whole.journal), f"{parser.prog} {shlex.join(sys.argv[1:])}"
    print(report.page(entries, began, command.strip(), time.perf_counter() - start, options.quick))
    return any("failure" in entry for entry in entries)


def measure(run):
    start = time.perf_counter()
    with run.case(run.part):
        run.child(PARTS[run.part])
    own = [entry for entry in report.read(run.journal) if entry["part"] == run.part]
    heading = f"[{run.part}: {time.perf_counter() - start:.0f} s]"
    sections = [heading, report.targets(own, [run.part], run.quick), *report.details(own)]
    print(*sections, sep="\n\n", end="\n\n", file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main())
