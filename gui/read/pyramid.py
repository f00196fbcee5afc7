"""A picture at its full size, half of it, a quarter and so on, for quick and smooth painting."""

import math

import numpy as np
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter

from inkprop.gui.widgets.images import grey_image
from inkprop.model.arrays import Pixels
from inkprop.model.ink.box import Box
from inkprop.model.library.page import Source

_SMALLEST_SIDE = 256


class Pyramid:
    def __init__(self, levels: list[Pixels]) -> None:
        self._levels = levels

    @classmethod
    def of(cls, source: Source) -> "Pyramid":
        """For a worker thread to call."""
        from PIL import Image  # these would delay the launch

        from inkprop.model.library.page_pictures import latest_picture

        levels = [latest_picture(source)]
        while max(levels[-1].shape) > 2 * _SMALLEST_SIDE:
            levels.append(np.asarray(Image.fromarray(levels[-1]).reduce(2)))
        return cls(levels)

    @property
    def size(self) -> QSizeF:
        return QSizeF(*self._levels[0].shape[::-1])

    def turned(self, turns: int) -> "Pyramid":
        return Pyramid([np.rot90(level, turns) for level in self._levels])

    def paint(self, painter: QPainter, frame: QRectF, window: QRectF) -> None:
        """Paint the part inside `window` of the picture, which as a whole would fill `frame`."""
        wanted = frame.width() * painter.device().devicePixelRatioF()
        level = next((v for v in self._levels[::-1] if v.shape[1] >= wanted), self._levels[0])
        height, width = level.shape
        seen = box_in(frame, window & frame)
        left, top = math.floor(seen.left * width), math.floor(seen.top * height)
        right, bottom = math.ceil(seen.right * width), math.ceil(seen.bottom * height)
        covered = Box(left / width, top / height, right / width, bottom / height)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(area_of(covered, frame), grey_image(level[top:bottom, left:right]))


def area_of(box: Box, frame: QRectF, margin: float = 0) -> QRectF:
    """Where a box of fractions lies when the picture fills `frame`, with a margin in pixels."""
    x, y, width, height = frame.x(), frame.y(), frame.width(), frame.height()
    left, top = x + box.left * width - margin, y + box.top * height - margin
    return QRectF(left, top, box.width * width + 2 * margin, box.height * height + 2 * margin)


def box_in(frame: QRectF, area: QRectF) -> Box:
    """The reverse of `area_of`, clipped to the picture."""
    area = area.translated(-frame.topLeft())
    edges = np.array(area.getCoords()) / ([frame.width(), frame.height()] * 2)
    return Box(*edges.clip(0, 1).tolist())
