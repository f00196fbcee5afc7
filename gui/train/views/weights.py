"""The first layer's filters or weights, as small pictures."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from inkprop.gui import theme
from inkprop.gui.widgets.images import heat_image
from inkprop.model.training.watching.snapshot import Snapshot

_GAP = 0.08  # of a tile's width


class Weights(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The first layer's weights")
        self.snapshot: Snapshot | None = None

    def display(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colours().card)
            if not self.snapshot:
                return
            weights = self.snapshot.weights
            count, rows, columns = weights.shape
            aspect, room = rows / columns, QRectF(self.rect()).adjusted(8, 8, -8, -8)

            def width_with(across: int) -> float:
                return min(room.width() / across, room.height() / -(-count // across) / aspect)

            across = max(range(1, count + 1), key=width_with)
            width = width_with(across)
            height, gap = width * aspect, max(_GAP * width / 2, 1.5)
            left = room.center().x() - across * width / 2
            top = room.center().y() - -(-count // across) * height / 2
            image = heat_image(weights.reshape(-1, columns).astype(float), 1)
            for unit in range(count):
                down, along = divmod(unit, across)
                tile = QRectF(left + along * width, top + down * height, width, height)
                source = QRectF(0, unit * rows, columns, rows)
                painter.drawImage(tile.adjusted(gap, gap, -gap, -gap), image, source)
