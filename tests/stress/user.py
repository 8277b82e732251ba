"""A user who does things at random, with the mouse and the keys, and seldom waits."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QColor, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QCheckBox,
    QColorDialog,
    QDoubleSpinBox,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSpinBox,
    QTabBar,
    QTableView,
)

from app.formats.dataset import Kind
from app.gui.import_preview import ImportPreview
from app.gui.panels.classes import NAME
from app.gui.widgets import Chooser
from tests.gui.driver import LEFT, NO_KEYS, Driver

_Key, _Keys = Qt.Key, Qt.KeyboardModifier
_CONTROL = _Keys.ControlModifier
_PATIENCE_SECONDS = 120
_NAMES = ("A", "B", "b", "Coast", "<b>&", "", "NA", "A=0.5; B=0.5", "A=1; Isle=3")
# The usual amounts of work would take minutes.
_SHORT_WORK = {"fold_sets": 2, "kept_sets": 6, "repeats": 2, "set_size": 3, "bags": 2}

WEIGHTS = {}


def action(weight):
    def register(method):
        WEIGHTS[method.__name__] = weight
        return method

    return register


def pump(milliseconds=0):
    """Let the event loop turn. Unlike QTest's waits, this lets the workers have the GIL."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class RandomUser(Driver):
    """Each action returns a few words on what it did, or None if it had nothing to act on."""

    def __init__(self, window, inputs, rng, on_export):
        super().__init__(window, None)
        self.inputs, self.rng, self._on_export = inputs, rng, on_export

    def settle(self):
        """The driver would wait for the jobs after each gesture."""

    def wait_until(self, condition, what):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        pump()
        while not condition():
            assert time.monotonic() < deadline, f"Waited in vain for {what}"
            pump(3)

    def wait_for_jobs(self):
        # A page may ask for more work in the turn after a job's end.
        for _ in range(2):
            self.wait_until(lambda: self.controller.jobs.idle, "the jobs")

    def finish(self):
        """Wait for all the work, and answer all the questions."""
        while True:
            self.wait_for_jobs()
            if not self.answer_questions() and self.controller.jobs.idle:
                return

    def come_back(self):
        """To the window, once nothing is in front of it."""

        def is_back():
            self.answer_questions()
            self.window.activateWindow()
            return self.window.isActiveWindow() or not self.window.isVisible()

        if not is_back():
            self.wait_until(is_back, "the focus")

    def press(self, key, keys=NO_KEYS):
        self.window.plots.setFocus()
        QTest.keyClick(self.window.plots, key, keys)
        return key.name

    def answer_questions(self):
        """A job can raise one at any moment, and can end while one is open."""
        asked = False
        while dialog := QApplication.activeModalWidget():
            asked = True
            if isinstance(dialog, QMessageBox):
                discard = dialog.button(QMessageBox.StandardButton.Discard)
                self.click(self.rng.choice([*dialog.buttons(), *[discard] * 8 * bool(discard)]))
            elif isinstance(dialog, QFileDialog):
                self._name_a_study(dialog)
            elif isinstance(dialog, ImportPreview):
                for chooser in dialog.choosers.values():
                    self._operate(chooser)
                self.click(
                    dialog.open_button
                ) if dialog.open_button.isEnabled() else dialog.reject()
            elif isinstance(dialog, QInputDialog):
                self._linger()
                self.type_answer(self.rng.choice(_NAMES[-3:]))
            elif isinstance(dialog, QColorDialog):
                dialog.setCurrentColor(QColor(self.rng.randrange(2**24)))
                self._linger()
                dialog.accept()
            else:
                dialog.reject()
            pump()
        return asked

    def load(self, path):
        """Open data with its labels, whatever it takes."""
        while True:
            before = self.controller.is_open and self.study.dataset
            self._drop(path, self.inputs.sheets[path][1])
            self.finish()
            if self.controller.is_open and self.study.dataset is not before:
                return

    def tour(self):
        """Show every page, and every view on it."""
        results = self.window.results
        for tab in self._tabs(results.tabs):
            self._click_tab(results.tabs, tab)
            for choice in getattr(results.pages[tab], "choices", {}).values():
                self._operate(choice)
            self.finish()

    def shorten_work(self):
        """Part of every action on expression, since each data set starts from the defaults."""
        method = self.window.method
        for box in (method.evaluation.trials, method.routes.splits, method.routes.folds):
            box.setValue(min(box.value(), 4))
        recipe = self.study.recipe
        short = {name: min(recipe.settings[name], most) for name, most in _SHORT_WORK.items()}
        if recipe.kind == Kind.EXPRESSION and recipe.with_settings(**short) != recipe:
            self.controller.change("Shorten", recipe=recipe.with_settings(**short))

    @action(5)
    def open_data(self):
        path = self.rng.choice(self.inputs.data[self.rng.choice(list(Kind))])
        if self.rng.random() < 0.2:
            self.press(_Key.Key_O, _CONTROL)
            return self._give(path)
        return self._drop(path, self.rng.choice(self.inputs.sheets[path]))

    @action(1)
    def open_bad_file(self):
        return self._drop(self.rng.choice(self.inputs.bad))

    @action(1.5)
    def open_study(self):
        saved = sorted(self.inputs.outputs.glob("*.stratiscope"))
        return self._drop(self.rng.choice([*self.inputs.studies, *saved[-3:]]))

    @action(0.4)
    def open_example(self):
        title = f"Simulated {self.rng.choice(list(Kind))}"
        self.window.menus.actions[title].trigger()
        return title

    @action(0.5)
    def reopen_as(self):
        self.window.menus.actions["Reopen as"].trigger()
        return ""

    @action(1.5)
    def add_second_data_set(self):
        self.click(self.window.dataset.cohort)
        return self._give(self.rng.choice(self.inputs.data[self.study.dataset.kind]))

    @action(3)
    def import_sheet(self):
        sheets = self.inputs.sheets
        own = next((sheets[path] for path in self.study.dataset.sources if path in sheets), None)
        sheet = self.rng.choice(own or self.rng.choice(list(sheets.values())))
        if self.rng.random() < 0.8:
            return self._drop(sheet)
        self.press(_Key.Key_I, _CONTROL)
        return self._give(sheet)

    @action(8)
    def lasso_samples(self):
        scatter = self.rng.choice(self.window.plots.views).scatter
        if not scatter.isVisible():
            return None
        size = np.array(scatter.viewport().size().toTuple())
        middle = size * [self.rng.random(), self.rng.random()]
        turn = np.linspace(0, 2 * np.pi, 7)
        loop = middle + size * self.rng.uniform(0.1, 0.6) * np.c_[np.cos(turn), np.sin(turn)]
        self.drag(scatter, loop, self.rng.choice([NO_KEYS] * 4 + [_Keys.ShiftModifier, _CONTROL]))
        return f"{len(self.selected)} selected"

    @action(14)
    def relabel(self):
        self.selected or self.lasso_samples()
        keys = [_Key.Key_N, _Key.Key_1, _Key.Key_2, _Key.Key_3, _Key.Key_0, _Key.Key_M]
        return self.press(self.rng.choice(keys))

    @action(5)
    def edit_class(self):
        """Rename, merge, recolour, hide or delete one."""
        classes = self.window.labeling.classes
        if not (count := classes.topLevelItemCount()):
            return None
        item = classes.topLevelItem(self.rng.randrange(count))
        classes.customContextMenuRequested.emit(classes.visualItemRect(item).center())
        done = self._pick_from(QApplication.activePopupWidget())
        for editor in self._usable(classes, QLineEdit):
            editor.setText(self.rng.choice(_NAMES))
            QTest.keyClick(editor, _Key.Key_Return)
            done += f" {classes.topLevelItem(0).text(NAME)}"
        return done

    @action(9)
    def switch_method(self):
        method = self.window.method
        choosers = [method.method, method.classifier, method.selector]
        return self._operate(self.rng.choice([c for c in choosers if c.isVisible()]))

    @action(5)
    def set_parameter(self):
        return self._operate_any(self.window.method, (Chooser, QCheckBox, QDoubleSpinBox))

    @action(5)
    def set_filter(self):
        panel = self.window.dataset
        if panel.fold.isVisible() and not panel.filters.isVisible():
            self.click(panel.fold.toggle)
        return self._operate_any(panel, (Chooser, QCheckBox, QDoubleSpinBox, QLineEdit))

    @action(3)
    def use_truth_or_advice(self):
        panel = self.window.labeling
        controls = [panel.truth, panel.reveal, panel.reveal, panel.reveal_all]
        controls += [panel.advice.label_next, panel.advice.doubted]
        usable = [control for control in controls if control.isVisible() and control.isEnabled()]
        return self._operate(self.rng.choice(usable)) if usable else None

    @action(4)
    def give_role(self):
        """Or refit on the selection, or go back."""
        roles = self.window.menus.roles
        if not roles.menuAction().isEnabled():
            return None
        self.selected or self.lasso_samples()
        roles.popup(self.window.pos())
        return self._pick_from(roles)

    @action(4)
    def compare(self):
        return self.press(_Key.Key_R, _CONTROL)

    @action(9)
    def switch_tab(self):
        """The pages of genes, trees and quality start their own work."""
        tabs = self.window.results.tabs
        return self._click_tab(tabs, self.rng.choice(self._tabs(tabs)))

    @action(8)
    def use_page(self):
        results = self.window.results
        kinds = (QAbstractButton, Chooser, QSpinBox, QTabBar, QTableView)
        page = results.pages[results.tabs.currentIndex()]
        return self._operate_any(self.rng.choice([page, page, results]), kinds)

    @action(2)
    def change_view(self):
        if self.rng.random() < 0.5:
            return self.press(self.rng.choice([_Key.Key_Z, _Key.Key_F, _Key.Key_Escape]))
        return self._operate_any(self.window.plots, (QSpinBox, QCheckBox))

    @action(5)
    def cancel(self):
        return self.press(_Key.Key_Period, _CONTROL)

    @action(1)
    def resume(self):
        return self.press(_Key.Key_F5)

    @action(8)
    def undo(self):
        return self.press(_Key.Key_Z, _CONTROL)

    @action(3)
    def redo(self):
        return self.press(_Key.Key_Y, _CONTROL)

    @action(1.5)
    def save(self):
        return self.press(_Key.Key_S, _CONTROL)

    @action(5)
    def export_any(self):
        menu = self.window.menus.export_menu
        menu.popup(self.window.pos())
        title = self._pick_from(menu).removesuffix("…")
        dialog = QApplication.activeModalWidget()
        if not isinstance(dialog, QFileDialog):
            return title
        suffix = "html" if title == "Report" else "csv"
        path = self.inputs.outputs / f"{self.rng.getrandbits(64):x}.{suffix}"
        self._linger()
        if "out of date" not in dialog.windowTitle():
            self._on_export(title, path)
        self.give_file(path)
        return title

    def _drop(self, *paths):
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(path) for path in paths])
        self.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, files, LEFT, NO_KEYS))
        return " + ".join(f"{path.parent.name}/{path.name}" for path in paths)

    def _linger(self):
        """Sometimes jobs end while a dialog or a menu is open."""
        if self.rng.random() < 0.3:
            self.wait_for_jobs()

    def _give(self, path):
        self._linger()
        self.give_file(path)
        return path.name

    def _name_a_study(self, dialog):
        assert dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
        self._give(self.inputs.outputs / f"{self.rng.getrandbits(64):x}.stratiscope")

    def _pick_from(self, menu):
        offered = [a for a in menu.actions() if a.text() and a.isEnabled() and a.isVisible()]
        if not offered:
            menu.close()
            return ""
        chosen = self.rng.choice(offered)
        title, inner = chosen.text(), QMenu.menuInAction(chosen)
        if inner:
            chosen = self.rng.choice(inner.actions())
        self._linger()
        if inner:
            chosen.trigger()
        else:
            menu.setActiveAction(chosen)
            QTest.keyClick(menu, _Key.Key_Return)
        while popup := QApplication.activePopupWidget():
            popup.close()
        return title

    def _tabs(self, bar):
        return [tab for tab in range(bar.count()) if bar.isTabVisible(tab)]

    def _click_tab(self, bar, tab):
        self.click(bar, bar.tabRect(tab).center())
        return bar.tabText(tab)

    def _usable(self, root, *kinds):
        found = [root, *(child for kind in kinds for child in root.findChildren(kind))]
        return [
            control
            for control in found
            if isinstance(control, kinds)
            and control.isVisible()
            and control.isEnabled()
            and not control.objectName().startswith("qt_")  # A part of another control.
        ]

    def _operate_any(self, root, kinds):
        usable = self._usable(root, *kinds)
        return self._operate(self.rng.choice(usable)) if usable else None

    def _operate(self, control):
        rng, value = self.rng, ""
        match control:
            case Chooser() if control.count():
                self.choose(control, value := control.itemText(rng.randrange(control.count())))
            case QSpinBox() | QDoubleSpinBox():
                control.stepBy(value := rng.choice([-3, -1, 1, 1, 5, 30]))
            case QLineEdit():
                control.setText(value := rng.choice(["", "", "1:1-100", "1", "nonsense:"]))
                QTest.keyClick(control, _Key.Key_Return)
            case QTabBar():
                value = self._click_tab(control, rng.choice(self._tabs(control)))
            case QTableView():
                part = rng.choice([control, control, control.horizontalHeader()]).viewport()
                self.click(part, QPoint(rng.randrange(1, 300), rng.randrange(1, 20)))
            case QAbstractButton():
                value = control.text()
                self.click(control, QPoint(8, control.height() // 2))
        return f"{control.accessibleName() or type(control).__name__} {value}"
