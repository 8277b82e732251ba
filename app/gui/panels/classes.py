"""The list of classes in the Labeling panel."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QColorDialog, QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem

from app.gui.controller import Controller
from app.gui.plots.marks import icon_of, style_of
from app.gui.theme import Theme

KEY, NAME, KNOWN, SHOWN = range(4)
NUMBER_KEYS = 9


class ClassList(QTreeWidget):
    """A click gives the selection that class. The context menu has the rest."""

    def __init__(self, controller: Controller, theme: Theme) -> None:
        super().__init__()
        self._controller, self._theme = controller, theme
        self._listed: object = None
        self._after_click: object = None
        self.setToolTip(
            "Click a class, or press its number, to give it to the selection.\n"
            "Double-click to rename. Right-click to merge, recolour or delete."
        )
        self.setHeaderLabels(["Key", "Class", "Known", ""])
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setMinimumHeight(90)
        header = self.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(24)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for place in (KEY, KNOWN, SHOWN):
            header.resizeSection(place, header.sectionSizeHint(place))

        self.itemClicked.connect(self._click)
        self.itemDoubleClicked.connect(self._double_click)
        self.itemChanged.connect(self._take_name)
        self.customContextMenuRequested.connect(self._show_menu)
        controller.study_changed.connect(self._refresh)
        theme.changed.connect(self._refresh)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self.currentItem()
        if item and event.key() == Qt.Key.Key_F2:
            self.editItem(item, NAME)
        elif item and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._click(item, NAME)
        else:
            super().keyPressEvent(event)

    def menu_for(self, item: QTreeWidgetItem) -> QMenu:
        controller, name = self._controller, self._name(item)
        study = controller.study
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        members = study.selecting(study.labels.members(name))
        menu.addAction("&Select known members", lambda: controller.edit("Select", members))
        menu.addAction("&Rename\tF2", lambda: self.editItem(item, NAME))
        merge = menu.addMenu("&Merge into")
        for other in study.labels.names:
            if other != name:
                merge.addAction(other.replace("&", "&&"), partial(self._rename, name, other))
        merge.setEnabled(not merge.isEmpty())
        menu.addAction("&Colour…", lambda: self._pick_colour(name))
        hidden = name in study.look.hidden
        menu.addAction("S&how" if hidden else "&Hide", lambda: self._click(item, SHOWN))
        look = replace(study.look, hidden=study.look.hidden - {name})
        without = replace(study, labels=study.labels.without_class(name), look=look)
        menu.addAction("&Delete", lambda: controller.edit("Delete class", without))
        return menu

    def _name(self, item: QTreeWidgetItem) -> str:
        return self._controller.study.labels.names[self.indexOfTopLevelItem(item)]

    def _click(self, item: QTreeWidgetItem, place: int) -> None:
        study, name, self._after_click = self._controller.study, self._name(item), None
        if place == SHOWN:
            self._controller.change("Show or hide class", look=study.look.toggling(name))
        elif study.selection.any():
            self._controller.edit("Label", study.labelling_selection(name))
            self._after_click = self._controller.study.labels

    def _double_click(self, item: QTreeWidgetItem, place: int) -> None:
        if self._after_click is self._controller.study.labels:
            self._controller.history.undo()  # Its first click was not meant to label.
        if place != SHOWN:
            self.editItem(item, NAME)

    def _take_name(self, item: QTreeWidgetItem) -> None:
        if item.text(NAME) != self._name(item):
            self._listed = None
            self._rename(self._name(item), item.text(NAME))

    def _rename(self, old: str, new: str) -> None:
        self._controller.attempt("Rename class", partial(self._controller.study.renaming, old, new))

    def _pick_colour(self, name: str) -> None:
        look = self._controller.study.look
        dialog = QColorDialog(QColor(style_of(look, name).colour), self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(
            lambda colour: self._controller.change(
                "Recolour", look=look.recoloured(name, colour.name())
            )
        )
        dialog.open()

    def _show_menu(self, position: QPoint) -> None:
        if item := self.itemAt(position) or self.currentItem():
            self.menu_for(item).popup(self.viewport().mapToGlobal(position))

    def _refresh(self) -> None:
        if not self._controller.is_open:
            return
        labels, look = self._controller.study.labels, self._controller.study.look
        listed = (labels, look, self._theme.colour("faint"))
        if listed == self._listed:
            return
        self._listed = listed
        names = labels.names
        # Rows are reused, which keeps the scroll position and the current class.
        with QSignalBlocker(self):
            while self.topLevelItemCount() > len(names):
                self.takeTopLevelItem(len(names))
            for index, (name, size) in enumerate(zip(names, labels.sizes, strict=False)):
                item = self.topLevelItem(index) or self._new_row(index)
                item.setText(NAME, name)
                item.setText(KNOWN, f"{size:,}")
                eye = self._theme.icon("eye-off-outline" if name in look.hidden else "eye-outline")
                for place, icon in ((NAME, icon_of(style_of(look, name))), (SHOWN, eye)):
                    # Qt repaints a row for any icon that is set, even the one that it has.
                    if item.icon(place).cacheKey() != icon.cacheKey():
                        item.setIcon(place, icon)

    def _new_row(self, index: int) -> QTreeWidgetItem:
        item = QTreeWidgetItem([str(index + 1) if index < NUMBER_KEYS else ""])
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        item.setTextAlignment(KEY, Qt.AlignmentFlag.AlignCenter)
        item.setTextAlignment(KNOWN, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        item.setToolTip(SHOWN, "Show or hide this class in the plots. It stays in the analysis.")
        self.addTopLevelItem(item)
        return item
