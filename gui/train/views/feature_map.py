"""Samples on a 2-D map of the last hidden layer. Pointing at one shows it."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from inkprop.gui import theme
from inkprop.gui.widgets.images import grey_image, paint_hint
from inkprop.model.arrays import Floats
from inkprop.model.training.chart import colour
from inkprop.model.training.watching.recording import Recording
from inkprop.model.training.watching.snapshot import Snapshot

_LONGEST_NAME = 2  # letters; the classes with longer names are drawn as dots
_MOST_IN_KEY = 12


class FeatureMap(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Map of the last hidden layer")
        self.setMouseTracking(True)
        self._recording: Recording | None = None
        self._places: Floats | None = None
        self.pointed_at: int | None = None

    def display(self, recording: Recording, snapshot: Snapshot) -> None:
        if recording is not self._recording:
            self.pointed_at = None
        self._recording, self._places = recording, snapshot.places
        self.update()

    def positions(self) -> Floats:
        """Where each sample is drawn, (N, 2)."""
        if self._places is None:
            return np.empty((0, 2))
        margin = self.fontMetrics().height()
        room = np.array([self.width(), self.height()]) - 2 * margin
        shares = (self._places - self._places.min(axis=0)) / (np.ptp(self._places, axis=0) + 1e-9)
        return np.asarray(margin + shares * room)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        distances = np.hypot(*(self.positions() - event.position().toTuple()).T)
        near = len(distances) and distances.min() < 2 * self.fontMetrics().height()
        self._point_at(int(distances.argmin()) if near else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colours().card)
            if self._places is None or not self._recording:
                paint_hint(painter, self, "This network has no map.")
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = self.font()
            font.setBold(True)
            painter.setFont(font)
            self._paint_samples(painter, self._recording)
            if self.pointed_at is not None:
                self._paint_sample(painter, self._recording, self.pointed_at)

    def _point_at(self, index: int | None) -> None:
        if index != self.pointed_at:
            self.pointed_at = index
            self.update()

    def _paint_samples(self, painter: QPainter, recording: Recording) -> None:
        classes, size = recording.classes, self.fontMetrics().height()
        as_text = max(map(len, classes)) <= _LONGEST_NAME
        for (x, y), label in zip(self.positions(), recording.samples.labels, strict=True):
            painter.setPen(QColor(colour(label)))
            place = QRectF(x - size, y - size, 2 * size, 2 * size)
            painter.drawText(
                place, Qt.AlignmentFlag.AlignCenter, classes[label] if as_text else "●"
            )
        for label, name in enumerate(() if as_text else classes[:_MOST_IN_KEY]):
            painter.setPen(QColor(colour(label)))
            painter.drawText(QPointF(size / 2, size * (label + 1.2)), f"■ {name[:30]}")

    def _paint_sample(self, painter: QPainter, recording: Recording, index: int) -> None:
        size, label = self.fontMetrics().height(), recording.samples.labels[index]
        (x, y), side = self.positions()[index], 6 * size
        left = x + size if x + size + side < self.width() else x - size - side
        place = QRectF(left, np.clip(y - side / 2, 0, self.height() - side - size), side, side)
        painter.drawImage(place, grey_image(recording.samples.images[index].astype(np.uint8)))
        caption = QRectF(place.left(), place.bottom(), side, size)
        painter.fillRect(caption, QColor(colour(label)))
        painter.setPen(QPen(QColor("white")))
        painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, recording.classes[label][:12])
        painter.setPen(QPen(QColor(theme.colours().text), 2))
        painter.drawEllipse(QPointF(x, y), 0.6 * size, 0.6 * size)
