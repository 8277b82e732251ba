"""A task, with all that its items share, as it travels to the workers and runs there."""

import io
import pickle
from collections.abc import Callable
from threading import Lock, RLock
from typing import Any

import cloudpickle
import numpy as np
from distributed import Reschedule, get_worker
from distributed.core import Status

from algorithms.arrays import Bytes
from algorithms.work import Progress

_PROTOCOL = 5  # The first that leaves arrays outside the pickle.
_LOCKS: dict[type, Callable[[], object]] = {type(Lock()): Lock, type(RLock()): RLock}


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        if type(value) in _LOCKS:  # They guard caches, and each worker fills its own.
            return _LOCKS[type(value)], ()
        if type(value) is np.ndarray and not value.flags.forc:
            # NumPy's own way would hold the GIL while it copies, and stall the window.
            return value.copy("K").__reduce_ex__(_PROTOCOL)
        return super().reducer_override(value)


def pack(value: object) -> tuple[bytes, list[Bytes]]:
    """A pickle, and the memory of its arrays, which is not copied."""
    stream = io.BytesIO()
    buffers: list[pickle.PickleBuffer] = []
    try:
        _Pickler(stream, _PROTOCOL, buffers.append).dump(value)
    except RuntimeError as error:
        if "changed size" not in str(error):
            raise
        return pack(value)  # A refit in the window has just added to a cache that we share.
    return stream.getvalue(), [np.frombuffer(buffer.raw(), np.uint8) for buffer in buffers]


class Parcel:
    """Each worker opens it once.

    Dask cannot see its size. If it could, it would keep all tasks on the first worker that has it.
    """

    def __init__(self, pickled: bytes, buffers: list[Bytes]) -> None:
        self._pickled, self._buffers = pickled, buffers
        self._task: Callable[[Any, Progress], object] | None = None
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Parcel, (self._pickled, self._buffers)

    def run(self, pickled_item: bytes) -> object:
        with self._lock:
            if self._task is None:
                # What comes off the network may be unaligned or read-only.
                self._buffers = [buffer.copy() for buffer in self._buffers]
                self._task = pickle.loads(self._pickled, buffers=self._buffers)
        return self._task(pickle.loads(pickled_item), _until_cancelled())


def _until_cancelled() -> Progress:
    """Dask cannot stop a running task, so the task looks whether it is still wanted."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def progress(stage: str, done: float | None) -> None:
        if task.state == "cancelled" or worker.status in (Status.closing, Status.closed):
            raise Reschedule

    return progress
