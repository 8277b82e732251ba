"""The main window: the plots in the centre, and the four panels around them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from app.gui.autosave import Autosave
from app.gui.cohort import add_cohort
from app.gui.controller import Controller
from app.gui.dialogs import FileDialogs
from app.gui.document import Document
from app.gui.export_actions import ExportActions
from app.gui.files import FileActions
from app.gui.layout import remember_layout, restore_panels
from app.gui.log import ErrorReporter
from app.gui.menus import Menus
from app.gui.notices import Notices
from app.gui.panels.dataset import DatasetPanel
from app.gui.panels.labeling import LabelingPanel
from app.gui.panels.method import MethodPanel
from app.gui.panels.results import ResultsPanel
from app.gui.plots.linked import LinkedPlots
from app.gui.saving import Saving
from app.gui.status import StatusBar
from app.gui.studies import Studies
from app.gui.tasks import Tasks
from app.gui.theme import Theme
from app.gui.view_state import view_of
from app.gui.welcome import Welcome
from app.gui.widgets import column

_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
_AREAS = (_LEFT, _LEFT, _RIGHT, Qt.DockWidgetArea.BottomDockWidgetArea)
_SIZE = QSize(1366, 768)
_USUAL_SHARE, _ROOMY_SHARE = 0.29, 0.52  # Of the height, for the Results panel.


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Stratiscope")
        self.setAcceptDrops(True)
        self.resize(_SIZE)
        self._may_close = False
        self._height_before: int | None = None
        self.theme = Theme(self)
        self.controller = controller = Controller(self)
        self.tasks = Tasks(controller)
        self.notices = Notices()
        self.errors = ErrorReporter(self, self.notices)
        self.dialogs = FileDialogs(self)
        self.document = Document(controller, self.tasks, partial(view_of, self))
        self.autosave = Autosave(controller, self.tasks, self.document, self.notices)
        self.saving = Saving(self, controller, self.document, self.dialogs, self.notices)
        self.exports = ExportActions(self, controller, self.dialogs)
        self.files = FileActions(self, controller, self.dialogs, self.saving)
        self.studies = Studies(self)

        self.welcome = Welcome(controller, self.files)
        self.plots = LinkedPlots(controller, self.theme)
        self._centre = QStackedWidget()
        self._centre.addWidget(self.welcome)
        self._centre.addWidget(self.plots)
        centre, stack = QWidget(), column(self.notices, self._centre)
        stack.setSpacing(0)
        stack.setStretch(1, 1)
        centre.setLayout(stack)
        self.setCentralWidget(centre)

        self.dataset = DatasetPanel(controller, self.files.ask_query)
        self.labeling = LabelingPanel(controller, self.theme, self.files.ask_sheet)
        self.method = MethodPanel(controller, self.tasks)
        self.results = ResultsPanel(controller, self.tasks, self.theme, self.method.routes.plan)
        self.docks = [
            self.dataset.docked(),
            self.labeling.docked(),
            self.method.docked(),
            self.results.docked(scrolling=False),
        ]
        self.setCorner(Qt.Corner.BottomLeftCorner, _LEFT)
        self.setCorner(Qt.Corner.BottomRightCorner, _RIGHT)
        for dock, area in zip(self.docks, _AREAS, strict=True):
            self.addDockWidget(area, dock)
            dock.hide()

        self.status = StatusBar(controller)
        self.setStatusBar(self.status)
        self.menus = Menus(self)
        self.results.wants_room.connect(self._make_room)
        self.files.query_chosen.connect(
            partial(add_cohort, controller, self.files.reader, self.tasks)
        )
        self.files.study_chosen.connect(self.studies.open)
        controller.opened.connect(self._show_workspace)
        self.document.changed.connect(self._show_title)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.files.open_dropped([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document.is_unsaved and not self._may_close:
            event.ignore()
            self.saving.when_safe(self._close_anyway)
            return
        if self._height_before is not None:
            self._size_results(self._height_before)
            QApplication.sendPostedEvents(self, QEvent.Type.LayoutRequest)
        remember_layout(self, with_panels=self.controller.is_open)
        self.hide()  # A worker may need a moment to reach its next cancel point.
        self.controller.jobs.shut_down()
        self.autosave.close()

    def rehearse(self) -> None:
        """Paint the workspace unseen. Its first styling and layout would stall the first Open."""
        parts: list[QWidget] = [self.plots, *self.docks, *(v.scatter for v in self.plots.views)]
        for part in parts:
            part.grab()

    def reset_layout(self) -> None:
        for dock, area in zip(self.docks, _AREAS, strict=True):
            dock.setFloating(False)
            self.addDockWidget(area, dock)
            dock.show()
        self._height_before = None
        self._size_results(round(_USUAL_SHARE * self.height()))

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def _show_workspace(self) -> None:
        if self._centre.currentWidget() is self.plots:
            return
        self._centre.setCurrentWidget(self.plots)
        if not restore_panels(self):
            self.reset_layout()
        self.plots.setFocus()

    def _make_room(self, wanted: bool) -> None:
        """Long tables and plots borrow height from the projections, and give it back."""
        now, roomy = self.docks[-1].height(), round(_ROOMY_SHARE * self.height())
        self.docks[-1].show()
        if wanted and now < roomy and self._height_before is None:
            self._height_before = now
            self._size_results(roomy)
        elif not wanted and self._height_before is not None:
            self._size_results(self._height_before)
            self._height_before = None

    def _size_results(self, height: int) -> None:
        self.resizeDocks(self.docks[-1:], [height], Qt.Orientation.Vertical)

    def _show_title(self) -> None:
        unsaved = " •" if self.document.is_unsaved else ""
        self.setWindowTitle(f"{self.document.name}{unsaved} – Stratiscope")
