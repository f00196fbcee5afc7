"""The Draw page's canvas: ink or a picture, with a box and a label on each digit."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen

from inkprop.gui import theme
from inkprop.gui.widgets.canvas import Canvas
from inkprop.gui.widgets.images import grey_image
from inkprop.model.data.formats.picture_file import Picture
from inkprop.model.reading.answer import Symbol

HINT = "Write a number here.\nOr open, paste or drop a picture of one."


class Board(Canvas):
    digit_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__(HINT)
        self.setMinimumSize(360, 200)
        self.picture: Picture | None = None
        self._image = QImage()
        self._digits: Sequence[Symbol] = ()
        self._captions: Sequence[str] = ()
        self._selected = -1
        self._under: int | None = None  # the digit that the pen came down on

    def show_picture(self, picture: Picture | None) -> None:
        self.picture = picture
        self._image = grey_image(picture.grey) if picture else QImage()
        self.setCursor(Qt.CursorShape.ArrowCursor if picture else Qt.CursorShape.CrossCursor)
        self.show_digits((), (), -1)

    def show_digits(self, digits: Sequence[Symbol], captions: Sequence[str], selected: int) -> None:
        self._digits, self._captions, self._selected = digits, captions, selected
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._under = next(
            (
                index
                for index in range(len(self._digits))
                if self.tag(index).contains(event.position())
                or (self.picture and self._box(index).contains(event.position()))
            ),
            None,
        )
        if not self.picture:
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A tap on a label chooses its digit. A stroke that begins there, as a 5's may, is ink."""
        wet = self.ink.strokes[-1] if self.ink.is_wet else np.zeros((1, 2))
        if self._under is not None and np.ptp(wet, axis=0).max() < 4:
            self.ink.discard_wet()
            self.digit_clicked.emit(min(self._under, len(self._digits) - 1))
        else:
            super().mouseReleaseEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.picture:
            super().mouseMoveEvent(event)

    def paint_content(self, painter: QPainter) -> None:
        if self.picture:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self._picture_place(), self._image)
        else:
            super().paint_content(painter)
        colours = theme.colours()
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for index, digit in enumerate(self._digits):
            colour = QColor(colours.warning if digit.unsure else colours.accent)
            style = Qt.PenStyle.DashLine if digit.unsure else Qt.PenStyle.SolidLine
            painter.setPen(QPen(colour, 2.5 if index == self._selected else 1, style))
            painter.drawRoundedRect(self._box(index), 3, 3)
            painter.fillRect(self.tag(index), colour)
            painter.setPen(colours.on_accent)
            painter.drawText(self.tag(index), Qt.AlignmentFlag.AlignCenter, self._captions[index])

    def tag(self, index: int) -> QRectF:
        """Where a digit's label is."""
        box, metrics = self._box(index), self.fontMetrics()
        width, height = metrics.horizontalAdvance(self._captions[index]) + 10, metrics.height() + 2
        left = max(0, min(box.left(), self.width() - width))
        return QRectF(left, max(0, box.top() - height), width, height)

    def _box(self, index: int) -> QRectF:
        box = self._digits[index].box
        zoom, margin, place = self.zoom, 8, QRectF()
        if self.picture:
            place, margin = self._picture_place(), 2
            zoom = place.width() / self._image.width() / self.picture.scale
        scaled = QRectF(box.left * zoom, box.top * zoom, box.width * zoom, box.height * zoom)
        return scaled.translated(place.topLeft()).adjusted(-margin, -margin, margin, margin)

    def _picture_place(self) -> QRectF:
        room = QRectF(self.rect()).adjusted(8, 8, -8, -8)
        size = QSizeF(self._image.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        place = QRectF(room.topLeft(), size)
        place.moveCenter(room.center())
        return place
