"""A chart with a hint across it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from inkprop.gui.train.views.chart_view import ChartView
from inkprop.gui.widgets.building import label
from inkprop.model.training.chart import Chart


class Plot(QWidget):
    """pyqtgraph's widgets are slow to build, so that waits until the plot is first shown."""

    pointed = Signal(float)  # the x under the pointer

    def __init__(self, name: str, legend: bool = True) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(160, 100)
        self.chart, self._legend = Chart("", ""), legend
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
        if not self.view:
            self.view = ChartView(self.chart, self._legend)
            self.view.pointed.connect(self.pointed)
            self._layout.addWidget(self.view, 0, 0)
            self.view.show()
            self.hint.raise_()
