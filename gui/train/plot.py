"""A pyqtgraph plot in Inkprop's colours."""

import html
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtWidgets import QWidget

from inkprop.gui import theme
from inkprop.gui.widgets.building import column

STYLES = {
    "bold": (2, Qt.PenStyle.SolidLine, 255),
    "faint": (1, Qt.PenStyle.SolidLine, 130),
    "dotted": (1, Qt.PenStyle.DotLine, 200),
}


_LOG_TICKS = [
    (np.log10(value), f"{value:g}")  # pyqtgraph's own labels crowd into each other
    for value in np.outer(10.0 ** np.arange(-4, 4), (1, 2, 5)).flat
]


class Plot(QWidget):
    pointed = Signal(float)  # the x under the pointer

    def __init__(self, name: str, legend_corner: tuple[int, int] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(200, 100)
        self.view = pg.PlotWidget(enableMenu=False)
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.item = self.view.getPlotItem()
        self.item.layout.setContentsMargins(2, 10, 14, 2)
        self.item.showGrid(y=True, alpha=0.12)
        self.curves: dict[Hashable, pg.PlotDataItem] = {}
        self._marks: dict[tuple[float, str], pg.InfiniteLine] = {}
        self._names: list[tuple[Hashable, str]] = []
        self._titles = ("", "")
        self._legend = legend_corner and self.item.addLegend(offset=legend_corner, verSpacing=-6)
        self._cursor = pg.InfiniteLine()
        self._cursor.hide()
        self.item.addItem(self._cursor, ignoreBounds=True)
        for side in ("left", "bottom"):
            self.item.getAxis(side).enableAutoSIPrefix(False)
        self.setLayout(column(self.view))
        self.view.scene().sigMouseMoved.connect(self._moved)
        self._recolour()

    def set_axes(self, x: str, y: str, log: bool = False) -> None:
        if (x, y) != self._titles or log != self.item.getAxis("left").logMode:
            self._titles = x, y
            self.item.setLogMode(y=log)
            self.item.getAxis("left").setTicks([_LOG_TICKS] if log else None)
            self.item.enableAutoRange()
            self._recolour()

    def draw(
        self, key: Hashable, x: Sequence[float], y: Sequence[float], colour: str, style: str
    ) -> None:
        if key not in self.curves:
            width, dashes, opacity = STYLES[style]
            ink = pg.mkColor(colour)
            ink.setAlpha(opacity)
            pen = pg.mkPen(ink, width=width, style=dashes)
            self.curves[key] = self.item.plot(
                pen=pen, antialias=True, symbolBrush=ink, symbolPen=None, symbol=None, symbolSize=6
            )
            # Separate segments are far quicker for Qt to stroke than one long path.
            self.curves[key].curve.setSegmentedLineMode("off" if style == "dotted" else "on")
        self.curves[key].setData(
            np.array(x, float), np.array(y, float), symbol="o" if len(x) == 1 else None
        )

    def keep_only(self, keys: Iterable[Hashable]) -> None:
        for key in self.curves.keys() - set(keys):
            self.item.removeItem(self.curves.pop(key))

    def name_curves(self, names: list[tuple[Hashable, str]]) -> None:
        names = [(key, name) for key, name in names if key in self.curves][-8:]
        if self._legend is not None and names != self._names:
            self._names = names
            self._legend.clear()
            for key, name in names:
                self._legend.addItem(self.curves[key], html.escape(name[:28]))

    def mark(self, marks: dict[tuple[float, str], str]) -> None:
        """Upright lines, by their x and caption, in the given colours."""
        for key in self._marks.keys() - marks.keys():
            self.item.removeItem(self._marks.pop(key))
        for x, caption in marks.keys() - self._marks.keys():
            colour = marks[x, caption]
            line = pg.InfiniteLine(x, pen=pg.mkPen(colour, style=Qt.PenStyle.DashLine))
            text = caption.replace("{", "{{").replace("}", "}}")
            line.label = pg.InfLineLabel(line, text, position=0.55, rotateAxis=(1, 0), color=colour)
            self._marks[x, caption] = line
            self.item.addItem(line, ignoreBounds=True)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._recolour()

    def leaveEvent(self, event: QEvent) -> None:
        self._cursor.hide()

    def _recolour(self) -> None:
        colours = theme.colours()
        self.view.setBackground(colours.card)
        self._cursor.setPen(colours.muted)
        for side, title in zip(("bottom", "left"), self._titles, strict=True):
            axis = self.item.getAxis(side)
            axis.setPen(colours.muted)
            axis.setTextPen(colours.muted)
            axis.setLabel(title)
        if self._legend is not None:
            self._legend.setLabelTextColor(colours.text)
            self._legend.setBrush(colours.card + "d0")
            names, self._names = self._names, []
            self.name_curves(names)

    def _moved(self, position: QPointF) -> None:
        if self.curves and self.item.vb.sceneBoundingRect().contains(position):
            x = self.item.vb.mapSceneToView(position).x()
            self._cursor.setPos(x)
            self._cursor.show()
            self.pointed.emit(x)
