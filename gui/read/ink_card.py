"""The chosen cell's ink, enlarged, above its value."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from inkprop.gui import theme
from inkprop.gui.read.picture_view import CURRENT, shade_around
from inkprop.gui.read.pyramid import Pyramid, area_of
from inkprop.gui.widgets.building import column, label
from inkprop.model.ink.box import Box
from inkprop.model.reading.sheets.sheet import Cell

_FILLED = 0.82  # of the view's height or width; the rest shows writing that crosses the border
_AROUND_INK = 4
_FADED = QColor(255, 255, 255, 110)


class Magnifier(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The cell's ink, enlarged")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.picture: Pyramid | None = None
        self.box: Box | None = None

    def minimumSizeHint(self) -> QSize:
        return QSize(8, 4) * self.fontMetrics().height()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            window = QRectF(self.rect())
            painter.fillRect(window, theme.colours().card)
            if not (self.picture and self.box):
                return
            ink = area_of(self.box, QRectF(QPointF(), self.picture.size))
            largest = max(ink.width() / window.width(), ink.height() / window.height())
            scale = _FILLED / max(largest, 1 / window.height())
            frame = QRectF(window.center() - ink.center() * scale, self.picture.size * scale)
            self.picture.paint(painter, frame, window)
            outline = area_of(self.box, frame, _AROUND_INK)
            shade_around(painter, outline, frame & window, _FADED)
            painter.setPen(QPen(CURRENT, 2))
            painter.drawRect(outline)


class InkCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.magnifier = Magnifier()
        self.value, self.advice = label(scale=2.8), label(role="muted")
        self.value.setAccessibleName("The cell's value")
        for text in (self.value, self.advice):  # a long text does not move the other parts
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            text.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.setLayout(column((self.magnifier, 1), self.value, self.advice, margin=10))

    def display(self, picture: Pyramid | None, cell: Cell | None, read: Cell | None) -> None:
        """`read` is the cell as it was read, and `cell` has the user's text if there is one."""
        self.magnifier.picture, self.magnifier.box = picture, cell and cell.box
        self.magnifier.update()
        self.value.setText(cell.text if cell else "")
        self.advice.setText(_advice(cell, read) if cell and read else "")


def _advice(cell: Cell, read: Cell) -> str:
    if cell is not read:
        before = f"“{read.text}”" if read.text else "empty"
        return "Checked." if cell.text == read.text else f"Corrected. It was read as {before}."
    if not cell.unsure:
        return "If this is wrong, type the correct value."
    if cell.is_words:
        return "A word? Type it, or press Enter to leave it."
    doubt = f"It may be {cell.second}." if cell.second else "Unsure." if cell.text else "Empty?"
    return f"{doubt} Type the value, or press Enter to accept."
