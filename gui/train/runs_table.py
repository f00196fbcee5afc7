"""The runs so far, with their settings and results."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableWidget, QTableWidgetItem, QWidget

from inkprop.gui.model_actions import ModelActions
from inkprop.gui.state.model_entry import Entry, Role
from inkprop.gui.state.model_list import LIVE
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.train.views.curves import ABOUT_LINE_ACCURACY
from inkprop.gui.widgets.actions import action_button
from inkprop.gui.widgets.building import column, described, row, tooltip
from inkprop.model.training.chart import COLOURS

_COLUMNS = ("Run", "Test", "Validation", "Time", "Epochs", "Batch", "Rate", "Optimiser", "Layers")
_SHOWN_AT_FIRST = 5
_FEWEST_ROWS = 4  # with the headings
_MEASURED_ROWS = 20  # for the columns' widths; hundreds would stall the window
_WIDEST_COLUMN = 0.42  # of the table


class RunsTable(QWidget):
    """The selected row is the model in use. A tick shows a run's curves."""

    changed = Signal()

    def __init__(self, workspace: Workspace, actions: ModelActions) -> None:
        super().__init__()
        self._workspace, self._models = workspace, workspace.models
        self._ticks = dict.fromkeys(workspace.recall("hidden_runs").splitlines(), False)
        self._entries: list[Entry] = []  # the newest first
        self._colours: dict[str, str] = {}  # by key, the oldest first
        self.table = table = described(
            QTableWidget(0, len(_COLUMNS)), "Runs", "Tick a run to plot it."
        )
        table.setHorizontalHeaderLabels(_COLUMNS)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.horizontalHeader().setResizeContentsPrecision(_MEASURED_ROWS)
        table.horizontalHeader().setStretchLastSection(True)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        table.verticalHeader().hide()
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        table.setTabKeyNavigation(False)
        table.setWordWrap(False)
        table.setMinimumHeight(_FEWEST_ROWS * self._row_height() + 4)
        table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        buttons = map(action_button, (actions.rename, actions.delete))
        self.setLayout(row((table, 1), column(*buttons, None)))
        table.itemChanged.connect(self._ticked)
        table.currentCellChanged.connect(lambda at, *_: self._models.select(self._entries[at].key))
        self._models.changed.connect(self._fill)
        self._models.selected.connect(self._follow)
        self._fill()

    def ticked(self) -> list[Entry]:
        """The oldest first."""
        return [entry for entry in reversed(self._entries) if self._is_ticked(entry)]

    def colour(self, entry: Entry) -> str:
        return self._colours[entry.key]

    def remember(self) -> None:
        hidden = [entry.key for entry in self._entries if self._ticks.get(entry.key) is False]
        self._workspace.remember("hidden_runs", "\n".join(hidden))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.table.horizontalHeader().setMaximumSectionSize(int(_WIDEST_COLUMN * self.width()))
        self.table.verticalHeader().setDefaultSectionSize(self._row_height())

    def _row_height(self) -> int:
        return self.fontMetrics().height() + 6

    def _is_ticked(self, entry: Entry) -> bool:
        own = entry.is_saved or bool(entry.state)
        return self._ticks.get(entry.key, own and entry in self._entries[:_SHOWN_AT_FIRST])

    def _list(self) -> None:
        """A run's key changes when it is saved or resumed, but it keeps its colour."""
        entries = self._models.entries
        kept_colours = {
            old.about.name: self._colours[old.key]
            for old in self._entries
            if old.key == LIVE or old.key not in entries
        }
        self._colours = {key: old for key, old in self._colours.items() if key in entries}
        for key, entry in entries.items():
            choices = COLOURS if entry.is_saved or entry.state else COLOURS[::-1]
            least_used = min(choices, key=list(self._colours.values()).count)
            self._colours.setdefault(key, kept_colours.get(entry.about.name, least_used))
        self._entries = [entries[key] for key in reversed(self._colours)]

    def _fill(self) -> None:
        self._list()
        if LIVE not in self._models.entries:
            self._ticks.pop(LIVE, None)
        self.table.blockSignals(True)
        self.table.setRowCount(0)
        self.table.setRowCount(len(self._entries))
        for at, entry in enumerate(self._entries):
            name, *others = map(QTableWidgetItem, _cells(entry))
            name.setData(Qt.ItemDataRole.DecorationRole, QColor(self.colour(entry)))
            name.setToolTip(tooltip(entry.about.name))
            if entry.role == Role.LINES:
                others[_COLUMNS.index("Validation") - 1].setToolTip(tooltip(ABOUT_LINE_ACCURACY))
            name.setCheckState(
                Qt.CheckState.Checked if self._is_ticked(entry) else Qt.CheckState.Unchecked
            )
            for place, item in enumerate([name, *others]):
                self.table.setItem(at, place, item)
        self.table.blockSignals(False)
        self._follow()
        self.changed.emit()

    def _follow(self) -> None:
        keys, key = [entry.key for entry in self._entries], self._models.chosen.key
        if key in keys and keys.index(key) != self.table.currentRow():
            self.table.blockSignals(True)
            self.table.setCurrentCell(keys.index(key), 0)
            self.table.blockSignals(False)

    def _ticked(self, item: QTableWidgetItem) -> None:
        self._ticks[self._entries[item.row()].key] = item.checkState() == Qt.CheckState.Checked
        self.changed.emit()


def _cells(entry: Entry) -> list[str]:
    about, history = entry.about, entry.about.history
    if history is None:
        return [about.name, *[""] * (len(_COLUMNS) - 2), about.layers]
    settings = history.settings
    validation = history.validation_text
    if validation and entry.role == Role.LINES:
        validation += " of whole lines"
    so_far = ("", "") if entry.key == LIVE else (validation, f"{history.seconds:,.1f} s")
    return [
        *(about.name, entry.state or about.outcome, *so_far),
        *(f"{settings.epochs}", f"{settings.batch_size}", f"{settings.rate:g}", settings.optimiser),
        about.layers,
    ]
