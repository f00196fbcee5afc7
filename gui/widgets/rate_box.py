"""A field for a learning rate."""

from PySide6.QtCore import QLocale
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox


class RateBox(QDoubleSpinBox):
    """Its arrows double and halve, and it takes 1e-3 or 0,001 as well as 0.001."""

    def __init__(self) -> None:
        super().__init__(decimals=9, minimum=1e-9, maximum=1e6)
        self.setKeyboardTracking(False)
        self.setLocale(QLocale.c())
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0.000001") + 30)

    def stepBy(self, steps: int) -> None:
        self.setValue(self.value() * 2.0**steps)

    def textFromValue(self, value: float) -> str:
        return f"{value:g}"

    def valueFromText(self, text: str) -> float:
        try:
            return float(text.replace(",", "."))
        except ValueError:
            return self.value()

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        fine = self.minimum() <= self.valueFromText(text) <= self.maximum()
        return (
            QValidator.State.Acceptable if fine else QValidator.State.Intermediate,
            text,
            position,
        )
