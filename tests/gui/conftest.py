import gc

import pytest
from PySide6.QtCore import QEvent

from app.gui.window import MainWindow
from tests.gui.driver import Driver, keep_settings_in
from tests.support import simulate, write_bed, write_sheet

COUNTS, TRUTH = simulate((40, 40, 40), markers=2000, fst=0.02, missing=0.1)


@pytest.fixture
def bed(tmp_path):
    return write_bed(tmp_path, COUNTS)


@pytest.fixture
def truth_sheet(tmp_path):
    return write_sheet(tmp_path / "truth.csv", TRUTH)


@pytest.fixture
def user(qtbot, qapp, tmp_path):
    keep_settings_in(qapp, tmp_path)
    gc.disable()  # As in the application, a worker must never collect a Qt object.
    window = MainWindow()
    with qtbot.waitExposed(window):
        window.show()
    yield Driver(window, qtbot)
    window.controller.jobs.shut_down()
    window.hide()
    window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()


@pytest.fixture
def opened(user, bed):
    user.open(bed)
    return user
