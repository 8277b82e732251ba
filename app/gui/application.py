"""Start Qt and run the window."""

import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from app.formats.dataset import Kind
from app.formats.reading import ReadOptions
from app.gui.collector import Collector
from app.gui.jobs import Job
from app.gui.layout import restore_geometry
from app.gui.log import start_log
from app.gui.system import WindowProblem
from app.gui.window import MainWindow
from app.study.live import warm_up

_TITLE_BAR = 40


def run_window(
    source: list[Path] | Kind | None,
    options: ReadOptions,
    column: str | None,
    without_window: Callable[[WindowProblem], int],
) -> int:
    application = _start_qt(without_window)
    start_log()
    window = start_window(application)
    window.studies.offer_recovery()
    if source:
        open_named(window, source, options, column)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    status = application.exec()
    window.controller.jobs.shut_down()
    return status


def open_named(
    window: MainWindow, source: list[Path] | Kind, options: ReadOptions, column: str | None
) -> None:
    """Several files are sorted into data and a sheet, as when they are dropped."""
    if isinstance(source, list) and len(source) > 1 and not options.labels:
        window.files.open_dropped(source, column=column, options=options)
    else:
        window.files.open_data(source, options.labels, column, options)


def start_window(application: QApplication) -> MainWindow:
    """Show the window, with the process set up so that workers cannot stall or crash it."""
    application.setOrganizationName("Stratiscope")
    application.setApplicationName("Stratiscope")
    # Painting takes and drops the GIL many times, and waits out this interval each time.
    sys.setswitchinterval(0.0002)
    window = MainWindow()
    window.rehearse()
    room = window.screen().availableSize()
    roomy = room.width() > window.width() and room.height() > window.height() + _TITLE_BAR
    (window.show if restore_geometry(window) or roomy else window.showMaximized)()
    collector = Collector(window)
    window.controller.jobs.submit("warm-up", Job(warm_up, collector.settle, quiet=True))
    return window


def _start_qt(without_window: Callable[[WindowProblem], int]) -> QApplication:
    complaints: list[str] = []

    def on_message(kind: QtMsgType, _: QMessageLogContext, text: str) -> None:
        complaints.append(text)
        if kind == QtMsgType.QtFatalMsg:
            # Qt aborts as soon as this returns.
            os._exit(
                without_window(WindowProblem(f"The window cannot open: {complaints[0].strip()}"))
            )

    qInstallMessageHandler(on_message)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    return application
