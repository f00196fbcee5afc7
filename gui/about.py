"""The About box."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from inkprop.gui.widgets import dialogs
from inkprop.model.library import folders


def show_about(window: QWidget) -> None:
    from importlib.metadata import version  # would delay the launch

    text = (
        f"Inkprop {version('inkprop')}, under the MIT licence\n\n"
        "Train a neural network in seconds, write a number, and watch the network read it.\n\n"
        "The MNIST digits are by Yann LeCun, Corinna Cortes and Christopher J. C. Burges, from "
        "NIST's Special Databases 1 and 3 (CC BY-SA 3.0). The toy task in the experiments is "
        "Yusuke Sugomori's, as studied in eijian's articles on backpropagation.\n\n"
        "Built on numpy, scipy, Qt for Python, pyqtgraph, Pillow, PDFium, libheif, XlsxWriter "
        "and safetensors.\n\n"
        f"Your models and samples are in {folders.home()}"
    )
    box = QMessageBox(QMessageBox.Icon.NoIcon, "About Inkprop", text, parent=window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setIconPixmap(window.windowIcon().pixmap(64))
    dialogs.show(box)
