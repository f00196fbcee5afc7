"""Sends what the user pastes or drops to the page that it belongs on."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage

from inkprop.gui.model_actions import ModelActions
from inkprop.gui.read.page import ReadPage
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.widgets.pickers import DATA_SUFFIXES
from inkprop.model.errors import error_context
from inkprop.model.nn.model_file import SUFFIX


class FileRouter(QObject):
    pictures_opened = Signal()
    data_opened = Signal()

    def __init__(
        self, workspace: Workspace, models: ModelActions, read: ReadPage, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._workspace, self._models, self._read = workspace, models, read

    def paste(self) -> None:
        content = QGuiApplication.clipboard().mimeData()
        if content and self.receive(content, prefer_data=False):
            return
        if not (content and content.hasText() and self._read.viewer.sheet.hasFocus()):
            self._workspace.notice.emit("There is no picture on the clipboard.")
        elif not self._read.commands.paste_text(content.text()):
            self._workspace.notice.emit("Nothing was pasted: the values do not fit in the sheet.")

    def receive(self, content: QMimeData, prefer_data: bool) -> bool:
        """With `prefer_data`, any folder is a data set. False means that there was nothing."""
        if paths := [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]:
            prefer_pictures = self._read.isVisible()
            find = partial(_data_set_among, paths, prefer_data, prefer_pictures)
            self._workspace.files.submit(("open", *paths), find, partial(self._open, paths))
        elif content.hasImage():
            self.pictures_opened.emit()
            self._read.open_image(QImage(content.imageData()))
        return bool(paths) or content.hasImage()

    def _open(self, paths: list[Path], data_set: Path | None) -> None:
        models = [path for path in paths if path.suffix.lower() == SUFFIX]
        others = [path for path in paths if path not in models]
        for path in models:
            self._models.open_path(path)
        if data_set:
            self._workspace.data.choose(str(data_set))
            self.data_opened.emit()
            if len(others) > 1:
                self._workspace.notice.emit(f"One data set is open at a time: {data_set.name}")
        elif others:
            self.pictures_opened.emit()
            self._read.open_paths(others)


def _data_set_among(paths: list[Path], prefer_data: bool, prefer_pictures: bool) -> Path | None:
    """None if there are pictures to read instead."""
    from inkprop.model.data.formats import idx, picture_file, source  # would delay the launch

    def is_data(path: Path) -> bool:
        if not path.is_dir():
            return path.suffix.lower() in DATA_SUFFIXES or idx.is_idx_file(path)
        if prefer_data or prefer_pictures or len(paths) > 1:
            return prefer_data
        # A data set has its pictures in a folder for each class, if it has any.
        with error_context(path, "unreadable"):
            return not any(map(picture_file.is_picture, source.visible(path)))

    return None if any(map(picture_file.is_picture, paths)) else next(filter(is_data, paths), None)
