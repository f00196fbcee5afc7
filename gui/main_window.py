"""The main window: the pages, which share one workspace, and the menus."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QWidget

from inkprop import assets
from inkprop.gui import theme
from inkprop.gui.about import show_about
from inkprop.gui.appearance import Appearance
from inkprop.gui.data.page import DataPage
from inkprop.gui.draw.page import DrawPage
from inkprop.gui.inspect.page import InspectPage
from inkprop.gui.menus import EDIT, MenuBar
from inkprop.gui.model_actions import ModelActions
from inkprop.gui.pages import Pages
from inkprop.gui.state.workspace import Specimen, Workspace
from inkprop.gui.train.page import TrainPage
from inkprop.gui.train.trainer import Trainer
from inkprop.gui.widgets import dialogs
from inkprop.gui.widgets.actions import Keys, action
from inkprop.gui.widgets.banner import Banner
from inkprop.gui.widgets.building import column, panel
from inkprop.gui.widgets.pickers import DATA_SUFFIXES, ask_for_data
from inkprop.model.nn.model_file import SUFFIX


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Inkprop")
        self.setWindowIcon(QIcon(str(assets.FOLDER / "icon.svg")))
        self.setAcceptDrops(True)
        self._closed = False
        self.workspace = workspace = Workspace(self)
        self.appearance = Appearance(workspace, self)
        self.trainer = Trainer(workspace, self)
        self.model_actions = ModelActions(workspace, self.trainer, self)
        self.draw = DrawPage(workspace)
        self.train = TrainPage(workspace, self.trainer, self.model_actions)
        self.inspect = InspectPage(workspace)
        self.data = DataPage(workspace)
        pages = {
            "&Draw": self.draw,
            "&Train": self.train,
            "&Inspect": self.inspect,
            "D&ata": self.data,
        }
        self.pages, self.banner = Pages(pages, workspace.models), Banner()
        self.picker = self.pages.picker
        self.setCentralWidget(panel(column((self.pages.in_scroll_area(), 1), self.banner)))
        self.menus = MenuBar(self._menu_items())
        self.setMenuBar(self.menus)
        self.menus.offer_actions_of(self.draw)
        self.pages.currentChanged.connect(self._page_turned)
        workspace.problem.connect(self.banner.show_problem)
        workspace.notice.connect(self.banner.show_notice)
        workspace.specimen_offered.connect(self._offer_specimen)
        workspace.training_wanted.connect(self._train_on)
        self.resize((self.screen().availableSize() - QSize(20, 40)).boundedTo(QSize(1320, 820)))
        self.appearance.restore_scale()
        self.restoreGeometry(QByteArray.fromHex(workspace.recall("geometry").encode()))
        self.draw.setFocus()
        QTimer.singleShot(50, self, self.draw.warm_up)

    def turn_to(self, page: QWidget) -> None:
        self.pages.setCurrentWidget(page)

    def shut_down(self) -> None:
        """Save what should be kept, and end every thread. Qt aborts if one outlives its object."""
        if self._closed:
            return
        self._closed = True
        self.workspace.remember("geometry", bytes(self.saveGeometry().toHex().data()).decode())
        self.hide()  # a Teach in progress is finished first, which may take some seconds
        self.trainer.close()
        for page in self.pages.all():
            if hasattr(page, "shut_down"):
                page.shut_down()
        self.workspace.close()
        self.appearance.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closed and not self.trainer.close():
            event.ignore()  # the run could not be saved: stay open, so that the reason is seen
        elif not self._closed and (unsaved := self.workspace.models.unsaved()):
            event.ignore()
            question = f"“{unsaved[0].about.name}” could not be saved. Quit anyway?"
            dialogs.confirm(self, question, "Quit", self._quit)
        else:
            self.shut_down()

    def changeEvent(self, event: QEvent) -> None:
        activated = event.type() == QEvent.Type.ActivationChange and self.isActiveWindow()
        if activated and not self._closed:
            # The command line, or another copy of the window, may have saved something meanwhile.
            self.workspace.models.refresh()
            self.workspace.samples.refresh()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasImage())

    def dropEvent(self, event: QDropEvent) -> None:
        self._receive(event.mimeData())

    def _menu_items(self) -> dict[str, list[QAction | QMenu | None]]:
        models, data, item = self.model_actions, self.workspace.data, partial(action, self)
        quit_ = item("&Quit", self.close, "Ctrl+Q")
        quit_.setMenuRole(QAction.MenuRole.QuitRole)
        about = item("&About Inkprop", partial(show_about, self))
        about.setMenuRole(QAction.MenuRole.AboutRole)
        controls, zoom = self.train.controls, self.appearance.zoom
        return {
            "&File": [
                item("Open &data file…", partial(ask_for_data, self, data, folder=False)),
                item("Open data &folder…", partial(ask_for_data, self, data, folder=True)),
                *(None, models.open, models.save, models.export, None, quit_),
            ],
            EDIT: [None, item("&Paste a picture", self._paste, Keys.Paste)],
            "&View": [
                *(
                    item(self.pages.tabText(at), partial(self.turn_to, page), f"Ctrl+{at + 1}")
                    for at, page in enumerate(self.pages.all())
                ),
                None,
                item("&Larger", partial(zoom, 1), Keys.ZoomIn, "Ctrl++", "Ctrl+="),
                item("&Smaller", partial(zoom, -1), Keys.ZoomOut, "Ctrl+-"),
                item("&Usual size", partial(zoom, 0), "Ctrl+0"),
                item("&Full screen", self._fill_screen, "F11", Keys.FullScreen, "Ctrl+Shift+F"),
                self._theme_menu(),
            ],
            "&Model": [
                item("&Start or pause", self._training(controls.start_or_pause), "F5", "Ctrl+R"),
                item("Take &one step", self._training(controls.take_step), "F10", "Ctrl+J"),
                item("Sto&p training", self.trainer.stop, "Shift+F5", "Ctrl+."),
                *(None, models.resume, models.rename, models.delete, None),
                item("Own &classes…", self._on(self.draw, self.draw.begin_own_classes)),
                item("&Guided round", self._on(self.draw, self.draw.begin_round), "Ctrl+G"),
                item("&Teach my handwriting", self.workspace.teacher.teach, "Ctrl+T"),
            ],
            "&Help": [about],
        }

    def _theme_menu(self) -> QMenu:
        menu, group = QMenu("The&me", self), QActionGroup(self)
        for name in theme.CHOICES:
            choice = group.addAction(action(menu, name, partial(self.appearance.set_theme, name)))
            choice.setCheckable(True)
            choice.setChecked(name == self.appearance.theme_name)
        menu.addActions(group.actions())
        return menu

    def _on(self, page: QWidget, act: Callable[[], object]) -> Callable[[], None]:
        """Turn to the page that an action belongs to, and then act."""

        def turn_and_act() -> None:
            self.turn_to(page)
            act()

        return turn_and_act

    def _training(self, act: Callable[[], object]) -> Callable[[], object]:
        """Training is watched on the Train page, unless the user is on Inspect."""
        on_train = self._on(self.train, act)
        return lambda: act() if self.pages.currentWidget() is self.inspect else on_train()

    def _paste(self) -> None:
        self._receive(QApplication.clipboard().mimeData())

    def _receive(self, content: QMimeData) -> None:
        paths = [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
        suffix = paths[0].suffix.lower() if paths else ""
        if suffix == SUFFIX:
            self.model_actions.open_path(paths[0])
        elif suffix in DATA_SUFFIXES or (paths and paths[0].is_dir()):
            self.workspace.data.choose(str(paths[0]))
            self.turn_to(self.data)

    def _fill_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _quit(self) -> None:
        self.shut_down()
        self.close()

    def _page_turned(self) -> None:
        self.menus.offer_actions_of(self.pages.currentWidget())

    def _train_on(self, source: str) -> None:
        self.turn_to(self.train)
        self.train.train_on(source)

    def _offer_specimen(self, specimen: Specimen, show: bool) -> None:
        self.inspect.specimen.offer(specimen)
        if show:
            self.turn_to(self.inspect)
