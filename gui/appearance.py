"""The theme and the size of the whole interface, as the user chose them."""

from functools import partial

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QFont
from PySide6.QtWidgets import QApplication, QMenu, QTableView, QWidget

from inkprop.gui import theme
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.widgets.actions import Keys, action

SCALES = (0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0)
_SMALLEST_WINDOW = QSize(960, 520)  # at a scale of 1; in a smaller window, a page has to scroll
_ALWAYS_ALLOWED = 1.25
_NO_LIMIT = 2**24 - 1  # Qt's maximum size for a widget that has none


class Appearance(QObject):
    """Qt has no zoom. So this scales the font, the style sheet, and each size that was set."""

    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._window = workspace, window
        self._font = QApplication.font()
        self.scale = 1.0
        self.set_theme(workspace.recall("theme", "System"))
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)

    def menu_items(self) -> list[QAction | QMenu]:
        item, themes, group = (
            partial(action, self),
            QMenu("The&me", self._window),
            QActionGroup(self),
        )
        for name in theme.CHOICES:
            choice = group.addAction(item(name, partial(self.set_theme, name)))
            choice.setCheckable(True)
            choice.setChecked(name == self.theme_name)
        themes.addActions(group.actions())
        return [
            item("&Larger", partial(self.zoom, 1), Keys.ZoomIn, "Ctrl++", "Ctrl+="),
            item("&Smaller", partial(self.zoom, -1), Keys.ZoomOut, "Ctrl+-"),
            item("&Usual size", partial(self.zoom, 0), "Ctrl+0"),
            item("&Full screen", self._fill_screen, "F11", Keys.FullScreen, "Ctrl+Shift+F"),
            themes,
        ]

    def restore_scale(self) -> None:
        """To be called once the window is built."""
        saved = self._workspace.recall("scale")
        self._rescale(next((scale for scale in self._scales() if str(scale) == saved), 1.0))

    def set_theme(self, name: str) -> None:
        self.theme_name = name
        self._workspace.remember("theme", name)
        self._apply_theme()

    def zoom(self, steps: int) -> None:
        """Go up or down in `SCALES`. With 0 steps, go back to the usual size."""
        scales = self._scales()
        at = min(max(SCALES.index(self.scale) + steps, 0), len(scales) - 1)
        scale = scales[at] if steps else 1.0
        limit = ", the largest that fits this screen" if scale == self.scale and steps > 0 else ""
        self._rescale(scale)
        self._workspace.remember("scale", str(scale))
        self._workspace.notice.emit(f"Size: {scale:.0%}{limit}")

    def close(self) -> None:
        """The font belongs to the application, which may outlive this window."""
        if self.scale != 1:
            QApplication.setFont(self._font)

    def _fill_screen(self) -> None:
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _follow_system_theme(self) -> None:
        self._apply_theme()

    def _scales(self) -> list[float]:
        room, needed = self._window.screen().size(), _SMALLEST_WINDOW
        fits = min(room.width() / needed.width(), room.height() / needed.height())
        return [scale for scale in SCALES if scale <= max(fits, _ALWAYS_ALLOWED)]

    def _apply_theme(self, ratio: float = 1.0) -> None:
        """A new style sheet resets the fonts that widgets have set, so those are set again."""
        widgets = [w for w in self._window.findChildren(QWidget) if not w.isWindow()]
        own_fonts = {w: w.font() for w in widgets if w.testAttribute(Qt.WidgetAttribute.WA_SetFont)}
        if ratio != 1:
            for widget in widgets:
                _scale_sizes(widget, ratio)
            QApplication.setFont(_scaled(self._font, self.scale))
        theme.apply(self.theme_name, self.scale)
        for widget, font in own_fonts.items():
            widget.setFont(_scaled(font, ratio))

    def _rescale(self, scale: float) -> None:
        ratio, self.scale = scale / self.scale, scale
        if ratio == 1:
            return
        self._apply_theme(ratio)
        if not (self._window.isMaximized() or self._window.isFullScreen()):
            wanted = self._window.size().expandedTo(_SMALLEST_WINDOW * scale)
            self._window.resize(wanted.boundedTo(self._window.screen().availableSize()))


def _scaled(font: QFont, ratio: float) -> QFont:
    scaled = QFont(font)
    scaled.setPointSizeF(font.pointSizeF() * ratio)
    return scaled


def _scale_sizes(widget: QWidget, ratio: float) -> None:
    if isinstance(widget, QTableView):
        rows = widget.verticalHeader()
        rows.setDefaultSectionSize(round(rows.defaultSectionSize() * ratio))
    least, most = widget.minimumSize(), widget.maximumSize()
    width, height = (n if n == _NO_LIMIT else round(n * ratio) for n in most.toTuple())
    if least.width() or least.height() or (width, height) != most.toTuple():
        widget.setMinimumSize(round(least.width() * ratio), round(least.height() * ratio))
        widget.setMaximumSize(width, height)
