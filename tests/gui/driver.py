"""Works the window with real mouse and key events."""

import numpy as np
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QInputDialog, QLineEdit, QMessageBox
from scipy.spatial import ConvexHull

from app.gui.import_preview import ImportPreview

LEFT = Qt.MouseButton.LeftButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


def keep_settings_in(application, folder):
    application.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    application.setOrganizationName("Stratiscope")


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.qtbot, self.controller = window, qtbot, window.controller

    @property
    def study(self):
        return self.controller.study

    @property
    def selected(self):
        return np.flatnonzero(self.study.selection).tolist()

    def settle(self):
        self.qtbot.waitUntil(lambda: self.controller.jobs.idle, timeout=120_000)
        self.qtbot.wait(1)  # Lets the plots paint, which sets their ranges.

    def open(self, path, sheet=None):
        self.window.files.open_data(path, sheet)
        self.settle()

    def click(self, widget, position=None, keys=NO_KEYS):
        QTest.mouseClick(widget, LEFT, keys, position or widget.rect().center())
        self.settle()

    def click_tool(self, title):
        menus = self.window.menus
        self.click(menus.toolbar.widgetForAction(menus.actions[title]))

    def press(self, key, keys=NO_KEYS):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        QTest.keyClick(self.window.focusWidget() or self.window, key, keys)
        self.settle()

    def drag(self, scatter, corners, keys=NO_KEYS):
        points = [QPoint(round(x), round(y)) for x, y in corners]
        QTest.mousePress(scatter.viewport(), LEFT, keys, points[0])
        for point in points[1:]:
            QTest.mouseMove(scatter.viewport(), point)
        QTest.mouseRelease(scatter.viewport(), LEFT, keys, points[-1])
        self.settle()

    def lasso(self, samples, keys=NO_KEYS, view="fixed"):
        """Draw a loop just around `samples`."""
        scatter = getattr(self.window.plots, view).scatter
        around = (
            scatter.pixels()[samples][:, None] + [[3, 3], [3, -3], [-3, 3], [-3, -3]]
        ).reshape(-1, 2)
        self.drag(scatter, around[ConvexHull(around).vertices], keys)

    def click_sample(self, sample, keys=NO_KEYS):
        scatter = self.window.plots.fixed.scatter
        self.click(scatter.viewport(), QPoint(*scatter.pixels()[sample].round().astype(int)), keys)

    def choose(self, chooser, title):
        chooser.setCurrentIndex(chooser.findText(title))
        chooser.activated.emit(chooser.currentIndex())
        self.settle()

    def dialog(self, kind):
        return next((d for d in self.window.findChildren(kind) if d.isVisible()), None)

    def give_file(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        buttons = dialog.findChild(QDialogButtonBox)
        roles = {buttons.buttonRole(button): button for button in buttons.buttons()}
        self.click(roles[QDialogButtonBox.ButtonRole.AcceptRole])

    def answer(self, name):
        self.click(self.dialog(QMessageBox).button(QMessageBox.StandardButton[name]))

    def type_answer(self, text):
        dialog = self.dialog(QInputDialog)
        dialog.setTextValue(text)
        dialog.accept()
        self.settle()

    def answer_preview(self, **titles):
        preview = self.dialog(ImportPreview)
        for option, title in titles.items():
            self.choose(preview.choosers[option], title)
        self.click(preview.open_button)

    def export(self, title, path):
        menus = self.window.menus
        menus.export_menu.popup(self.window.pos())
        self.click(
            menus.export_menu, menus.export_menu.actionGeometry(menus.actions[title]).center()
        )
        self.give_file(path)
