"""A real scheduler and real workers, each a process on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from distributed import Client

MAIN = Path(__file__).parents[1] / "main.py"
DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


@contextmanager
def closed_port():
    """An address that is ours, and at which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{reserved.getsockname()[1]}"


class Loopback:
    """The processes run in `folder`, so the scheduler cannot import us, nor a worker see files."""

    def __init__(self, folder):
        self._folder, self._processes, self.workers = folder, [], {}

    def __enter__(self):
        file = self._folder / "scheduler.json"
        options = ["--port", "0", "--scheduler-file", file]
        self.scheduler = self._start(*DASK, "scheduler", *LOOPBACK, *options)
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)
        self.client.get_task_stream()  # The scheduler keeps it from now on.
        return self

    def __exit__(self, *_):
        self.client.close()
        for process in self._processes:
            process.kill()
            process.wait()

    def _start(self, *command):
        with (self._folder / f"{len(self._processes)}.log").open("w") as log:
            self._processes.append(subprocess.Popen(command, cwd=self._folder, stderr=log))
        return self._processes[-1]

    def log_of(self, process):
        return (self._folder / f"{self._processes.index(process)}.log").read_text()

    def add_worker(self, *command):
        command = command or (sys.executable, MAIN, "worker", "--threads", "1")
        process = self._start(*command, self.address)
        (address,) = wait_for(lambda: set(self.client.nthreads()) - set(self.workers))
        self.workers[address] = process
        return address

    def with_workers(self, count):
        while len(self.workers) < count:
            self.add_worker()
        return self

    def kill(self, address):
        process = self.workers.pop(address)
        process.kill()
        process.wait()
        wait_for(lambda: address not in self.client.nthreads())

    def tasks_run(self):
        """How many of our trials and blocks each living worker has finished."""
        tasks = [
            t for t in self.client.get_task_stream() if t["key"].startswith("stratiscope-task")
        ]
        return {worker: sum(t["worker"] == worker for t in tasks) for worker in self.workers}
