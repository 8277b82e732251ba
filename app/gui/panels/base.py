"""What the four panels have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QFrame, QScrollArea, QWidget

from app.gui.controller import Controller, Place
from app.gui.widgets import Message, Text, row

_WIDTH_IN_LINES = 17  # Room for the widest row of controls, and a scroll bar.


class Panel(QWidget):
    """A panel, with a line for the messages that concern it."""

    area: QScrollArea | None = None

    def __init__(self, controller: Controller, place: Place) -> None:
        super().__init__()
        self.controller = controller
        self.place = place
        self.message = Message()
        self.headline = Text(kind="strong", wrap=False)
        self._dock: QDockWidget | None = None
        controller.said.connect(self._hear)

    def docked(self, *, scrolling: bool = True) -> QDockWidget:
        title = self.place.name.capitalize()
        dock = QDockWidget(title)
        dock.setObjectName(title)
        bar = QWidget()
        heading = row(Text(title.upper(), "heading", wrap=False), self.headline, None)
        heading.setContentsMargins(8, 6, 8, 0)
        heading.setSpacing(16)
        bar.setLayout(heading)
        dock.setTitleBarWidget(bar)
        self._dock = dock
        dock.setWidget(self)
        if scrolling:
            self.area = area = QScrollArea(widgetResizable=True)
            area.setFrameShape(QFrame.Shape.NoFrame)
            area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            area.setWidget(self)
            area.setMinimumWidth(_WIDTH_IN_LINES * self.fontMetrics().height())
            dock.setWidget(area)
        return dock

    def _hear(self, place: Place, text: str, error: bool) -> None:
        if place == self.place:
            self.message.tell(text, error)
            if error and self._dock and self.controller.is_open:
                self._dock.show()
