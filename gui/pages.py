"""The tabs that hold the pages, with the lists of the models in use beside them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from inkprop.gui.state.model_entry import Role
from inkprop.gui.state.model_list import ModelList
from inkprop.gui.widgets.building import label, panel, row
from inkprop.gui.widgets.pickers import ModelPicker
from inkprop.gui.widgets.tab_widget import TabWidget


class Pages(TabWidget):
    def __init__(self, models: ModelList) -> None:
        super().__init__()
        self.tabBar().setAccessibleName("Pages")
        self.picker = ModelPicker(models, "The model in use, on every page", 26)
        self.line_picker = ModelPicker(models, "The line network in use", 15, role=Role.LINES)
        self._line_choice = panel(row(label("Lines", "muted"), self.line_picker))
        corner = row(self._line_choice, label("Model", "muted"), self.picker)
        corner.setContentsMargins(0, 0, 12, 3)
        self.setCornerWidget(panel(corner))
        models.changed.connect(self._offer_line_networks)
        self.currentChanged.connect(self._size_by_current_page)
        self._offer_line_networks()

    def add(self, pages: dict[str, QWidget]) -> None:
        """Put the tabs in the window first: Qt restyles every page when they get a new parent."""
        for title, page in pages.items():
            self.addTab(page, title)
        self._size_by_current_page()

    def all(self) -> list[QWidget]:
        return [page for index in range(self.count()) if (page := self.widget(index))]

    def in_scroll_area(self) -> QScrollArea:
        """For a page that is larger than the window, as it may be at a large scale."""
        area = QScrollArea(widgetResizable=True)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(self)
        return area

    def hasHeightForWidth(self) -> bool:
        return False  # or a scroll area would give it its preferred height, and not its minimum

    def _offer_line_networks(self) -> None:
        self._line_choice.setVisible(self.line_picker.box.count() > 1)

    def _size_by_current_page(self) -> None:
        policy = QSizePolicy.Policy
        for page in self.all():
            chosen = policy.Preferred if page is self.currentWidget() else policy.Ignored
            page.setSizePolicy(chosen, chosen)
        self.updateGeometry()
