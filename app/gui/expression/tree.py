"""The Tree page: C4.5's tree, as text."""

from collections.abc import Iterator

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from app.gui.controller import Controller
from app.gui.panels.page import Page
from app.gui.tasks import Tasks
from app.gui.theme import Theme
from app.gui.widgets import column
from app.study.expression import live
from app.study.expression.methods import C45


class TreePage(Page):
    def __init__(self, controller: Controller, tasks: Tasks, theme: Theme) -> None:
        super().__init__(controller, tasks, theme)
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setToolTip("Follow the tests that a sample passes, down to its call")
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setLayout(column(self.text))
        self.follow(tasks.tree)

    def refresh(self) -> Iterator[str]:
        study, task = self.controller.study, self.tasks.tree
        task.ensure((study.labels, study.recipe), live.tree)
        text = "\n".join(task.result or ())
        if text != self.text.toPlainText():
            self.text.setPlainText(text)
        if task.result is None:
            yield task.why_missing("Growing…")
            return
        yield f"{study.recipe.with_classifier(C45).title}, grown on all the known samples."
        yield "Thresholds are on the transformed scale. The counts are no estimate of the error."
