"""A plot in the theme's colours."""

import pyqtgraph as pg

from app.gui.theme import Theme

SIDES = ("left", "bottom")


class Plot(pg.PlotWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__(enableMenu=False)
        self.theme = theme
        self.hideButtons()
        self.getPlotItem().setContentsMargins(8, 4, 10, 2)
        for side in SIDES:
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setStyle(maxTickLevel=1, maxTextLevel=0, tickLength=4)
        theme.changed.connect(self._colour_frame)
        self._colour_frame()

    def _colour_frame(self) -> None:
        self.setBackground(self.theme.colour("base"))
        for side in SIDES:
            self.getAxis(side).setPen(self.theme.colour("line"))
            self.getAxis(side).setTextPen(self.theme.colour("faint"))
