"""The other end of `Run.child`."""

import json
import sys
from importlib import import_module

from tests.benchmarks.harness import Run

if __name__ == "__main__":
    name, run, arguments = json.loads(sys.argv[1])
    module, function = name.split(".")
    getattr(import_module(f"{__package__}.{module}"), function)(Run(**run), *arguments)
