"""A result that threads share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Generic, TypeVar

from algorithms.work import Progress

Value = TypeVar("Value")

_WAIT_SECONDS = 0.01


class Slot(Generic[Value]):
    """Holds the value for the latest key. One thread makes it, and the others wait."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._held: tuple[object, Value] | None = None

    def get(self, make: Callable[[], Value], progress: Progress, key: object = None) -> Value:
        with turn(self._lock, progress):
            if self._held is None or self._held[0] != key:
                self._held = None  # Frees the old value before the new one is made.
                self._held = key, make()
            return self._held[1]


@contextmanager
def turn(lock: Lock, progress: Progress) -> Iterator[None]:
    """Hold `lock`. The wait for it can be cancelled."""
    while not lock.acquire(timeout=_WAIT_SECONDS):
        progress("Waiting for other work", None)
    try:
        yield
    finally:
        lock.release()
