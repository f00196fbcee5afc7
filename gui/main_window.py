"""The main window: four pages that share one workspace."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget, QWidget

from inkprop import assets
from inkprop.gui import theme
from inkprop.gui.data.page import DataPage
from inkprop.gui.draw.page import DrawPage
from inkprop.gui.inspect.page import InspectPage
from inkprop.gui.menus import build_menus
from inkprop.gui.model_actions import ModelActions
from inkprop.gui.state.workspace import Specimen, Workspace
from inkprop.gui.train.page import TrainPage
from inkprop.gui.train.trainer import Trainer
from inkprop.gui.widgets import dialogs
from inkprop.gui.widgets.banner import Banner
from inkprop.gui.widgets.building import column, label, panel, row
from inkprop.gui.widgets.ink import Ink
from inkprop.gui.widgets.pickers import DATA_SUFFIXES, ModelPicker
from inkprop.model.nn.model_file import SUFFIX


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Inkprop")
        self.setWindowIcon(QIcon(str(assets.FOLDER / "icon.svg")))
        self.setAcceptDrops(True)
        self._closed = False
        self.workspace = workspace = Workspace(self)
        self.set_theme(workspace.recall("theme", "System"))
        self.trainer = Trainer(workspace, self)
        self.model_actions = ModelActions(workspace, self.trainer, self)
        self.draw = DrawPage(workspace)
        self.train = TrainPage(workspace, self.trainer, self.model_actions)
        self.inspect = InspectPage(workspace)
        self.data = DataPage(workspace)
        self.pages, self.banner = QTabWidget(), Banner()
        pages = {
            "&Draw": self.draw,
            "&Train": self.train,
            "&Inspect": self.inspect,
            "D&ata": self.data,
        }
        for title, page in pages.items():
            self.pages.addTab(page, title)
        self.pages.tabBar().setAccessibleName("Pages")
        self.picker = ModelPicker(workspace.models, "The model in use, on every page", 26)
        corner = row(label("Model", "muted"), self.picker)
        corner.setContentsMargins(0, 0, 12, 3)
        self.pages.setCornerWidget(panel(corner))
        self.setCentralWidget(panel(column((self.pages, 1), self.banner)))
        build_menus(self)
        workspace.problem.connect(self.banner.show_problem)
        workspace.notice.connect(self.banner.show_notice)
        workspace.specimen_offered.connect(self._offer_specimen)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        self.resize((self.screen().availableSize() - QSize(20, 40)).boundedTo(QSize(1320, 820)))
        self.restoreGeometry(QByteArray.fromHex(workspace.recall("geometry").encode()))
        self.draw.board.setFocus()
        QTimer.singleShot(50, self, self.draw.warm_up)

    def turn_to(self, page: QWidget) -> None:
        self.pages.setCurrentWidget(page)

    def ink(self) -> Ink:
        """The ink that the Edit menu works on. From a page that has none, it turns to Draw."""
        if self.pages.currentWidget() is self.inspect:
            return self.inspect.specimen.canvas.ink
        self.turn_to(self.draw)
        return self.draw.ink

    def undo(self) -> None:
        if self.ink() is self.draw.ink:
            self.draw.take_back()
        else:
            self.ink().undo()

    def clear(self) -> None:
        if self.pages.currentWidget() is self.draw:
            self.draw.clear()
        elif self.pages.currentWidget() is self.inspect:
            self.ink().clear()

    def set_theme(self, name: str) -> None:
        self.theme_name = name
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        theme.apply(application, name)

    def shut_down(self) -> None:
        """Keep what should be kept, and end every thread. Qt aborts if one outlives its object."""
        if self._closed:
            return
        self._closed = True
        self.trainer.close()
        self.train.shut_down()
        self.workspace.remember("geometry", bytes(self.saveGeometry().toHex().data()).decode())
        self.workspace.remember("theme", self.theme_name)
        self.workspace.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closed and not self.trainer.close():
            event.ignore()  # the run could not be saved: stay open, so that the reason is seen
        elif not self._closed and (unsaved := self.workspace.models.unsaved()):
            event.ignore()
            question = f"“{unsaved[0].about.name}” could not be saved. Quit all the same?"
            dialogs.confirm(self, question, "Quit", self._quit)
        else:
            self.shut_down()

    def changeEvent(self, event: QEvent) -> None:
        if (
            event.type() == QEvent.Type.ActivationChange
            and self.isActiveWindow()
            and not self._closed
        ):
            # The command line, or another copy of the window, may have saved something meanwhile.
            self.workspace.models.refresh()
            self.workspace.samples.refresh()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasImage())

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        suffix = paths[0].suffix.lower() if paths else ""
        if suffix == SUFFIX:
            self.model_actions.open_path(paths[0])
        elif suffix in DATA_SUFFIXES or (paths and paths[0].is_dir()):
            self.workspace.data.choose(str(paths[0]))
            self.turn_to(self.data)
        elif self.draw.receive(event.mimeData()):
            self.turn_to(self.draw)

    def _quit(self) -> None:
        self.shut_down()
        self.close()

    def _follow_system_theme(self) -> None:
        self.set_theme(self.theme_name)

    def _offer_specimen(self, specimen: Specimen, show: bool) -> None:
        self.inspect.specimen.offer(specimen)
        if show:
            self.turn_to(self.inspect)
