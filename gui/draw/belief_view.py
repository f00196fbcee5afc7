"""The line network's input, and under it the probability of each symbol along the line."""

from itertools import cycle

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from inkprop.gui import theme
from inkprop.gui.widgets.building import described
from inkprop.gui.widgets.images import grey_image, paint_hint
from inkprop.model.arrays import Floats, Integers
from inkprop.model.formats import LINE_CLASSES
from inkprop.model.reading.answer import Belief
from inkprop.model.training.chart import COLOURS

_ABOUT = (
    "The line network reads the whole line at once. At each place it gives every symbol a "
    "probability. Each peak is a symbol. The dotted curve is the probability of no symbol."
)
_VISIBLE = 0.03  # a symbol that is never more probable than this has no curve
_LABELLED = 0.15  # a lower peak has no label
_LOWEST_PIXELS = 0.2
_IMAGE_SHARE = 0.42  # of the height
_STRETCH = 2  # the image may be shown up to this many times wider, to make room for labels


class BeliefView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        described(self, "The line network's probabilities", _ABOUT)
        self.setFixedHeight(9 * self.fontMetrics().height())
        self.belief: Belief | None = None

    def display(self, belief: Belief | None) -> None:
        self.belief = belief
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.belief is None:
                paint_hint(painter, self, _ABOUT)
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            metrics, (rows, columns) = self.fontMetrics(), self.belief.image.shape
            left, height = metrics.horizontalAdvance("100%") + 6, self.height() * _IMAGE_SHARE
            width = min(self.width() - left, _STRETCH * columns * height / rows)
            painter.drawImage(QRectF(left, 0, width, height), grey_image(self.belief.image))
            top = height + metrics.height() + 2
            plot = QRectF(left, top, width, self.height() - top - 2)
            painter.setPen(theme.colours().muted)
            axis = QRectF(0, top - metrics.height() / 2, left - 6, self.height())
            axis.setBottom(self.height())
            painter.drawText(axis, Qt.AlignmentFlag.AlignRight, "100%")
            painter.drawText(axis, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, "0")
            self._paint_curves(painter, plot, self.belief.probabilities)

    def _paint_curves(self, painter: QPainter, plot: QRectF, probabilities: Floats) -> None:
        *symbols, blank = probabilities.T
        painter.setPen(QPen(QColor(theme.colours().muted), 1, Qt.PenStyle.DotLine))
        painter.drawPolyline(_points(plot, blank, np.arange(len(blank))))
        for name, curve, colour in zip(LINE_CLASSES, symbols, cycle(COLOURS), strict=False):
            if curve.max() < _VISIBLE:
                continue
            fill = QColor(colour)
            fill.setAlphaF(0.55)
            painter.fillPath(_area(plot, curve), fill)
            painter.setPen(theme.colours().text)
            padded = np.concatenate([[0], curve, [0]])
            peaks = (curve > _LABELLED) & (curve > padded[:-2]) & (curve >= padded[2:])
            half = self.fontMetrics().horizontalAdvance(name) / 2
            for point in _points(plot, curve, np.flatnonzero(peaks)):
                painter.drawText(point - QPointF(half, 4), name)


def _points(plot: QRectF, curve: Floats, frames: Integers) -> list[QPointF]:
    x = plot.left() + (frames + 0.5) * plot.width() / len(curve)
    y = plot.bottom() - curve[frames] * plot.height()
    return list(map(QPointF, x.tolist(), y.tolist()))


def _area(plot: QRectF, curve: Floats) -> QPainterPath:
    """Under the curve. Where it is too low to be seen, it is left out, which saves time."""
    curve = np.where(curve * plot.height() < _LOWEST_PIXELS, 0, curve)
    near_peak = np.convolve(curve, [1, 1, 1], "same")[: len(curve)] > 0
    points = _points(plot, curve, np.flatnonzero(near_peak))
    path = QPainterPath()
    path.addPolygon([plot.bottomLeft(), *points, plot.bottomRight()])
    return path
