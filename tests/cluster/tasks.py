"""Tasks that a worker can import, as it runs from the checkout."""

import os
import time

from algorithms.errors import InputError


class Counter:
    """Says in which process it is, and how often this copy of it has been called."""

    calls = 0

    def __call__(self, item, progress):
        self.calls += 1
        time.sleep(0.01)
        return os.getpid(), self.calls


def refuse(item, progress):
    raise InputError(f"Item {item} is of no use.")


def never_end(item, progress):
    while True:
        progress("", None)
        time.sleep(0.01)
