"""A convolution's arithmetic: two grids, and their products, side by side."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from inkprop.gui import theme
from inkprop.gui.inspect.painting import short, write
from inkprop.gui.widgets.images import heat_image, limit_of
from inkprop.model.arrays import Floats
from inkprop.model.inspection.figures import Product

_PALE = 2  # behind numbers, only half of the colour scale is used


class ProductView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The patch, the filter and their products")
        self.product: Product | None = None

    def display(self, product: Product | None) -> None:
        self.product = product
        self.setVisible(product is not None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (product := self.product):
            return
        line, colours = self.fontMetrics().height(), theme.colours()
        rows, columns = product.grids[0].shape
        gap = 1.6 * line
        cell = min(
            (self.width() - 3 * gap) / 3 / columns, (self.height() - 3 * line) / rows, 4 * line
        )
        width, height = cell * columns, cell * rows
        left, top = (self.width() - 3 * width - 2 * gap) / 2, (self.height() - height) / 2
        with QPainter(self) as painter:
            for k, (title, grid) in enumerate(zip(product.titles, product.grids, strict=True)):
                box = QRectF(left + k * (width + gap), top, width, height)
                write(painter, QPointF(box.center().x(), top - 0.8 * line), title, colours.text)
                self._paint_grid(painter, box, grid, product.cell)
                if k:
                    between = QPointF(box.left() - gap / 2, box.center().y())
                    write(painter, between, "×="[k - 1], colours.text, bold=True)
            below = QPointF(box.center().x(), box.bottom() + 0.8 * line)
            write(painter, below, f"their sum: {short(product.total)}", colours.text, bold=True)

    def _paint_grid(
        self, painter: QPainter, box: QRectF, grid: Floats, lit: tuple[int, int]
    ) -> None:
        colours, size = theme.colours(), box.width() / grid.shape[1]

        def cell(row: int, column: int) -> QRectF:
            return QRectF(box.left() + column * size, box.top() + row * size, size, size)

        font = self.font()
        shrink = min(1, size / self.fontMetrics().horizontalAdvance("−0.000 "))
        numbered = shrink > 0.5
        painter.drawImage(box, heat_image(grid, limit_of(grid) * (_PALE if numbered else 1)))
        painter.setPen(colours.muted)
        painter.drawRect(box)
        if numbered:
            font.setPointSizeF(font.pointSizeF() * shrink)
            painter.setFont(font)
            painter.setPen(colours.text)
            for at, value in np.ndenumerate(grid):
                text = short(round(float(value), 3))
                painter.drawText(cell(*at), Qt.AlignmentFlag.AlignCenter, text)
            painter.setFont(self.font())
        painter.setPen(QPen(QColor(colours.text), 2))
        painter.drawRect(cell(*lit))
