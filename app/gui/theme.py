"""Light and dark colours, following the system unless the user picks one."""

from itertools import product

import qtawesome
from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QMainWindow

from resources import FOLDER, PALETTE

TOOL_ICON_SIDE = 18
_ICON_SIDES = (16, TOOL_ICON_SIDE)  # Menus and lists have the smaller.
_ICON_MODES = (QIcon.Mode.Normal, QIcon.Mode.Disabled)

_ROLES = {
    "window": ["Window"],
    "base": ["Base", "ToolTipBase"],
    "stripe": ["AlternateBase"],
    "button": ["Button"],
    "text": ["WindowText", "Text", "ButtonText", "ToolTipText", "HighlightedText"],
    "faint": ["PlaceholderText"],
    "selected": ["Highlight"],
    "accent": ["Link", "Accent"],
}

_STYLE_SHEET = """
QMainWindow::separator {{ background: {line}; width: 1px; height: 1px; }}
QToolBar {{ border: none; border-bottom: 1px solid {line}; padding: 2px; spacing: 2px; }}
QStatusBar {{ border-top: 1px solid {line}; }}
QStatusBar::item {{ border: none; }}
QToolTip {{ color: {text}; background: {base}; border: 1px solid {line}; padding: 3px; }}
QLabel[kind="heading"] {{ color: {faint}; font-weight: bold; }}
QLabel[kind="faint"] {{ color: {faint}; }}
QLabel[kind="strong"] {{ font-weight: bold; }}
QLabel[kind="title"] {{ font-size: 22pt; }}
QLabel[kind="note"] {{ background: {note_fill}; border-radius: 4px; padding: 5px; }}
QLabel[kind="error"] {{ background: {error_fill}; border-radius: 4px; padding: 5px; }}
QFrame[kind="drop"] {{ border: 2px dashed {line}; border-radius: 12px; }}
QFrame[kind="guide"] {{ background: {selected}; }}
QFrame[kind="canvas"] {{ background: {base}; }}
QCheckBox::indicator:unchecked {{ border: 1px solid {faint}; background: {base}; }}
"""


class Theme(QObject):
    """`choice` is "system", "light" or "dark"."""

    changed = Signal()

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._choice = "system"
        self._colours: dict[str, str] = {}
        self._icons: dict[str, QIcon] = {}
        QApplication.setStyle("Fusion")
        window.setWindowIcon(QIcon(str(FOLDER / "icon.svg")))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, choice: str) -> None:
        self._choice = choice
        self._apply()

    def colour(self, role: str, alpha: int = 255) -> QColor:
        colour = QColor(self._colours[role])
        colour.setAlpha(alpha)
        return colour

    def icon(self, name: str) -> QIcon:
        """Of finished pictures, as qtawesome's own icon would run Python at every paint."""
        if name not in self._icons:
            colours = {"color": self.colour("text"), "color_disabled": self.colour("faint", 120)}
            drawn, icon = qtawesome.icon(f"mdi6.{name}", **colours), QIcon()
            ratios = {screen.devicePixelRatio() for screen in QGuiApplication.screens()}
            for side, ratio, mode in product(_ICON_SIDES, ratios, _ICON_MODES):
                icon.addPixmap(drawn.pixmap(QSize(side, side), ratio, mode), mode)
            self._icons[name] = icon
        return self._icons[name]

    def _apply(self) -> None:
        dark_system = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        system = "dark" if dark_system else "light"
        self._colours = PALETTE[system if self._choice == "system" else self._choice]
        self._icons.clear()
        palette = QPalette(self.colour("button"), self.colour("window"))
        for name, roles in _ROLES.items():
            for role in roles:
                palette.setColor(QPalette.ColorRole[role], self.colour(name))
        for role in _ROLES["text"]:
            faded = self.colour("faint", 150)
            palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], faded)
        QApplication.setPalette(palette)
        self._window.setStyleSheet(_STYLE_SHEET.format(**self._colours))
        self.changed.emit()
