"""Tabs that do not repaint the whole page for each small change."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QTabWidget


class TabWidget(QTabWidget):
    """A new text in any label asks for a new layout, and QTabWidget then repaints all of itself.

    This one does so only if one of its parts needs another size.
    """

    _sizes: tuple[QSize, ...] = ()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            parts = filter(None, (self.tabBar(), self.cornerWidget()))
            sizes = (self.minimumSizeHint(), *(part.sizeHint() for part in parts))
            if sizes == self._sizes:
                return True
            self._sizes = sizes
        return super().event(event)
