"""A surface to write on, with mouse, pen or finger. Qt turns the last two into mouse events."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from inkprop.gui import theme
from inkprop.gui.widgets.images import paint_hint
from inkprop.gui.widgets.ink import Ink
from inkprop.model.arrays import Floats

_ERASER_RADIUS = 12
_EDGE = 14  # pixels that stay free beside ink that had to shrink
_ROUNDING = 10  # pixels on each side of a corner, at most


class Canvas(QWidget):
    def __init__(self, hint: str, pen_width: float = 7) -> None:
        super().__init__()
        self.setAccessibleName("Canvas")
        self.setAccessibleDescription(hint)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.hint, self._pen_width = hint, pen_width
        self.ink = Ink(self)
        self.ink.changed.connect(self.update)
        self.erasing = False  # the right button erases too
        self.zoom = 1.0  # below 1 when the widget has shrunk since the ink was drawn
        self._painted = QPixmap()  # the finished strokes, so that only the last is painted again
        self._painted_for: tuple[object, ...] = ()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.ink.lift()
        if self._erases(event):
            self.ink.erase(self._point(event), _ERASER_RADIUS / self.zoom)
        elif event.button() == Qt.MouseButton.LeftButton:
            self.ink.touch(self._point(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.ink.pen_is_down:
            self.ink.touch(self._point(event))
        elif self._erases(event):
            self.ink.erase(self._point(event), _ERASER_RADIUS / self.zoom)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.ink.pen_is_down:
            self.ink.touch(self._point(event))
        self.ink.lift()

    def resizeEvent(self, event: QResizeEvent) -> None:
        reach = np.max([(1, 1), *(stroke.max(axis=0) for stroke in self.ink.strokes)], axis=0)
        room = np.maximum(np.subtract(self.size().toTuple(), _EDGE), 1)
        self.zoom = float(min(1, *(room / reach)))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colours().accent if self.hasFocus() else theme.colours().line)
            painter.setBrush(QColor(theme.colours().card))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            self.paint_content(painter)

    def paint_content(self, painter: QPainter) -> None:
        if not self.ink.strokes:
            paint_hint(painter, self, self.hint)
            return
        ratio = self.devicePixelRatioF()
        state = (self.ink.revision, self.size(), ratio, theme.colours())
        if state != self._painted_for:
            self._painted, self._painted_for = QPixmap(self.size() * ratio), state
            self._painted.setDevicePixelRatio(ratio)
            self._painted.fill(Qt.GlobalColor.transparent)
            with QPainter(self._painted) as layer:
                for stroke in self.ink.finished:
                    self._paint_stroke(layer, stroke)
        painter.drawPixmap(0, 0, self._painted)
        if self.ink.pen_is_down:
            self._paint_stroke(painter, self.ink.strokes[-1])

    def _paint_stroke(self, painter: QPainter, stroke: Floats) -> None:
        pen = QPen(QColor(theme.colours().text), self._pen_width)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        points = stroke * self.zoom
        path = QPainterPath(first := QPointF(*points[0]))
        painter.drawPoint(first)
        # Rounding hides the corners between the mouse's positions, and keeps real corners visible.
        steps = np.diff(points, axis=0)
        steps *= np.minimum(0.5, _ROUNDING / np.maximum(np.hypot(*steps.T), 1))[:, None]
        corners = points[1:-1]
        for x0, y0, *curve in np.hstack(
            [corners - steps[:-1], corners, corners + steps[1:]]
        ).tolist():
            path.lineTo(x0, y0)
            path.quadTo(*curve)
        path.lineTo(*points[-1])
        painter.strokePath(path, pen)

    def _erases(self, event: QMouseEvent) -> bool:
        held = event.buttons()
        return bool(held & Qt.MouseButton.RightButton or (self.erasing and held))

    def _point(self, event: QMouseEvent) -> tuple[float, float]:
        x, y = np.clip(
            [event.position().x(), event.position().y()], 0, [self.width(), self.height()]
        )
        return float(x / self.zoom), float(y / self.zoom)
