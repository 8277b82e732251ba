"""The preview, where a figure gets its words and its size before it is saved."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLabel,
    QLineEdit,
    QSizePolicy,
    QWidget,
)

from algorithms.work import Progress
from app.gui.accessible import name_controls
from app.gui.figures.figure import Figure
from app.gui.figures.output import as_image
from app.gui.figures.painting import may_have_pixels
from app.gui.jobs import Job, JobRunner
from app.gui.panels.parameters import SettingsForm
from app.gui.widgets import Chooser, Message, Text, button, column, labelled, row
from app.study.figures import FORMATS, LAYOUT, MM_PER_INCH, pixels_of
from app.study.parameters import Parameter, Settings

_SIZE = QSize(1060, 580)
_FORM_WIDTH_IN_LINES = 20
_WORDS = {
    "&Title": "The title above the figure. Leave it empty for none.",
    "&X axis": "The title of the horizontal axis",
    "&Y axis": "The title of the vertical axis",
    "&Note": "The line under the figure, which explains its marks. Leave it empty for none.",
}


class FigureDialog(QDialog):
    """`settings` holds the layout and the `format`. `save` gets the dialog when Save is pressed."""

    def __init__(
        self,
        parent: QWidget,
        jobs: JobRunner,
        figures: Sequence[Figure],
        settings: Settings,
        save: Callable[["FigureDialog"], object],
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Export a figure")
        self.resize(_SIZE)
        self.settings, self._figures, self._jobs = dict(settings), list(figures), jobs
        self._job: Job[tuple[QImage, str]] | None = None

        tip = "The plots in view. For another one, first open its page in the Results panel."
        self.plot = Chooser(tip, lambda _: self._show_words())
        titles = [figure.title for figure in figures]
        titles = [title + " (2)" * (title in titles[:i]) for i, title in enumerate(titles)]
        self.plot.offer([(title, str(i)) for i, title in enumerate(titles)], "0")
        self.format = Chooser("SVG and PDF are vectors, and PNG is pixels", self._choose_format)
        self.format.offer([(name.upper(), name) for name in FORMATS], settings["format"])
        words = QFormLayout()
        words.addRow(labelled("&Plot", self.plot), self.plot)
        self.words = [QLineEdit() for _ in _WORDS]
        for (title, tip), box in zip(_WORDS.items(), self.words, strict=True):
            box.setToolTip(tip)
            box.textEdited.connect(self._take_words)
            words.addRow(labelled(title, box), box)
        words.addRow(labelled("&Format", self.format), self.format)
        self.form = SettingsForm(LAYOUT, self._set)
        self._size, self.message = Text(kind="faint"), Message()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        buttons.buttons()[0].setToolTip("Go back to the window (Esc)")
        self.save = button("&Save…", "Choose a file for this figure", partial(save, self))
        buttons.addButton(self.save, QDialogButtonBox.ButtonRole.ActionRole)
        for one in (self.save, buttons.button(QDialogButtonBox.StandardButton.Close)):
            one.setAutoDefault(False)  # Enter ends the typing of a size, and no more.
        side = QWidget()
        side.setFixedWidth(_FORM_WIDTH_IN_LINES * self.fontMetrics().height())
        side.setLayout(column(words, self.form, self._size, self.message, None, buttons))
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setAccessibleName("Preview of the figure")
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = row(self.preview, side, margin=10)
        layout.setSpacing(12)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        name_controls(self)
        self._show_words()

    @property
    def figure(self) -> Figure:
        return self._figures[self.plot.currentIndex()]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def done(self, result: int) -> None:
        super().done(result)
        if self._job:
            self._job.cancelled = True  # Its result would reach a dialog that is gone.

    def _show_words(self) -> None:
        figure = self.figure
        texts = (figure.title, figure.x.title, figure.y.title, figure.note)
        for box, text in zip(self.words, texts, strict=True):
            box.setText(text)
            box.setCursorPosition(0)
        self._refresh()

    def _take_words(self) -> None:
        figure, (title, across, up, note) = self.figure, (box.text() for box in self.words)
        x, y = replace(figure.x, title=across), replace(figure.y, title=up)
        self._figures[self.plot.currentIndex()] = replace(figure, title=title, x=x, y=y, note=note)
        self._refresh()

    def _choose_format(self, name: str | None) -> None:
        self.settings["format"] = name
        self._refresh()

    def _set(self, parameter: Parameter, value: float | str) -> None:
        self.settings[parameter.name] = value
        self._refresh()

    def _refresh(self) -> None:
        figure, settings, is_png = self.figure, self.settings, self.settings["format"] == "png"
        unused = set() if is_png or may_have_pixels(figure) else {"dpi"}
        unused |= {"legend"} if not figure.entries else set()
        self.form.show_settings(settings)
        self.form.show_only(settings.keys() - unused)
        self._size.setText("{:,} × {:,} pixels".format(*pixels_of(settings)) * is_png)
        if not self.isVisible():
            return
        room = self.preview.size() * self.devicePixelRatioF()
        per_mm = min(
            room.width() / settings["figure_width"], room.height() / settings["figure_height"]
        )
        on_screen = {**settings, "dpi": per_mm * MM_PER_INCH}

        def work(progress: Progress) -> Iterator[tuple[QImage, str]]:
            yield as_image(figure, on_screen, progress)

        self._job = Job(work, self._show, partial(self.message.tell, error=True), quiet=True)
        self._jobs.submit("preview", self._job)

    def showEvent(self, event: object) -> None:
        self._refresh()

    def _show(self, drawn: tuple[QImage, str]) -> None:
        picture = QPixmap.fromImage(drawn[0])
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(picture)
        self.message.tell(drawn[1])
