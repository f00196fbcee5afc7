"""Draws a chart with pyqtgraph, in Inkprop's colours."""

import html
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtWidgets import QWidget

from inkprop.gui import theme
from inkprop.gui.widgets.building import column
from inkprop.model.training.chart import Chart, Mark, Series, Style, ticks

# The width, in fifteenths of the font's height, and the dashes.
_PENS = {
    Style.BOLD: (2.6, Qt.PenStyle.SolidLine),
    Style.POINTS: (2.6, Qt.PenStyle.SolidLine),
    Style.DASHED: (1.6, Qt.PenStyle.DashLine),
    Style.DOTTED: (1.0, Qt.PenStyle.DotLine),
}
_MOST_NAMES = 8
_LEGEND_SHARE = 0.6  # of the plot's width
_MARGIN = 0.025


class ChartView(QWidget):
    """Dragging and scrolling move and zoom it, and a double click undoes that."""

    pointed = Signal(float)  # the x under the pointer

    def __init__(self, chart: Chart, legend: bool) -> None:
        super().__init__()
        self.chart = chart
        self.view = pg.PlotWidget(enableMenu=False)
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.item = self.view.getPlotItem()
        self.item.layout.setContentsMargins(2, 10, 14, 2)
        self.item.showGrid(y=True, alpha=0.12)
        self.item.hideButtons()
        self.item.disableAutoRange()
        for side in ("left", "bottom"):
            self.item.getAxis(side).enableAutoSIPrefix(False)
            self.item.getAxis(side).setStyle(hideOverlappingLabels=False)
        self._curves: list[tuple[Series, pg.PlotDataItem]] = []
        self._marks: dict[Mark, pg.InfiniteLine] = {}
        self._legend = self.item.addLegend(verSpacing=-6) if legend else None
        self._named: list[tuple[str, str, Style]] = []
        self._moved_by_user = False
        self._cursor = pg.InfiniteLine()
        self._cursor.hide()
        self.item.addItem(self._cursor, ignoreBounds=True)
        self.setLayout(column(self.view))
        self.view.scene().sigMouseMoved.connect(self._moved)
        self.view.scene().sigMouseClicked.connect(self._clicked)
        self.item.vb.sigResized.connect(self._fit)
        self.item.vb.sigRangeChangedManually.connect(self._zoomed)
        self._restyle()

    def display(self, chart: Chart) -> None:
        old, self.chart = self.chart, chart
        if (old.x_title, old.y_title, old.log) != (chart.x_title, chart.y_title, chart.log):
            self._moved_by_user = False
            self._restyle()
        elif chart != old:
            self._draw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._restyle()

    def leaveEvent(self, event: QEvent) -> None:
        self._cursor.hide()

    def _restyle(self) -> None:
        colours, font = theme.colours(), self.font()
        self.view.setBackground(colours.card)
        self._cursor.setPen(colours.muted)
        for side, title in (("bottom", self.chart.x_title), ("left", self.chart.y_title)):
            axis = self.item.getAxis(side)
            axis.setPen(colours.muted)
            axis.setTextPen(colours.muted)
            axis.setTickFont(font)
            axis.label.setFont(font)
            axis.setLabel(title)
        self.item.getAxis("left").setWidth(4.4 * self.fontMetrics().height())
        if self._legend is not None:
            self._legend.setLabelTextColor(colours.text)
            self._legend.setLabelTextSize(f"{font.pointSizeF()}pt")
            self._legend.setBrush(colours.card + "c0")
        for item in [curve for _, curve in self._curves] + list(self._marks.values()):
            self.item.removeItem(item)
        self._curves, self._marks, self._named = [], {}, []
        self._draw()

    def _draw(self) -> None:
        chart = self.chart
        while len(self._curves) > len(chart.series):
            self.item.removeItem(self._curves.pop()[1])
        for at, series in enumerate(chart.series):
            if at == len(self._curves):
                self._curves.append((series, self._filled(self.item.plot(), series)))
            elif self._curves[at][0] != series:
                self._curves[at] = series, self._filled(self._curves[at][1], series)
        for mark in self._marks.keys() - set(chart.marks):
            self.item.removeItem(self._marks.pop(mark))
        for mark in set(chart.marks) - self._marks.keys():
            self._marks[mark] = self._upright_line(mark)
        self._name_curves()
        if self._legend is not None:
            down = 1 - chart.free_height()
            self._legend.anchor(itemPos=(1, down), parentPos=(1, down), offset=(-6, 0))
        self._fit()

    def _filled(self, curve: pg.PlotDataItem, series: Series) -> pg.PlotDataItem:
        (width, dashes), unit = _PENS[series.style], self.fontMetrics().height() / 15
        dots = series.style == Style.POINTS or len(series.x) == 1
        # Separate segments are far quicker for Qt to draw than one long path, but have no dashes.
        curve.curve.setSegmentedLineMode("on" if dashes == Qt.PenStyle.SolidLine else "off")
        curve.setData(
            np.array(series.x, float),
            np.log10(series.y) if self.chart.log else np.array(series.y, float),
            pen=pg.mkPen(series.colour, width=width * unit, style=dashes),
            antialias=True,
            symbol="o" if dots else None,
            symbolBrush=series.colour,
            symbolPen=None,
            symbolSize=9 * unit,
        )
        return curve

    def _upright_line(self, mark: Mark) -> pg.InfiniteLine:
        line = pg.InfiniteLine(mark.x, pen=pg.mkPen(mark.colour, style=Qt.PenStyle.DashLine))
        text = mark.text.replace("{", "{{").replace("}", "}}")
        place = 0.3 + 0.17 * (len(self._marks) % 4)  # so that close marks can be told apart
        line.label = pg.InfLineLabel(line, text, position=place, color=mark.colour)
        line.label.setFont(self.font())
        self.item.addItem(line, ignoreBounds=True)
        return line

    def _name_curves(self) -> None:
        named = [(series, curve) for series, curve in self._curves if series.name][-_MOST_NAMES:]
        keys = [(series.name, series.colour, series.style) for series, _ in named]
        if self._legend is None or (named and keys == self._named):
            return
        self._named = keys
        self._legend.clear()
        room = int(_LEGEND_SHARE * self.width())
        for series, curve in named:
            name = self.fontMetrics().elidedText(series.name, Qt.TextElideMode.ElideMiddle, room)
            self._legend.addItem(curve, html.escape(name))
        self._legend.setVisible(bool(named))

    def _fit(self) -> None:
        if self._moved_by_user:
            return
        x_range, y_range = self.chart.ranges()
        # pyqtgraph leaves out a label that reaches past the end of its axis.
        room = 0.7 * self.fontMetrics().height() / max(self.item.vb.height(), 100)
        self.item.setXRange(*x_range, padding=_MARGIN)
        self.item.setYRange(*(np.log10(y_range) if self.chart.log else y_range), padding=room)
        self._label_axes()

    def _label_axes(self) -> None:
        chart, (x_range, y_range) = self.chart, self.item.viewRange()
        low, high = np.power(10, np.clip(y_range, -99, 99)) if chart.log else y_range
        marks = [
            (math.log10(y) if chart.log else y, text) for y, text in ticks(low, high, chart.log)
        ]
        self.item.getAxis("left").setTicks([marks])
        along = list(enumerate(chart.x_names)) or self._fitting(
            ticks(x_range[0], x_range[1], False)
        )
        self.item.getAxis("bottom").setTicks([along if chart.series else []])

    def _fitting(self, marks: Sequence[tuple[float, str]]) -> Sequence[tuple[float, str]]:
        """In a narrow plot, every second or third label, so that they do not overlap."""
        widest = max((self.fontMetrics().horizontalAdvance(f"{t} ") for _, t in marks), default=0)
        return marks[:: 1 + int(widest * len(marks) / max(self.item.vb.width(), 1))]

    def _zoomed(self) -> None:
        self._moved_by_user = True
        self._label_axes()

    def _clicked(self, click: Any) -> None:
        if click.double():
            self._moved_by_user = False
            self._fit()

    def _moved(self, position: QPointF) -> None:
        inside = self.item.vb.sceneBoundingRect().contains(position)
        if self._curves and inside and not self.chart.x_names:
            x = self.item.vb.mapSceneToView(position).x()
            self._cursor.setPos(x)
            self._cursor.show()
            self.pointed.emit(x)
