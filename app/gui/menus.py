"""The menus, the toolbar and their keys."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox, QToolBar, QToolButton

from app import __version__
from app.formats.dataset import Kind
from app.gui.accessible import name_controls
from app.gui.cluster import ClusterSetting
from app.gui.exporting import Export, exports_for
from app.gui.panels.classes import NUMBER_KEYS
from app.gui.quality.roles import RoleMenu
from app.gui.recent import recent_files
from app.gui.shortcuts import ShortcutList
from app.gui.study_menu import add_study_entries
from app.gui.theme import TOOL_ICON_SIDE

if TYPE_CHECKING:
    from app.gui.figures.actions import FigureActions
    from app.gui.window import MainWindow

_Keys = QKeySequence.StandardKey
_ABOUT = (
    f"Stratiscope {__version__}\n\nLaplacian LDA follows U. Roshan, Semi-supervised feature "
    "extraction for population structure identification using the Laplacian linear discriminant."
    "\n\nThe expression routes follow P. Kaur, Study of pattern recognition techniques in "
    "classifying gene expression profiles."
    "\n\nNothing is sent anywhere, unless you name a cluster. Input files are never changed."
)


class Menus(QObject):
    """`actions` holds each action by its plain title."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._controller = window, window.controller
        self.actions: dict[str, QAction] = {}
        self._icons: dict[QAction, str] = {}
        self._exports: dict[QAction, Export] = {}
        self._need_data: list[QAction] = []
        self.roles = roles = RoleMenu(self._controller, window)
        self._icons[roles.menuAction()] = "account-switch-outline"
        self._icons |= {roles.refit: "select-search", roles.back: "arrow-expand-all"}
        self.cluster = ClusterSetting(window)
        bar = window.menuBar()
        self._file_menu(bar.addMenu("&File"))
        self._edit_menu(bar.addMenu("&Edit"))
        self._view_menu(bar.addMenu("&View"))
        self._help_menu(bar.addMenu("&Help"))
        self.toolbar = self._toolbar()
        window.addToolBar(self.toolbar)

        self._controller.opened.connect(self._enable)
        window.theme.changed.connect(self._set_icons)
        self._enable()
        self._set_icons()
        name_controls(window)

    @cached_property
    def _figures(self) -> FigureActions:
        from app.gui.figures.actions import FigureActions  # Not needed for the first window.

        return FigureActions(self._window)

    def _add(
        self,
        menu: QMenu,
        title: str,
        tip: str,
        run: Callable[[], object],
        key: str | _Keys = "",
        icon: str = "",
        *,
        always: bool = False,
    ) -> QAction:
        action = menu.addAction(title)
        action.setShortcut(QKeySequence(key))
        shown = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{tip} ({shown})" if shown else tip)
        action.triggered.connect(lambda: run())
        menu.setToolTipsVisible(True)
        self.actions[title.replace("&", "").removesuffix("…")] = action
        if icon:
            self._icons[action] = icon
        if not always:
            self._need_data.append(action)
        return action

    def _file_menu(self, menu: QMenu) -> None:
        files, add = self._window.files, partial(self._add, menu)
        add(
            "&Open…",
            "Open genotypes, expression or a study",
            files.ask_data,
            _Keys.Open,
            "folder-open-outline",
            always=True,
        )
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        examples = menu.addMenu("Open e&xample")
        for kind in Kind:
            run = partial(files.open_data, kind)
            self._add(examples, f"Simulated {kind}", f"Open simulated {kind}", run, always=True)
        tip = "Read the table again, with other choices of orientation, kind or worksheet"
        add("Reopen &as…", tip, files.ask_reading, always=True)
        add(
            "&Import sheet…",
            "Read labels from a sample sheet",
            files.ask_sheet,
            "Ctrl+I",
            "table-arrow-left",
        )
        menu.addSeparator()
        add_study_entries(self._window, menu, add)
        self.export_menu = menu.addMenu("&Export")
        self._icons[self.export_menu.menuAction()] = "tray-arrow-down"
        self._need_data.append(self.export_menu.menuAction())
        for export in exports_for(self._controller, self._window.tasks):
            ask = partial(self._window.exports.ask, export)
            action = self._add(self.export_menu, f"{export.title}…", export.tip, ask, export.key)
            self._exports[action] = export
        self.export_menu.addSeparator()
        tip = "Preview any plot in view, and save it as SVG, PDF or PNG"
        self._add(self.export_menu, "Figure…", tip, lambda: self._figures.ask_figure(), "Ctrl+G")
        tip = "One HTML file with the data, the figures, the tables and the methods"
        self._add(self.export_menu, "Report…", tip, lambda: self._figures.ask_report())
        self.export_menu.aboutToShow.connect(self._enable_exports)
        menu.addSeparator()
        add("&Quit", "Close Stratiscope", self._window.close, "Ctrl+Q", always=True)

    def _edit_menu(self, menu: QMenu) -> None:
        history, labeling = self._controller.history, self._window.labeling
        add = partial(self._add, menu)
        undo = add(
            "&Undo", "Take back the last step", history.undo, _Keys.Undo, "undo", always=True
        )
        redo = add("&Redo", "Do it again", history.redo, "Ctrl+Shift+Z", "redo", always=True)
        redo.setShortcuts([redo.shortcut(), QKeySequence("Ctrl+Y")])
        for action, possible in ((undo, history.canUndoChanged), (redo, history.canRedoChanged)):
            action.setEnabled(False)
            possible.connect(action.setEnabled)
        menu.addSeparator()
        add("&Find by id", "Select samples by id or pattern", labeling.search.setFocus, _Keys.Find)
        add("C&lear selection", "Select nothing", self._clear_selection, "Esc")
        menu.addSeparator()
        add("&New class", "Make a class of the selection", labeling.add_class, "N")
        add(
            "M&ixed ancestry…", "Give the selection weights over classes", labeling.ask_mixture, "M"
        )
        numbered = menu.addMenu("Label selection &as")
        for number in (*range(1, NUMBER_KEYS + 1), 0):
            title, run = (
                f"Class {number}" if number else "Unknown",
                partial(labeling.label_by_number, number),
            )
            self._add(numbered, title, "Label the selection", run, str(number))
        menu.addMenu(self.roles)
        menu.addSeparator()
        add("&Compare methods", "Run the trials", self._window.method.compare, "Ctrl+R")
        add("Cancel &work", "Stop the running work", self._controller.cancel, "Ctrl+.", always=True)
        add("Resu&me", "Go on after a cancel", self._controller.refit, "F5")
        add("Clus&ter…", "Send long work to a Dask cluster", self.cluster.ask, always=True)

    def _view_menu(self, menu: QMenu) -> None:
        plots, add = self._window.plots, partial(self._add, menu)
        self._one_of(
            add("&Lasso", "Drag to select", partial(plots.set_lassoing, True), "L", "lasso"),
            add(
                "&Pan",
                "Drag to move the view",
                partial(plots.set_lassoing, False),
                "P",
                "hand-back-right-outline",
            ),
        )
        menu.addSeparator()
        add("&Fit", "Show all samples", plots.frame, "F", "fit-to-screen-outline")
        add(
            "&Zoom",
            "Zoom to the selection, or else to the known samples",
            self._zoom,
            "Z",
            "magnify-plus-outline",
        )
        menu.addSeparator()
        themes, choose = menu.addMenu("&Theme"), self._window.theme.choose
        self._one_of(
            *(
                self._add(
                    themes,
                    f"&{name}",
                    f"{name} colours",
                    partial(choose, name.lower()),
                    always=True,
                )
                for name in ("System", "Light", "Dark")
            )
        )
        for dock in self._window.docks:
            menu.addAction(dock.toggleViewAction())
            self._need_data.append(dock.toggleViewAction())
        add("&Reset layout", "Put the panels back in their places", self._window.reset_layout)

    def _help_menu(self, menu: QMenu) -> None:
        add = partial(self._add, menu)
        add("&Guide", "Show or hide the next step", self._window.plots.guide.toggle, "F1")
        add("&Keys", "List the keys and gestures", self._list_keys, "Ctrl+K", always=True)
        add("&About", "Version and sources of the methods", self._about, always=True)

    def _list_keys(self) -> None:
        ShortcutList(self._window, self.actions.values()).show()

    def _one_of(self, *actions: QAction) -> None:
        group = QActionGroup(self)
        for action in actions:
            group.addAction(action).setCheckable(True)
        actions[0].setChecked(True)

    def _toolbar(self) -> QToolBar:
        toolbar = QToolBar("Tools", movable=False)
        toolbar.setObjectName("Tools")
        toolbar.toggleViewAction().setVisible(False)
        toolbar.setIconSize(QSize(TOOL_ICON_SIDE, TOOL_ICON_SIDE))
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for group in (
            ("Open", "Import sheet", "Save"),
            ("Lasso", "Pan", "Zoom", "Fit"),
            ("Undo", "Redo"),
        ):
            toolbar.addActions([self.actions[title] for title in group])
            toolbar.addSeparator()
        export = self.export_menu.menuAction()
        export.setToolTip("Write any of the results as CSV, a figure or a report")
        toolbar.addAction(export)
        toolbar.addSeparator()
        toolbar.addActions([self.roles.menuAction(), self.roles.refit, self.roles.back])
        for action in (export, self.roles.menuAction()):
            if isinstance(button := toolbar.widgetForAction(action), QToolButton):
                button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return toolbar

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(
                str(path).replace("&", "&&"), partial(self._window.files.open_data, path)
            )

    def _clear_selection(self) -> None:
        study = self._controller.study
        if study.selection.any():
            self._controller.edit(
                "Clear selection", study.selecting(np.zeros_like(study.selection))
            )

    def _zoom(self) -> None:
        study = self._controller.study
        self._window.plots.frame(study.selection if study.selection.any() else study.labels.known)

    def _about(self) -> None:
        box = QMessageBox(QMessageBox.Icon.NoIcon, "About Stratiscope", _ABOUT, parent=self._window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def _enable(self) -> None:
        for action in self._need_data:
            action.setEnabled(self._controller.is_open)

    def _enable_exports(self) -> None:
        for action, export in self._exports.items():
            action.setVisible(export.kind in (None, self._controller.study.dataset.kind))
            action.setEnabled(export.writer() is not None)

    def _set_icons(self) -> None:
        for action, name in self._icons.items():
            action.setIcon(self._window.theme.icon(name))
