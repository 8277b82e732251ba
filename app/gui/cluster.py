"""The cluster that the window uses. It is in the user's settings, and never in a study."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, QTimer

from algorithms.errors import InputError
from algorithms.work import use_cluster
from app.cluster.connecting import DaskCluster, scheduler_address
from app.gui.jobs import Job
from app.gui.notices import Offer
from app.gui.widgets import as_tooltip, ask_text, button

if TYPE_CHECKING:
    from app.gui.window import MainWindow

_KEY, _TOPIC = "scheduler", "cluster"
_POLL_MS = 5000
_QUESTION = (
    "Address of a Dask scheduler, as HOST:PORT. Leave it empty to use this computer.\n\n"
    "The data of all that you open will be sent there, and a scheduler can run\n"
    "code on this computer. Name only one that you trust."
)


class ClusterSetting(QObject):
    """`badge` is in the status bar for as long as a cluster is set."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._cluster: DaskCluster | None = None
        self._job: Job[str] | None = None
        self._problem = ""
        self.badge = button("", "", self.ask)
        self.badge.setFlat(True)
        window.status.addPermanentWidget(self.badge)
        self.badge.hide()
        self._timer = QTimer(self, interval=_POLL_MS, singleShot=True)
        self._timer.timeout.connect(self._poll)
        self.choose(str(QSettings().value(_KEY, "")))

    def ask(self) -> None:
        address = self._cluster.address if self._cluster else ""
        ask_text(self._window, "Cluster", _QUESTION, address, self.choose)

    def choose(self, text: str) -> None:
        """Empty text clears the setting, and a malformed one leaves it as it was."""
        try:
            address = scheduler_address(text) if text.strip() else ""
        except InputError as error:
            self._tell(str(error))
            return
        QSettings().setValue(_KEY, address)
        self._cluster = DaskCluster(address) if address else None
        use_cluster(self._cluster)
        self._problem = ""
        self._window.notices.clear(_TOPIC)
        self.badge.setText("Cluster: connecting…")
        self.badge.setToolTip(as_tooltip(f"Long work goes to {address}", "Click to change that"))
        self.badge.setVisible(bool(address))
        self._poll()
        self._window.controller.start_over()

    def _poll(self) -> None:
        if self._job:
            self._job.cancelled = True
        if cluster := self._cluster:
            self._job = Job(lambda p: [cluster.describe(p)], self._show, self._fail, quiet=True)
            self._window.controller.jobs.submit(_TOPIC, self._job)

    def _show(self, workers: str) -> None:
        self.badge.setText(f"Cluster: {workers}")
        if self._problem:
            self._problem = ""
            self._window.notices.clear(_TOPIC)
        self._timer.start()

    def _fail(self, problem: str) -> None:
        self.badge.setText("Cluster: not available")
        if problem != self._problem:  # Once hidden, it stays so.
            self._problem = problem
            self._tell(problem)
        self._timer.start()

    def _tell(self, problem: str) -> None:
        change = Offer("Change…", "Give another address", self.ask)
        clear = Offer("Use this computer", "Clear the cluster setting", lambda: self.choose(""))
        self._window.notices.tell(_TOPIC, problem, change, clear, error=True)
