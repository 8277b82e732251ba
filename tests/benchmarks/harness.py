"""How the parts time things, start processes and write down what they find.

This imports little, since it is loaded in the processes whose launch is timed.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parents[2]
CORES = len(os.sched_getaffinity(0))

# Every program gets bytecode caching, all cores, and the BLAS kernels that suit the processor.
_UNSET = ("OPENBLAS_", "MKL_", "PYTHONDONTWRITEBYTECODE", "STRATISCOPE_CACHE_GB")


class Failure(Exception):
    """Its message says all that there is to say."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    gb: float = 0.0

    def __str__(self):
        return duration(self.seconds) + f", {self.gb:.2f} GB" * bool(self.gb)


@dataclass(frozen=True)
class Table:
    title: str
    corner: str
    caption: str


@dataclass(frozen=True)
class Run:
    """Findings go to a journal at once, so a process that dies loses none of its earlier ones."""

    scratch: str
    seed: int
    quick: bool
    part: str = ""

    @property
    def journal(self):
        return Path(self.scratch, "journal")

    def rounds(self, count):
        return 1 if self.quick else count

    def size(self, n, m):
        return (min(n, 150 + n // 500), min(m, 2000)) if self.quick else (n, m)

    def folder(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def cells(self, table, row, cells):
        texts = {column: str(cell) for column, cell in cells.items()}
        self._write(table=asdict(table), row=row, cells=texts)

    def figure(self, name, **values):
        """For the table of targets."""
        self._write(figure=name, values=values)

    @contextmanager
    def case(self, name):
        """A failure in here is reported, and the run goes on."""
        try:
            yield
        except Exception as error:
            if not isinstance(error, Failure):
                traceback.print_exc()
            self._write(failure=f"{name}: {type(error).__name__}: {error}")

    def process(self, command, home=None, **variables):
        """Its time and peak memory. Unless given a `home`, it has an empty cache and settings."""
        usual = {name: value for name, value in os.environ.items() if not name.startswith(_UNSET)}
        with tempfile.TemporaryDirectory(dir=self.scratch) as own:
            memory = Path(own, "memory")
            variables |= {"STRATISCOPE_HOME": str(home or own), "XDG_CONFIG_HOME": own}
            timed = ["time", "--format", "%M", "--output", memory, *map(str, command)]
            start = time.perf_counter()
            done = subprocess.run(
                timed, env=usual | variables, cwd=ROOT, capture_output=True, text=True
            )
            seconds = time.perf_counter() - start
            if done.returncode:
                print(done.stderr, file=sys.stderr)
                last = "".join((done.stderr or done.stdout).strip().splitlines()[-1:])
                raise Failure(f"status {done.returncode}. {last}")
            return Cost(seconds, int(memory.read_text()) * 1024 / 1e9)

    def ours(self, *arguments, **options):
        return self.process([sys.executable, ROOT / "main.py", *arguments], **options)

    def plink2(self, *arguments, out=None):
        out = out or Path(self.scratch, "plink")
        return self.process(["plink2", "--threads", CORES, "--out", out, *arguments])

    def child(self, function, *arguments, **options):
        """Call "module.function" of this package in a new process, with the run and `arguments`."""
        call = json.dumps([function, asdict(self), arguments], default=str)
        return self.process([sys.executable, "-m", f"{__package__}.child", call], **options)

    def window(self, script, *arguments, **options):
        """Launch the window, and work it with a function of scripts.py."""
        return self.child("probe.drive", time.time(), script, *arguments, **options)

    def _write(self, **entry):
        with self.journal.open("a") as file:
            print(json.dumps({"part": self.part, **entry}), file=file)


def timed(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return Cost(time.perf_counter() - start)


def in_turns(rounds, *timers):
    """Each timer's median time and highest memory. They alternate, to meet the same noise."""
    costs = zip(*([timer() for timer in timers] for _ in range(rounds)), strict=True)
    return [Cost(median(c.seconds for c in own), max(c.gb for c in own)) for own in costs]


def duration(seconds):
    if seconds < 1e-3:
        return f"{1e6 * seconds:.3g} µs"
    if seconds < 0.9995:
        return f"{1e3 * seconds:.0f} ms"
    return f"{seconds:.{2 if seconds < 10 else 1}f} s"


def ratio(peer, ours):
    return f"{peer.seconds / ours.seconds:.1f}×"


def shape(n, m, missing=0):
    return f"{n:,} × {m:,}" + f", {missing:.0%} missing" * bool(missing)


def public_data():
    if not (folder := os.environ.get("STRATISCOPE_SHARED")):
        raise Failure("STRATISCOPE_SHARED must name the folder of public data.")
    return Path(folder)
