"""A picture that zooms and pans, with the mouse, a trackpad or the keyboard."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from inkprop.gui.read.pyramid import Pyramid

_STEP = 1.25  # of the zoom, for a key or a notch of the wheel
_LARGEST_PIXEL = 12.0  # on the screen
_BORDER = 6
_ZOOM_KEYS = {"+": _STEP, "=": _STEP, "-": 1 / _STEP, "0": 0.0}
_PAN_KEYS = {
    Qt.Key.Key_Left.value: QPointF(1, 0),
    Qt.Key.Key_Right.value: QPointF(-1, 0),
    Qt.Key.Key_Up.value: QPointF(0, 1),
    Qt.Key.Key_Down.value: QPointF(0, -1),
}


class ZoomView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, typing goes to the sheet
        self.picture: Pyramid | None = None
        self.zoom = 1.0  # at 1, the whole picture fits
        self._centre = QPointF(0.5, 0.5)  # the point in the middle of the view, in fractions

    def frame(self) -> QRectF:
        """Where the whole picture lies. It is centred, or else it covers the view."""
        if not self.picture:
            return QRectF(self.rect())
        size = self.picture.size * self._fitting_scale() * self.zoom
        left = _start(self._centre.x(), size.width(), self.width())
        return QRectF(QPointF(left, _start(self._centre.y(), size.height(), self.height())), size)

    def zoom_by(self, factor: float, fixed: QPointF | None = None) -> None:
        """The point `fixed` of the view stays where it is. A factor of 0 fits the picture."""
        fixed, frame, before = fixed or QRectF(self.rect()).center(), self.frame(), self.zoom
        self.zoom = max(1.0, min(self.zoom * factor, _LARGEST_PIXEL / self._fitting_scale()))
        grown = self.zoom / before
        self._move_to(QRectF(fixed + (frame.topLeft() - fixed) * grown, frame.size() * grown))

    def pan(self, shift: QPointF) -> None:
        self._move_to(self.frame().translated(shift))

    def reveal(self, area: QRectF) -> None:
        if not QRectF(self.rect()).contains(area):
            self.pan(QRectF(self.rect()).center() - area.center())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(_STEP ** (event.angleDelta().y() / 120), event.position())

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in _ZOOM_KEYS:
            self.zoom_by(_ZOOM_KEYS[event.text()])
        elif event.key() in _PAN_KEYS:
            self.pan(_PAN_KEYS[event.key()] * (self.height() / 8))
        else:
            super().keyPressEvent(event)

    def _fitting_scale(self) -> float:
        if not self.picture:
            return 1.0
        size = self.picture.size
        across, down = (max(side - 2 * _BORDER, 1) for side in (self.width(), self.height()))
        return min(across / size.width(), down / size.height(), _LARGEST_PIXEL / 2)

    def _move_to(self, frame: QRectF) -> None:
        offset = QRectF(self.rect()).center() - frame.topLeft()
        self._centre = QPointF(offset.x() / frame.width(), offset.y() / frame.height())
        self.update()


def _start(centre: float, length: float, room: float) -> float:
    if length <= room:
        return (room - length) / 2
    return min(0.0, max(room - length, room / 2 - centre * length))
