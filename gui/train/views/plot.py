"""A chart, with a hint written over it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from inkprop.gui.widgets.building import label
from inkprop.model.training.chart import Chart

if TYPE_CHECKING:
    from inkprop.gui.train.views.chart_view import ChartView

_FIRST_MILLISECONDS, _SECOND_MILLISECONDS = 10, 70


class Plot(QWidget):
    """pyqtgraph's widgets are slow to build, so they are built soon after the plot is first shown.

    Where two plots appear together, the second waits longer, so that the window does not stall.
    """

    pointed = Signal(float)  # the x under the pointer

    def __init__(self, name: str, is_second: bool = False) -> None:
        """A second plot has no legend, as it shows the same runs as the first."""
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(160, 100)
        self.chart, self._is_second = Chart("", ""), is_second
        self.view: ChartView | None = None
        self.hint = label(role="muted", wrap=True, scale=1.25)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setContentsMargins(70, 0, 30, 40)
        self._layout = QGridLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(self.hint, 0, 0)

    def display(self, chart: Chart, hint: str = "") -> None:
        self.chart = chart
        self.hint.setText(hint)
        self.hint.setVisible(bool(hint))
        if self.view:
            self.view.display(chart)

    def showEvent(self, event: QShowEvent) -> None:
        delay = _SECOND_MILLISECONDS if self._is_second else _FIRST_MILLISECONDS
        QTimer.singleShot(delay, self, self._build)

    def _build(self) -> None:
        from inkprop.gui.train.views.chart_view import ChartView  # would delay the launch

        if not self.view:
            self.view = ChartView(self.chart, legend=not self._is_second)
            self.view.pointed.connect(self.pointed)
            self._layout.addWidget(self.view, 0, 0)
            self.view.show()
            self.hint.raise_()
