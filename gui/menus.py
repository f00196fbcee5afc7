"""The menu bar, and with it the keyboard shortcuts."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from inkprop.gui import theme
from inkprop.gui.about import show_about
from inkprop.gui.widgets.pickers import ask_for_data

if TYPE_CHECKING:
    from inkprop.gui.main_window import MainWindow

_Keys = QKeySequence.StandardKey


def build_menus(window: "MainWindow") -> None:
    bar, draw, models = window.menuBar(), window.draw, window.model_actions
    data, controls = window.workspace.data, window.train.controls

    def on(page: QWidget, act: Callable[[], object]) -> Callable[[], object]:
        """Turn to the page that an action belongs to, and then act."""

        def turn_and_act() -> None:
            window.turn_to(page)
            act()

        return turn_and_act

    file = bar.addMenu("&File")
    _add(file, "&Open picture…", on(draw, draw.ask_for_picture), _Keys.Open)
    _add(file, "Open &data file…", partial(ask_for_data, window, data, folder=False))
    _add(file, "Open data &folder…", partial(ask_for_data, window, data, folder=True))
    file.addSeparator()
    file.addActions([models.open, models.save, models.export])
    file.addSeparator()
    _add(file, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    edit = bar.addMenu("&Edit")
    _add(edit, "&Undo", window.undo, _Keys.Undo)
    _add(edit, "&Redo", lambda: window.ink().redo(), _Keys.Redo)
    _add(edit, "C&lear", window.clear, _Keys.Delete)
    edit.addSeparator()
    _add(edit, "&Copy the answer", draw.answer.copy, _Keys.Copy)
    _add(edit, "&Paste a picture", on(draw, draw.paste), _Keys.Paste)

    view = bar.addMenu("&View")
    for index in range(window.pages.count()):
        turn = partial(window.pages.setCurrentIndex, index)
        _add(view, window.pages.tabText(index), turn, f"Ctrl+{index + 1}")
    view.addSeparator()
    themes, group = view.addMenu("The&me"), QActionGroup(window)
    for name in theme.CHOICES:
        action = group.addAction(_add(themes, name, partial(window.set_theme, name)))
        action.setCheckable(True)
        action.setChecked(name == window.theme_name)

    model = bar.addMenu("&Model")
    _add(model, "&Start or pause training", on(window.train, controls.start_or_pause), "F5")
    _add(model, "Take &one step", on(window.train, controls.take_step), "F10")
    _add(model, "Sto&p training", window.trainer.stop, "Shift+F5")
    model.addSeparator()
    model.addActions([models.resume, models.rename, models.delete])
    model.addSeparator()
    _add(model, "&Guided round", on(draw, draw.begin_round), "Ctrl+G")
    _add(model, "&Teach it my hand", window.workspace.teach, "Ctrl+T")

    about = _add(bar.addMenu("&Help"), "&About Inkprop", partial(show_about, window), "F1")
    about.setMenuRole(QAction.MenuRole.AboutRole)


def _add(menu: QMenu, text: str, act: Callable[[], object], keys: _Keys | str = "") -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: act())
    if isinstance(keys, str):
        action.setShortcut(QKeySequence(keys))
    else:
        action.setShortcuts(keys)
    return action
