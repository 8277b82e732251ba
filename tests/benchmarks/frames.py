"""Frames a second in the plots. Needs a display: xvfb-run python -m tests.benchmarks.frames [N]

The window is the real one, at 1366 x 768, and the results are made up. A tenth of the samples are
known and a fifth selected. A frame is one mouse event and all the painting that it causes.
"""

import sys
import time

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.gui.application import start_window
from tests.crowd import crowd

FRAMES, MOST_SECONDS = 120, 10
_Button, _NO_KEYS = Qt.MouseButton, Qt.KeyboardModifier.NoModifier


class Paints(QObject):
    def __init__(self, widget):
        super().__init__(widget)
        self.count = 0
        widget.installEventFilter(self)

    def eventFilter(self, _, event):
        self.count += event.type() == QEvent.Type.Paint
        return False

    def rate(self, step):
        """Frames a second, where `step(frame)` sends an event that must lead to a paint."""
        start = time.perf_counter()
        for frame in range(1, FRAMES + 1):
            before = self.count
            step(frame)
            while self.count == before:
                QApplication.processEvents()
                if time.perf_counter() > start + 10 * MOST_SECONDS:
                    raise TimeoutError("An event led to no paint.")
            QApplication.processEvents()
            if time.perf_counter() > start + MOST_SECONDS:
                break
        return frame / (time.perf_counter() - start)


def settle(window):
    QTest.qWait(50)
    while not window.controller.jobs.idle:
        QApplication.processEvents()
        time.sleep(0.005)
    QTest.qWait(50)


def crowded_window(n, classes=25):
    window = start_window(QApplication.instance() or QApplication([]))
    window.showNormal()
    window.resize(1366, 768)
    study, analysis = crowd(n, classes)
    chance = np.random.default_rng(0).random(n)
    labels = study.labels.with_column(study.truth, chance < 0.1)
    window.controller.adopt(study.coloured_by(None).selecting(chance > 0.8), analysis)
    window.controller.change("Label", labels=labels)
    settle(window)
    return window


def measure(n=100_000):
    """Frames a second for "pan", "zoom" and "lasso", each in the slower of the two plots."""
    window = crowded_window(n)
    rates = [_gestures(window, view.scatter) for view in window.plots.views]
    window.controller.jobs.shut_down()
    window.autosave.close()
    window.hide()
    return {name: min(rate[name] for rate in rates) for name in rates[0]}


def _gestures(window, scatter):
    port, selection = scatter.viewport(), window.controller.study.selection
    paints, centre = Paints(port), port.rect().center()

    def drag(button, radius):
        """Once round a circle, with the release, which makes a lasso's selection."""

        def step(frame):
            turn = 2 * np.pi * frame / FRAMES
            place = centre + QPoint(round(radius * np.cos(turn)), round(radius * np.sin(turn)))
            QTest.mouseMove(port, place)
            if frame == FRAMES:
                QTest.mouseRelease(port, button, _NO_KEYS, place)

        QTest.mousePress(port, button, _NO_KEYS, centre + QPoint(radius, 0))
        rate = paints.rate(step)
        if QApplication.mouseButtons() & button:
            QTest.mouseRelease(port, button, _NO_KEYS, centre)
        return rate

    def wheel(frame):
        """Five notches in, and five out."""
        turn, at = QPoint(0, 120 if (frame - 1) % 10 < 5 else -120), QPointF(centre)
        rest = (_Button.NoButton, _NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(port, QWheelEvent(at, port.mapToGlobal(at), QPoint(), turn, *rest))

    rates = {"pan": drag(_Button.RightButton, 30), "zoom": paints.rate(wheel)}
    scatter.frame()
    settle(window)
    rates["lasso"] = drag(_Button.LeftButton, port.height() // 3)
    window.controller.change("Select", selection=selection)
    settle(window)
    return rates


if __name__ == "__main__":
    for name, rate in measure(*map(int, sys.argv[1:])).items():
        print(f"{name}: {rate:.1f} frames a second")
