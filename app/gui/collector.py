"""Collects garbage on the GUI thread only: destroying a Qt object on a worker crashes."""

import gc

from PySide6.QtCore import QObject, QTimer

_COLLECT_MS = 250
_WHILE_LOADING_MS = 40  # Imports make many objects, and a collection takes the longer for them.
_FULL_COLLECTION_EVERY = 40


class Collector(QTimer):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=_WHILE_LOADING_MS)
        self._ticks: int | None = None
        gc.disable()
        gc.freeze()
        self.timeout.connect(self._collect)
        self.start()

    def settle(self, _: None) -> None:
        """Set the libraries' objects aside, which makes a full collection short enough to run."""
        gc.freeze()
        self._ticks = 0
        self.setInterval(_COLLECT_MS)

    def _collect(self) -> None:
        if self._ticks is not None:
            self._ticks += 1
        gc.collect(2 if self._ticks and self._ticks % _FULL_COLLECTION_EVERY == 0 else 1)
