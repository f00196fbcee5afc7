"""Help: a window that shows the manual, which is installed with the app."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextBlock, QTextCursor, QTextDocument
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from inkprop import docs
from inkprop.gui.widgets.actions import Keys, action
from inkprop.gui.widgets.building import described, row

# These come first, in this order. Any other page follows.
_ORDER = ("using", "draw", "read", "tables", "train", "inspect", "lesson", "own-code")
_MARGIN = 18  # pixels


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Qt would shrink a wide picture without smoothing, which makes its text hard to read."""
        content = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource or not content:
            return content
        image, room = QImage.fromData(content), self.viewport().width() - 3 * _MARGIN
        width = round(min(image.width(), room) * self.devicePixelRatioF())
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(self.devicePixelRatioF())
        return image


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Inkprop manual")
        rank = {name: at for at, name in enumerate(_ORDER)}
        files = sorted(docs.FOLDER.glob("*.md"))
        self._files = sorted(files, key=lambda path: rank.get(path.stem, len(rank)))
        self.contents = described(QListWidget(), "Contents")
        self.contents.setWordWrap(True)
        self.contents.addItems(list(map(_title, self._files)))
        self.text = described(_Browser(openLinks=False), "The manual")
        self.text.document().setDocumentMargin(_MARGIN)
        self.setLayout(row((self.contents, 1), (self.text, 4), margin=8))
        self.addAction(action(self, "Close", self.close, Keys.Close, "Esc"))
        self.contents.currentRowChanged.connect(self._display)
        self.text.anchorClicked.connect(self._follow)
        self.resize(parent.size() * 0.9)

    def open_at(self, name: str) -> None:
        """`name` is a page's file name, without `.md`. Any other opens the first page."""
        names = [path.stem for path in self._files]
        self.show()
        self.contents.setCurrentRow(names.index(name) if name in names else 0)
        self.activateWindow()

    def _display(self, index: int) -> None:
        self.text.setSource(QUrl.fromLocalFile(self._files[index]))
        for heading in self._headings():
            style = heading.blockFormat()
            style.setTopMargin(_MARGIN)
            style.setBottomMargin(_MARGIN / 2)
            QTextCursor(heading).setBlockFormat(style)

    def _follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
            return
        if (path := docs.FOLDER / link.fileName()) in self._files:
            self.contents.setCurrentRow(self._files.index(path))
        for heading in self._headings():
            if _anchor(heading.text()) == link.fragment():
                top = self.text.document().documentLayout().blockBoundingRect(heading).top()
                self.text.verticalScrollBar().setValue(round(top))

    def _headings(self) -> list[QTextBlock]:
        document = self.text.document()
        blocks = map(document.findBlockByNumber, range(document.blockCount()))
        return [block for block in blocks if block.blockFormat().headingLevel()]


def _title(path: Path) -> str:
    return path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")


def _anchor(heading: str) -> str:
    """The name that Markdown links use for a heading."""
    return "".join(c for c in heading.lower().replace(" ", "-") if c.isalnum() or c in "-_")
