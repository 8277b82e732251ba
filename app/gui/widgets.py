"""Small widgets that the panels share. All of them show users' text as plain text."""

import csv
import html
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QInputDialog,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from app.formats.formulas import guard

_ROWS_IN_A_TURN = 1000


class Text(QLabel):
    """A label. `kind` picks its look from the theme. It never widens its panel."""

    def __init__(self, text: str = "", kind: str = "", *, wrap: bool = True) -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)
        self.setWordWrap(wrap)
        if wrap:
            policy = self.sizePolicy()
            policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
            self.setSizePolicy(policy)


class Message(Text):
    """A note or an error, hidden while empty."""

    def __init__(self) -> None:
        super().__init__(kind="note")
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hide()

    def tell(self, text: str, error: bool = False) -> None:
        kind = "error" if error else "note"
        if kind != self.property("kind"):
            self.setProperty("kind", kind)
            self.style().polish(self)
        self.setText(text)
        self.setVisible(bool(text))


class Fold(QWidget):
    """A heading that hides rarely used controls."""

    def __init__(self, title: str, tip: str, content: QWidget) -> None:
        super().__init__()
        self.toggle = QToolButton(autoRaise=True)
        self.toggle.setText(title)
        self.toggle.setToolTip(tip)
        self.toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggle.clicked.connect(lambda: self._show(content.isHidden()))
        self._content = content
        self.setLayout(column(self.toggle, content))
        self._show(False)

    def _show(self, shown: bool) -> None:
        self.toggle.setArrowType(Qt.ArrowType.DownArrow if shown else Qt.ArrowType.RightArrow)
        self._content.setVisible(shown)


class Chooser(QComboBox):
    """A drop-down of (title, value) that reports only the user's own choices."""

    def __init__(self, tip: str, on_choice: Callable[[str | None], object]) -> None:
        super().__init__()
        self.setToolTip(tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self._options: Sequence[tuple[str, str | None]] = ()
        self.activated.connect(lambda index: on_choice(self._options[index][1]))

    def offer(self, options: Sequence[tuple[str, str | None]], chosen: str | None) -> None:
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems([title for title, _ in options])
        self.setCurrentIndex([value for _, value in options].index(chosen))

    @property
    def chosen(self) -> str | None:
        return self._options[self.currentIndex()][1] if self._options else None

    def choose(self, value: str) -> None:
        """As the user would. A value that is not on offer is passed over."""
        values = [offered for _, offered in self._options]
        if value in values and value != self.chosen:
            self.activated.emit(values.index(value))


def button(text: str, tip: str, on_click: Callable[[], object]) -> QPushButton:
    made = QPushButton(text)
    made.setToolTip(tip)
    made.clicked.connect(lambda: on_click())
    return made


def labelled(text: str, control: QWidget) -> QLabel:
    label = QLabel(text)
    label.setBuddy(control)
    label.setToolTip(control.toolTip())
    return label


def row(*parts: QWidget | QLayout | None, margin: int = 0) -> QBoxLayout:
    """None is stretchable space."""
    return _fill(QHBoxLayout(), parts, margin)


def column(*parts: QWidget | QLayout | None, margin: int = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, margin)


def _fill(layout: QBoxLayout, parts: Iterable[QWidget | QLayout | None], margin: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(5)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def ask_text(
    parent: QWidget,
    title: str,
    question: str,
    offer: str | list[str],
    then: Callable[[str], object],
) -> None:
    """Ask for a line of text, or for one of a list, without blocking."""
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    if isinstance(offer, str):
        dialog.setTextValue(offer)
    else:
        dialog.setComboBoxItems(offer)
    dialog.textValueSelected.connect(then)
    dialog.open()


def as_tooltip(*lines: str) -> str:
    """Tooltips parse HTML, so `p<0.05` would show as `p`."""
    return f"<p style='white-space:pre'>{'<br>'.join(map(html.escape, lines))}</p>"


def add_copy_action(table: QWidget, cells: Callable[[], Iterable[Iterable[str]]]) -> None:
    """Ctrl+C and the context menu copy `cells` in a form that spreadsheets paste."""

    def copy() -> None:
        write(io.StringIO(), iter(cells()))

    def write(text: io.StringIO, rows: Iterator[Iterable[str]]) -> None:
        """A long table takes several turns of the event loop."""
        some = [map(guard, row) for row in islice(rows, _ROWS_IN_A_TURN)]
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(some)
        if len(some) == _ROWS_IN_A_TURN:
            QTimer.singleShot(0, table, partial(write, text, rows))
        else:
            QGuiApplication.clipboard().setText(text.getvalue())

    action = QAction("&Copy", table)
    action.setShortcut(QKeySequence.StandardKey.Copy)
    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    action.triggered.connect(copy)
    table.addAction(action)
    table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
