"""The main window: the pages, which share one workspace, and the menus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QByteArray, QEvent, QSize, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from inkprop import assets
from inkprop.gui.about import show_about
from inkprop.gui.appearance import Appearance
from inkprop.gui.data.page import DataPage
from inkprop.gui.draw.page import DrawPage
from inkprop.gui.file_router import FileRouter
from inkprop.gui.inspect.page import InspectPage
from inkprop.gui.manual import Manual
from inkprop.gui.menus import EDIT, MenuBar
from inkprop.gui.model_actions import ModelActions
from inkprop.gui.pages import Pages
from inkprop.gui.read.page import ReadPage
from inkprop.gui.state.workspace import Specimen, Workspace
from inkprop.gui.train.page import TrainPage
from inkprop.gui.train.trainer import Trainer
from inkprop.gui.train.views.preloading import preload_plots
from inkprop.gui.widgets import dialogs
from inkprop.gui.widgets.actions import Keys, action
from inkprop.gui.widgets.banner import Banner
from inkprop.gui.widgets.building import column, panel
from inkprop.gui.widgets.pickers import ask_for_data

_WARM_UP_MILLISECONDS = 50  # by then the window has been painted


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
        self.read = ReadPage(workspace)
        self.train = TrainPage(workspace, self.trainer, self.model_actions)
        self.inspect = InspectPage(workspace, self.trainer)
        self.data = DataPage(workspace)
        self.pages, self.banner = Pages(workspace.models), Banner()
        self.picker = self.pages.picker
        self.setCentralWidget(panel(column((self.pages.in_scroll_area(), 1), self.banner)))
        self.pages.add(
            {
                "&Draw": self.draw,
                "&Read": self.read,
                "&Train": self.train,
                "&Inspect": self.inspect,
                "D&ata": self.data,
            }
        )
        self.manual: Manual | None = None
        self._router = FileRouter(workspace, self.model_actions, self.read, self)
        self._router.pictures_opened.connect(partial(self.turn_to, self.read))
        self._router.data_opened.connect(partial(self.turn_to, self.data))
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
        QTimer.singleShot(_WARM_UP_MILLISECONDS, self, self._warm_up)

    def turn_to(self, page: QWidget) -> None:
        self.pages.setCurrentWidget(page)

    def shut_down(self) -> None:
        """Save what should be kept, and end every thread. Qt aborts if one outlives its object."""
        if self._closed:
            return
        self._closed = True
        self.workspace.remember("geometry", bytes(self.saveGeometry().toHex().data()).decode())
        if self.manual:
            self.manual.close()
        self.hide()  # teaching that is in progress is finished first, which may take some seconds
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
        on_data = self.pages.currentWidget() in (self.train, self.data)
        self._router.receive(event.mimeData(), prefer_data=on_data)

    def _warm_up(self) -> None:
        self.draw.warm_up()
        preload_plots(self.workspace.slow)

    def _menu_items(self) -> dict[str, list[QAction | QMenu | None]]:
        models, item = self.model_actions, partial(action, self)
        quit_ = item("&Quit", self.close, "Ctrl+Q")
        quit_.setMenuRole(QAction.MenuRole.QuitRole)
        about = item("&About Inkprop", partial(show_about, self))
        about.setMenuRole(QAction.MenuRole.AboutRole)
        trainer, teacher, read = self.trainer, self.workspace.teacher, self.read
        stop_teaching = item("Stop teach&ing", teacher.stop)
        stop_teaching.setEnabled(False)
        teacher.changed.connect(lambda: stop_teaching.setEnabled(teacher.busy))
        save = read.commands.save  # its shortcut works only on the Read page
        save_sheet = item("Save as a spreads&heet…", self._on(read, save.trigger))
        save_sheet.setEnabled(save.isEnabled())
        save.enabledChanged.connect(save_sheet.setEnabled)
        return {
            "&File": [
                item("&Open pictures or PDFs…", self._on(read, read.ask_for_files), Keys.Open),
                item("Open a folder of &pictures…", self._on(read, read.ask_for_folder)),
                save_sheet,
                None,
                item("Open &data file…", partial(self._ask_for_data, folder=False)),
                item("Open data &folder…", partial(self._ask_for_data, folder=True)),
                *(None, models.open, models.save, models.export, models.load_code, None, quit_),
            ],
            EDIT: [None, item("&Paste", self._router.paste, Keys.Paste)],
            "&View": [
                *(
                    item(self.pages.tabText(at), partial(self.turn_to, page), f"Ctrl+{at + 1}")
                    for at, page in enumerate(self.pages.all())
                ),
                None,
                *self.appearance.menu_items(),
            ],
            "&Model": [
                item("&Start or pause", self._training(trainer.start_or_pause), "F5", "Ctrl+R"),
                item("Take &one step", self._training(trainer.step), "F10", "Ctrl+J"),
                item("Sto&p training", trainer.stop, "Shift+F5", "Ctrl+."),
                *(None, models.resume, models.rename, models.delete, models.restore, None),
                item("Own &classes…", self._on(self.draw, self.draw.begin_own_classes)),
                item("&Guided round", self._on(self.draw, self.draw.begin_round), "Ctrl+G"),
                item("&Teach my handwriting", teacher.teach, "Ctrl+T"),
                stop_teaching,
            ],
            "&Help": [item("&Manual", self._show_manual, "F1", "Ctrl+Shift+H"), about],
        }

    def _on(self, page: QWidget, act: Callable[[], object]) -> Callable[[], None]:
        """Show the page that an action belongs to, and then act."""

        def turn_and_act() -> None:
            self.turn_to(page)
            act()

        return turn_and_act

    def _training(self, act: Callable[[], object]) -> Callable[[], object]:
        """Training is watched on the Train page, unless the user is on Inspect."""
        on_train = self._on(self.train, act)
        return lambda: act() if self.pages.currentWidget() is self.inspect else on_train()

    def _ask_for_data(self, folder: bool) -> None:
        if self.pages.currentWidget() is not self.train:
            self.turn_to(self.data)
        ask_for_data(self, self.workspace.data, folder)

    def _show_manual(self) -> None:
        self.manual = self.manual or Manual(self)
        self.manual.open_at(self.pages.tabText(self.pages.currentIndex()).replace("&", "").lower())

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
