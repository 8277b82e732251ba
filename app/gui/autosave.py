"""Unsaved work is copied to the program's own folder, where it outlives a crash."""

import re
import secrets
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Self

from PySide6.QtCore import QLockFile, QObject, QTimer

from algorithms.work import Progress
from app.formats.replacing import STUDY_SUFFIX, remove_dead_drafts
from app.gui.controller import Controller
from app.gui.document import Document
from app.gui.jobs import Job
from app.gui.notices import Notices
from app.gui.tasks import Tasks
from app.home import home
from app.study.file.saving import save_study

_SOON_MS = 1000
_LATER_MS = 15_000  # For results that still grow, and after a failure.
_LONGEST_NAME = 40
_TOPIC = "autosave"


def _folder() -> Path:
    return home() / "autosave"


class Copy:
    """One autosaved study. Its lock tells other windows that its own is still running."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = QLockFile(f"{path}.lock")

    @classmethod
    def new(cls, name: str) -> Self:
        plain = re.sub(r"[^\w -]", "_", name)[:_LONGEST_NAME]
        copy = cls(_folder() / f"{plain}.{secrets.token_hex(6)}{STUDY_SUFFIX}")
        with suppress(OSError):  # The write will fail too, and say why.
            _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        copy.hold()
        return copy

    @property
    def title(self) -> str:
        return f"{self.path.name.split('.')[0]}, {datetime.fromtimestamp(self.time):%d %b %H:%M}"

    @property
    def time(self) -> float:
        with suppress(OSError):
            return self.path.stat().st_mtime
        return 0

    def is_older_than(self, path: Path) -> bool:
        with suppress(OSError):
            return self.time < path.stat().st_mtime
        return False

    def hold(self) -> bool:
        return self._lock.tryLock(0)

    def is_free(self) -> bool:
        """A lock that cannot be written, on a full disk, must not hide the copy."""
        if self.hold():
            self._lock.unlock()
            return True
        return self._lock.error() != QLockFile.LockError.LockFailedError

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
            remove_dead_drafts(self.path)
        self._lock.unlock()


def orphans() -> list[Copy]:
    """The copies that no running window owns, newest first."""
    with suppress(OSError):
        copies = map(Copy, _folder().glob(f"*{STUDY_SUFFIX}"))
        return sorted(filter(Copy.is_free, copies), key=lambda copy: -copy.time)
    return []


class Autosave(QObject):
    """It never touches the user's own study file."""

    def __init__(
        self, controller: Controller, tasks: Tasks, document: Document, notices: Notices
    ) -> None:
        super().__init__(controller)
        self._controller, self._tasks = controller, tasks
        self._document, self._notices = document, notices
        self._copy: Copy | None = None
        self._spent: list[Copy] = []  # These go once the present work is safe.
        self._written: object = None
        self._seen: object = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.write)
        controller.replaced.connect(self._retire)
        document.changed.connect(self._schedule)
        document.saved.connect(self._follow_save)

    def inherit(self, copy: Copy) -> None:
        """Take over the copy from which the study was recovered."""
        copy.hold()
        self._spent.append(copy)

    def write(self) -> None:
        document = self._document
        if not document.is_unsaved:
            self._retire()
        elif document.content == self._written:
            return
        elif self._copy is None:
            self._copy = Copy.new(document.name)
        copy, snapshot = self._copy, document.snapshot(for_recovery=True)
        self._written, spent = document.content, list(self._spent)

        def work(_: Progress) -> Iterator[None]:
            if copy:
                save_study(snapshot, copy.path)
            yield None

        # Removal takes its turn in the lane too, or a write that is under way would undo it.
        if copy or spent:
            job = Job(work, lambda _: self._succeed(spent), self._fail, quiet=True)
            self._controller.jobs.submit(_TOPIC, job)

    def close(self) -> None:
        """The user has saved or given up the work, and no job is running."""
        self._timer.stop()
        self._retire()
        self._succeed(list(self._spent))

    def _follow_save(self) -> None:
        """At once, or a crash would leave a copy that is older than the study."""
        self._written = None
        self.write()

    def _schedule(self) -> None:
        if not self._controller.is_open:
            return
        study, running = self._controller.study, any(task.running for task in self._tasks.kept)
        wait = _LATER_MS if running and study is self._seen else _SOON_MS
        self._seen = study
        # A timer that is running is never put back, so steady work is saved as well.
        if not self._timer.isActive() or self._timer.remainingTime() > wait:
            self._timer.start(wait)

    def _retire(self) -> None:
        self._spent += [self._copy] if self._copy else []
        self._copy = self._written = None

    def _succeed(self, spent: list[Copy]) -> None:
        for copy in spent:
            copy.remove()
        self._spent = [copy for copy in self._spent if copy not in spent]
        self._notices.clear(_TOPIC)

    def _fail(self, problem: str) -> None:
        self._notices.tell(_TOPIC, f"Autosave failed, so save your study. {problem}", error=True)
        if self._copy and not self._copy.path.exists():
            self._copy.remove()  # Its folder or its lock may be what is missing.
            self._copy = None
        self._written = None
        if not self._timer.isActive():
            self._timer.start(_LATER_MS)
