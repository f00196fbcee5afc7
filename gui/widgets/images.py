"""Arrays as Qt images, and the colour scale for signed numbers."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from inkprop.gui import theme
from inkprop.model.arrays import Floats, Pixels


def grey_image(pixels: Pixels) -> QImage:
    height, width = pixels.shape
    return QImage(pixels.tobytes(), width, height, width, QImage.Format.Format_Grayscale8).copy()


def scale_colours() -> list[QColor]:
    """For negative, zero and positive. Colour-blind people can tell blue from orange."""
    dark = theme.colours() is theme.DARK
    return list(
        map(
            QColor, ("#58aaff", "#121317", "#ffa230") if dark else ("#0b55b8", "#f4f4f4", "#d05c00")
        )
    )


def heat_image(values: Floats, limit: float) -> QImage:
    """Values from −limit to limit in the scale's colours. NaN is transparent."""
    stops = np.array([(c.red(), c.green(), c.blue()) for c in scale_colours()])
    rgba = np.empty((*values.shape, 4), np.uint8)
    shares = np.nan_to_num(values / limit)
    for channel in range(3):
        rgba[..., channel] = np.interp(shares, (-1, 0, 1), stops[:, channel])
    rgba[..., 3] = np.where(np.isnan(values), 0, 255)
    height, width = values.shape
    return QImage(rgba.tobytes(), width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()


def limit_of(values: Floats) -> float:
    largest = float(np.abs(values).max())
    return largest if 0 < largest < np.inf else 1.0


class ImageView(QWidget):
    """A small square image with sharp pixels, and perhaps a rectangle marked on it."""

    def __init__(self, name: str, hint: str, side: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedSize(side, side)
        self._hint = hint
        self.image: QImage | None = None
        self.marked: tuple[int, int, int, int] | None = None

    def display(
        self, image: QImage | None, marked: tuple[int, int, int, int] | None = None
    ) -> None:
        """`marked` is top, left, bottom and right, in the image's pixels."""
        self.image, self.marked = image, marked
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.image is None:
                painter.fillRect(self.rect(), theme.colours().window)
                paint_hint(painter, self, self._hint)
                return
            painter.drawImage(self.rect(), self.image)
            if self.marked:
                top, left, bottom, right = (
                    n * self.width() / self.image.width() for n in self.marked
                )
                painter.setPen(QPen(QColor("#ffa230"), 2))
                painter.drawRect(QRectF(left + 1, top + 1, right - left - 2, bottom - top - 2))


class ColourScale(QWidget):
    """The legend for `heat_image`, with words at its two ends."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Colour scale")
        self._ends = ("", "")

    def set_ends(self, low: str, high: str) -> None:
        self._ends = low, high
        self.setAccessibleDescription(f"Blue: {low}. Orange: {high}.")
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(80, self.fontMetrics().height() + 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        gradient = QLinearGradient(0, 0, self.width(), 0)
        gradient.setStops(list(zip((0, 0.5, 1), scale_colours(), strict=True)))
        with QPainter(self) as painter:
            painter.fillRect(0, 0, self.width(), 8, gradient)
            painter.setPen(theme.colours().muted)
            sides = (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
            for text, side in zip(self._ends, sides, strict=True):
                painter.drawText(self.rect(), side | Qt.AlignmentFlag.AlignBottom, text)


def paint_hint(painter: QPainter, widget: QWidget, text: str) -> None:
    """What an empty panel shows instead."""
    painter.setPen(theme.colours().muted)
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    painter.drawText(widget.rect().adjusted(8, 8, -8, -8), flags, text)
