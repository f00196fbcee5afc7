"""The runs so far, with their settings and results."""

from itertools import cycle

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from inkprop.gui import theme
from inkprop.gui.model_actions import ModelActions
from inkprop.gui.state.model_list import LIVE, Entry
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.train.curves import Shown
from inkprop.gui.widgets.building import button, column, described, row
from inkprop.model.nn.history import History

_COLUMNS = (
    "Run",
    "Test",
    "Validation",
    "Time",
    "Epochs",
    "Batch",
    "Rate",
    "Optimiser",
    "Augment",
    "Styles",
    "Layers",
)
_SHOWN_AT_FIRST = 5


class RunsTable(QWidget):
    """The selected row is the model in use. A tick shows a run's curves."""

    changed = Signal()

    def __init__(self, workspace: Workspace, actions: ModelActions) -> None:
        super().__init__()
        self._workspace, self._models = workspace, workspace.models
        self._ticks = dict.fromkeys(workspace.recall("hidden_runs").splitlines(), False)
        self._entries: list[Entry] = []
        self.table = table = described(
            QTableWidget(0, len(_COLUMNS)), "Runs", "Tick a run to plot it."
        )
        table.setHorizontalHeaderLabels(_COLUMNS)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.horizontalHeader().setStretchLastSection(True)
        table.horizontalHeader().setMaximumSectionSize(600)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        table.setTabKeyNavigation(False)
        table.setWordWrap(False)
        buttons = []
        for action in (actions.rename, actions.delete, actions.resume):
            buttons.append(each := button(action.iconText(), action.trigger))
            each.setEnabled(action.isEnabled())
            action.enabledChanged.connect(each.setEnabled)
        self.setLayout(row((table, 1), column(*buttons, None)))
        table.itemChanged.connect(self._ticked)
        table.currentCellChanged.connect(lambda at, *_: self._models.select(self._entries[at].key))
        self._models.changed.connect(self._fill)
        self._models.selected.connect(self._follow)
        self._fill()

    def shown(self, live: History | None) -> list[Shown]:
        """The ticked runs, oldest first. `live` is the newest history of the run in training."""
        return [
            Shown(entry.key, entry.about.name, (entry.key == LIVE and live) or history, colour)
            for entry, colour in self._coloured()
            if self._is_ticked(entry) and (history := entry.about.history)
        ]

    def remember(self) -> None:
        hidden = [entry.key for entry in self._entries if self._ticks.get(entry.key) is False]
        self._workspace.remember("hidden_runs", "\n".join(hidden))

    def _coloured(self) -> list[tuple[Entry, str]]:
        colours = cycle([*theme.CURVES[-2:], *theme.CURVES[:-2]])  # the shipped two come first
        return list(zip(reversed(self._entries), colours, strict=False))

    def _is_ticked(self, entry: Entry) -> bool:
        recent = bool(entry.state) or (entry.is_saved and entry in self._entries[:_SHOWN_AT_FIRST])
        return self._ticks.get(entry.key, recent)

    def _fill(self) -> None:
        self._entries = list(reversed(self._models.entries.values()))
        if LIVE not in self._models.entries:
            self._ticks.pop(LIVE, None)
        self.table.blockSignals(True)
        self.table.setRowCount(0)
        self.table.setRowCount(len(self._entries))
        for at, (entry, colour) in enumerate(reversed(self._coloured())):
            name, *others = map(QTableWidgetItem, _cells(entry))
            name.setData(Qt.ItemDataRole.DecorationRole, QColor(colour))
            name.setCheckState(
                Qt.CheckState.Checked if self._is_ticked(entry) else Qt.CheckState.Unchecked
            )
            for place, item in enumerate([name, *others]):
                self.table.setItem(at, place, item)
        self.table.blockSignals(False)
        self._follow()
        self.changed.emit()

    def _follow(self) -> None:
        keys = [entry.key for entry in self._entries]
        if (
            self._models.current.key in keys
            and (at := keys.index(self._models.current.key)) != self.table.currentRow()
        ):
            self.table.blockSignals(True)
            self.table.setCurrentCell(at, 0)
            self.table.blockSignals(False)

    def _ticked(self, item: QTableWidgetItem) -> None:
        self._ticks[self._entries[item.row()].key] = item.checkState() == Qt.CheckState.Checked
        self.changed.emit()


def _cells(entry: Entry) -> list[str]:
    about, history = entry.about, entry.about.history
    if history is None:
        return [about.name, *[""] * (len(_COLUMNS) - 2), about.layers]
    settings, validation = history.settings, history.validation_accuracy
    results = [
        about.outcome,
        "" if validation is None else f"{validation:.2%}",
        f"{history.seconds:,.1f} s",
    ]
    return [
        about.name[:40],
        *([entry.state, "", ""] if entry.state else results),
        *(f"{settings.epochs}", f"{settings.batch_size}", f"{settings.rate:g}", settings.optimiser),
        *(f"{share:g}" if share else "off" for share in (settings.augment, settings.styles)),
        about.layers,
    ]
