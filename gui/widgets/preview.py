"""A preview of a data set."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from inkprop.gui import theme
from inkprop.gui.widgets.images import grey_image
from inkprop.gui.widgets.tile_grid import GAP, TileGrid
from inkprop.model.data.dataset import FEW, Dataset


class Preview(TileGrid):
    """One sample of each class, with its name and its number of training samples."""

    def __init__(self) -> None:
        super().__init__("The classes and their counts")
        self.hint = "Loading…"
        self._classes: list[tuple[QImage, str, int]] = []
        self.setFixedHeight(2 * (self.tile_size().height() + GAP))

    def display(self, dataset: Dataset) -> None:
        train = dataset.train
        example = dict(zip(*np.unique(train.labels, return_index=True), strict=True))
        self._classes = [
            (grey_image(train.images[example[k]]) if count else QImage(), name, int(count))
            for k, (name, count) in enumerate(
                zip(dataset.classes, dataset.counts(train), strict=True)
            )
        ]
        self.setAccessibleDescription(", ".join(f"{n}: {c}" for _, n, c in self._classes[:50]))
        self.lay_out(len(self._classes))

    def tile_size(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance("100,000"), 4 * metrics.height())

    def paint_tile(self, painter: QPainter, index: int, place: QRectF) -> None:
        image, name, count = self._classes[index]
        colours, centre = theme.colours(), Qt.AlignmentFlag.AlignHCenter
        side = place.height() / 2 - 2
        painter.drawImage(QRectF(place.center().x() - side / 2, place.top(), side, side), image)
        painter.setPen(colours.text)
        name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(place.width()))
        painter.drawText(place.adjusted(0, side + 2, 0, 0), centre, name)
        painter.setPen(colours.warning if count < FEW else colours.muted)
        painter.drawText(place, centre | Qt.AlignmentFlag.AlignBottom, f"{count:,}")
