"""Unexpected errors go to a log, and to a bar that offers to copy their details."""

import faulthandler
import logging
import platform
import sys
import threading
from collections import deque
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from app import __version__
from app.gui.notices import Notices, Offer
from app.home import home

_FORMAT = "%(asctime)s %(levelname)s %(message)s"
_MOST_BYTES = 2**20
_MOST_COPIED = 10
_LIBRARIES = ("numpy", "scipy", "numba", "scikit-learn", "PySide6-Essentials", "pyqtgraph")


def log_path() -> Path:
    return home() / "stratiscope.log"


def start_log() -> None:
    """For the whole process. A folder that cannot be written must not keep the window shut."""
    handlers: list[logging.Handler] = [logging.StreamHandler()] if sys.stderr else []
    with suppress(OSError):
        home().mkdir(parents=True, exist_ok=True)
        handlers.append(RotatingFileHandler(log_path(), "a", _MOST_BYTES, 1, "utf-8", delay=True))
        # A crash in compiled code raises nothing, and leaves only this. It stays open until exit.
        faulthandler.enable((home() / "crashes.log").open("a"))
    for handler in handlers:
        handler.setFormatter(logging.Formatter(_FORMAT))
        logging.getLogger().addHandler(handler)
    sys.excepthook = lambda _, error, __: logging.error("Unexpected error", exc_info=error)
    threading.excepthook = lambda ended: logging.error("A thread failed", exc_info=ended.exc_value)


class _Relay(logging.Handler):
    def __init__(self, reporter: "ErrorReporter") -> None:
        super().__init__(logging.ERROR)
        self.setFormatter(logging.Formatter(_FORMAT))
        self._reporter = reporter

    def emit(self, record: logging.LogRecord) -> None:
        self._reporter.logged.emit(self.format(record))


class ErrorReporter(QObject):
    logged = Signal(str)

    def __init__(self, parent: QObject, notices: Notices) -> None:
        super().__init__(parent)
        self._notices = notices
        self._errors: deque[str] = deque(maxlen=_MOST_COPIED)
        self.logged.connect(self._show, Qt.ConnectionType.QueuedConnection)
        relay, root = _Relay(self), logging.getLogger()
        root.addHandler(relay)
        self.destroyed.connect(lambda: root.removeHandler(relay))

    def copy_details(self) -> None:
        about = [
            f"Stratiscope {__version__}, Python {platform.python_version()}, {platform.platform()}",
            ", ".join(map(_versioned, _LIBRARIES)),
            f"Log: {log_path()}",
        ]
        QGuiApplication.clipboard().setText("\n".join([*about, "", *self._errors]))

    def _show(self, error: str) -> None:
        self._errors.append(error)
        copy = Offer(
            "Copy details", "Copy the error and the versions, for a report", self.copy_details
        )
        text = "Stratiscope met an unexpected error. Save your study, and please report it."
        self._notices.tell("error", text, copy, error=True)


def _versioned(library: str) -> str:
    from importlib.metadata import PackageNotFoundError, version  # It would slow the launch.

    try:
        return f"{library} {version(library)}"
    except PackageNotFoundError:
        return library
