"""A bar for each class."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from inkprop.gui import theme
from inkprop.gui.widgets.images import paint_hint
from inkprop.model.arrays import Floats

_MOST = 12


class Bars(QWidget):
    """Probabilities. With many classes, it shows the most probable."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.display((), None)

    def display(self, classes: Sequence[str], chances: Floats | None, hint: str = "") -> None:
        self.classes, self.probabilities, self._hint = classes, chances, hint
        best = "" if chances is None else f"{classes[int(chances.argmax())]}, {chances.max():.0%}"
        self.setAccessibleDescription(best)
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(110, 10 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        chances = np.zeros(len(self.classes)) if self.probabilities is None else self.probabilities
        shown = np.sort(np.argsort(-chances, kind="stable")[:_MOST])
        with QPainter(self) as painter:
            if self._hint or not len(shown):
                paint_hint(painter, self, self._hint)
                return
            metrics, colours = self.fontMetrics(), theme.colours()
            widest = max(metrics.horizontalAdvance(self.classes[k]) for k in shown)
            name_width = min(widest + 2, self.width() * 2 // 5)
            track = self.width() - name_width - metrics.horizontalAdvance("100%") - 10
            pitch = min(self.height() / len(shown), 2.6 * metrics.height())
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            for place, k in enumerate(shown):
                line = QRectF(0, place * pitch, self.width(), pitch)
                best = self.probabilities is not None and k == chances.argmax()
                painter.setPen(colours.text if best else colours.muted)
                name = metrics.elidedText(self.classes[k], Qt.TextElideMode.ElideRight, name_width)
                painter.drawText(QRectF(0, line.top(), name_width, pitch), right, name)
                bar = QRectF(name_width + 5, line.top() + 0.2 * pitch, track, 0.6 * pitch)
                painter.fillRect(bar, colours.window)
                bar.setWidth(track * float(np.nan_to_num(chances[k])))
                painter.fillRect(bar, colours.accent if best else colours.muted)
                if chances[k] >= 0.005:
                    painter.drawText(line, right, f"{chances[k]:.0%}")
