"""Looks out for errors, and for threads, objects and memory that are never given back."""

import ctypes
import gc
import logging
import platform
import sys
import threading
import traceback
import warnings
import weakref
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import psutil
from PySide6.QtCore import QObject, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QPixmapCache
from PySide6.QtWidgets import QApplication
from scipy.stats import theilslopes
from shiboken6 import isValid

from tests.stress.user import pump

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD = -1
_OFFSCREEN = "This plugin does not support"
_MANY_CLASSES = "The number of unique classes"  # Advice from scikit-learn, on a fair input.
_QTS_OWN, _OUR_POOLS = ("Thread (pooled)", "QDBusConnection"), "block"
# Allocators and bounded caches wander by a few MB. A steady leak of 10 kB an action is over this.
_MOST_MB_PER_1000 = 10
_LEAST_FOR_A_TREND = 500
# Qt makes some late and once, such as a label's text document. Recent files add up to nine.
_MOST_NEW_OBJECTS = 60


@contextmanager
def errors_caught():
    """Lists exceptions in slots and workers, what is logged as an error, and all warnings."""
    errors, root = [], logging.getLogger()
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: errors.append(handler.format(record))

    def log(error):
        logging.error("Uncaught", exc_info=error)

    def hear_qt(kind, _, text):
        if kind != QtMsgType.QtDebugMsg and not text.startswith(_OFFSCREEN):
            errors.append(f"Qt: {text}")

    with ExitStack() as stack:
        root.addHandler(handler)
        stack.callback(root.removeHandler, handler)
        stack.callback(qInstallMessageHandler, qInstallMessageHandler(hear_qt))
        stack.enter_context(patch.object(sys, "excepthook", lambda _, error, __: log(error)))
        for module, hook in ((sys, "unraisablehook"), (threading, "excepthook")):
            stack.enter_context(patch.object(module, hook, lambda ended: log(ended.exc_value)))
        # Listed and not raised: an exception while a plot paints can make PySide crash.
        stack.enter_context(warnings.catch_warnings(action="always"))
        warnings.filterwarnings("ignore", _MANY_CLASSES)
        warnings.showwarning = lambda text, *_: errors.append(
            f"{text!r}\n{''.join(traceback.format_stack(limit=8))}"
        )
        yield errors


def threads():
    """The system's threads by id, with their names, but for those of the fixed pools."""
    pooled = [t.native_id for t in threading.enumerate() if t.name.startswith(_OUR_POOLS)]
    assert len(pooled) <= 2 * psutil.cpu_count(), f"Leaked threads: {len(pooled)} in the pools"
    named = {}
    for thread in psutil.Process().threads():
        try:
            named[thread.id] = Path(f"/proc/self/task/{thread.id}/comm").read_text().strip()
        except OSError:  # It has just ended, or the system does not name threads.
            named[thread.id] = ""
    return {id_: name for id_, name in named.items() if id_ not in pooled and name not in _QTS_OWN}


def check_threads(at_start):
    for _ in range(100):  # One that has been waited for stays listed for a moment.
        if not (more := [name for id_, name in threads().items() if id_ not in at_start]):
            return
        pump(10)
    raise AssertionError(f"Leaked threads: {more}")


class Remains:
    """Weak references to all the windows, data sets and analyses that there have been."""

    def __init__(self):
        self._alive, self.count = weakref.WeakSet(), 0

    def follow(self, *things):
        self.count += sum(thing not in self._alive for thing in things)
        self._alive.update(things)

    def check(self, *in_use):
        collect()
        kept = [type(thing).__name__ for thing in self._alive if thing not in in_use]
        assert not kept, f"Never freed: {kept}"


def collect():
    for _ in range(3):  # A Qt object's end can free Python objects, and the other way round.
        pump()
        gc.collect()


def keep_no_free_pages():
    """glibc keeps up to 64 MB for each thread. Those steps would hide a leak, or pass for one."""
    if _GLIBC:
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 2**17)


def megabytes():
    QPixmapCache.clear()  # Qt's file dialogs fill it slowly, up to its limit of 10 MB.
    if _GLIBC:
        _GLIBC.malloc_trim(0)
    return psutil.Process().memory_info().rss / 2**20


@dataclass(frozen=True)
class Census:
    """Taken with the window in one and the same state, after `actions`."""

    actions: int
    objects: Counter
    megabytes: float

    @classmethod
    def take(cls, actions):
        objects = {o for o in gc.get_objects() if issubclass(type(o), QObject) and isValid(o)}
        for widget in QApplication.topLevelWidgets():
            objects.update([widget], widget.findChildren(QObject))
        kinds = Counter(type(thing).__name__ for thing in objects)
        return cls(actions, kinds, megabytes())


def memory_trend(censuses):
    """MB for 1,000 actions over the second half, or None if the run is too short to tell."""
    late = [census for census in censuses if 2 * census.actions >= censuses[-1].actions]
    if late[-1].actions - late[0].actions < _LEAST_FOR_A_TREND:
        return None
    # The median slope, as one step up to a new peak is no steady growth.
    return 1000 * theilslopes([c.megabytes for c in late], [c.actions for c in late]).slope


def check_growth(censuses):
    more = censuses[-1].objects - censuses[0].objects
    assert more.total() <= _MOST_NEW_OBJECTS, f"Qt objects pile up: {dict(more)}"
    trend = memory_trend(censuses)
    sizes = [round(census.megabytes) for census in censuses]
    assert trend is None or trend < _MOST_MB_PER_1000, f"Memory grows: {sizes} MB"
