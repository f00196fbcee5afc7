"""Help: a window that shows the manual, which is installed with the app."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextBlock, QTextCursor, QTextLength
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from inkprop import docs
from inkprop.gui.widgets.actions import Keys, action
from inkprop.gui.widgets.building import described, row

# These come first, in this order. Any other page follows.
_ORDER = ("using", "draw", "read", "tables", "train", "inspect", "lesson", "own-code")
_PARAGRAPH_GAP = 8


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Inkprop manual")
        rank = {name: at for at, name in enumerate(_ORDER)}
        files = sorted(docs.FOLDER.glob("*.md"))
        self._files = sorted(files, key=lambda path: rank.get(path.stem, len(rank)))
        self.contents = described(QListWidget(wordWrap=True), "Contents")
        self.contents.addItems(list(map(_title, self._files)))
        self.text = described(QTextBrowser(openLinks=False), "The manual")
        self.text.document().setDocumentMargin(18)
        self.setLayout(row((self.contents, 1), (self.text, 4), margin=8))
        self.addAction(action(self, "Close", self.close, Keys.Close, "Esc"))
        self.contents.currentRowChanged.connect(self._display)
        self.text.anchorClicked.connect(self._follow)
        self.resize(parent.size() * 0.9)

    def open_at(self, name: str) -> None:
        """`name` is that of a page's file, without its suffix."""
        names = [path.stem for path in self._files]
        self.contents.setCurrentRow(names.index(name) if name in names else 0)
        self.show()
        self.activateWindow()

    def _display(self, index: int) -> None:
        self.text.setSource(QUrl.fromLocalFile(self._files[index]))
        edit = QTextCursor(self.text.document())
        edit.beginEditBlock()
        for block in self._blocks():
            _make_readable(block)
        edit.endEditBlock()

    def _follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
            return
        if (path := docs.FOLDER / link.fileName()) in self._files:
            self.contents.setCurrentRow(self._files.index(path))
        for block in self._blocks():
            if block.blockFormat().headingLevel() and _anchor(block.text()) == link.fragment():
                top = self.text.document().documentLayout().blockBoundingRect(block).top()
                self.text.verticalScrollBar().setValue(round(top))

    def _blocks(self) -> Iterator[QTextBlock]:
        document = self.text.document()
        return map(document.findBlockByNumber, range(document.blockCount()))


def _title(path: Path) -> str:
    return path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")


def _anchor(heading: str) -> str:
    """The name that Markdown links use for a heading."""
    return "".join(c for c in heading.lower().replace(" ", "-") if c.isalnum() or c in "-_")


def _make_readable(block: QTextBlock) -> None:
    """Leave room above a heading, and shrink pictures to the window's width."""
    cursor, style = QTextCursor(block), block.blockFormat()
    if style.headingLevel():
        style.setTopMargin(2 * _PARAGRAPH_GAP)
        style.setBottomMargin(_PARAGRAPH_GAP)
        cursor.setBlockFormat(style)
    for span in block.textFormats():
        if span.format.isImageFormat():
            picture = span.format.toImageFormat()
            picture.setMaximumWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
            cursor.setPosition(block.position() + span.start)
            cursor.setPosition(cursor.position() + span.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(picture)
