"""Short numbers and labels for the drawings of the Inspect page."""

import re
from typing import SupportsFloat

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def short(value: SupportsFloat) -> str:
    """At most about seven characters."""
    number = float(value) + 0
    if number and not 0.001 <= abs(number) < 1000 and "e" in (text := f"{number:.0e}"):
        digit, exponent = text.split("e")
        return f"{digit}·10{str(int(exponent)).translate(_SUPERSCRIPTS)}".replace("-", "−")
    return f"{number:.{3 if abs(number) >= 0.1 else 2}g}".replace("-", "−")


def write(
    painter: QPainter,
    centre: QPointF,
    text: str,
    colour: str,
    background: QColor | str | None = None,
    bold: bool = False,
) -> None:
    text = re.sub(r"_\{(\d+)\}", lambda digits: digits[1].translate(_SUBSCRIPTS), text)
    painter.save()
    font = painter.font()
    font.setBold(bold)
    painter.setFont(font)
    metrics = painter.fontMetrics()
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + 8, metrics.height())
    box.moveCenter(centre)
    if background:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(background))
        painter.drawRoundedRect(box, 5, 5)
    painter.setPen(colour)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()
