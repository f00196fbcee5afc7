"""The line network's input, and under it the probability of each symbol along the line."""

from itertools import cycle

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from inkprop.gui import theme
from inkprop.gui.widgets.building import described
from inkprop.gui.widgets.images import grey_image, paint_hint
from inkprop.model.arrays import Floats
from inkprop.model.formats import LINE_CLASSES
from inkprop.model.reading.answer import Belief
from inkprop.model.training.chart import COLOURS

_ABOUT = (
    "The line network reads the whole line at once. At each place it gives every symbol a "
    "probability. Each peak is a symbol. The dotted curve is the probability of no symbol."
)
_VISIBLE = 0.03  # a symbol that is never more probable than this has no curve
_LABELLED = 0.15  # a lower peak has no label
_IMAGE_SHARE = 0.42  # of the height
_STRETCH = 2  # the image may be shown so many times wider than it is, to make room for labels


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
        dotted = QPen(QColor(theme.colours().muted), 1, Qt.PenStyle.DotLine)
        painter.strokePath(_path(_points(plot, blank)), dotted)
        for name, curve, colour in zip(LINE_CLASSES, symbols, cycle(COLOURS), strict=False):
            if curve.max() < _VISIBLE:
                continue
            points = _points(plot, curve)
            area = _path([plot.bottomLeft(), *points, plot.bottomRight()])
            fill = QColor(colour)
            fill.setAlphaF(0.55)
            painter.fillPath(area, fill)
            painter.setPen(theme.colours().text)
            padded = np.pad(curve, 1)
            peaks = (curve > _LABELLED) & (curve > padded[:-2]) & (curve >= padded[2:])
            for at in np.flatnonzero(peaks):
                half = self.fontMetrics().horizontalAdvance(name) / 2
                painter.drawText(points[at] - QPointF(half, 4), name)


def _points(plot: QRectF, curve: Floats) -> list[QPointF]:
    step = plot.width() / len(curve)
    return [
        QPointF(plot.left() + (frame + 0.5) * step, plot.bottom() - value * plot.height())
        for frame, value in enumerate(curve.tolist())
    ]


def _path(points: list[QPointF]) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(points)
    return path
