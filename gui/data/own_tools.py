"""Relabel and Delete for the user's own samples, with Undo."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QWidget

from inkprop.gui.data.selections import OwnSample
from inkprop.gui.state.sample_list import CheckedCell
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.widgets import dialogs
from inkprop.gui.widgets.actions import Change, action, action_button, undo_actions
from inkprop.gui.widgets.building import row
from inkprop.gui.widgets.line_entry import ask_for_line
from inkprop.model.library import samples
from inkprop.model.library.samples import Kind


class OwnTools(QWidget):
    def __init__(
        self, workspace: Workspace, chosen: Callable[[], tuple[Path, OwnSample] | None]
    ) -> None:
        """`chosen` gives the sample that the user has chosen, with its path."""
        super().__init__()
        self._workspace, self._chosen = workspace, chosen
        self._history = QUndoStack(self)
        self._relabel = action(self, "Re&label…", self._ask_for_label)
        self._delete = action(self, "&Delete", self._delete_chosen, "Del", "Backspace")
        self.commands = [self._relabel, self._delete, *undo_actions(self._history, self)]
        self.relabel, self.delete, self.undo, self.redo = map(action_button, self.commands)
        self.setLayout(row(self.relabel, self.delete, self.undo, self.redo))
        self.allow_changes(False)

    def allow_changes(self, allowed: bool) -> None:
        self._relabel.setEnabled(allowed)
        self._delete.setEnabled(allowed)

    def _ask_for_label(self) -> None:
        if not (chosen := self._chosen()):
            return
        path, sample = chosen
        relabel = partial(self._change, path, sample)
        if isinstance(sample, CheckedCell) or samples.kind_of(path) == Kind.LINE:
            ask_for_line(self, str(sample.label), relabel)
        else:
            classes = self._workspace.models.current.about.classes
            dialogs.ask_choice(self, "What is it?", classes, str(sample.label), relabel)

    def _delete_chosen(self) -> None:
        if chosen := self._chosen():
            self._change(*chosen, None)

    def _change(self, path: Path, before: OwnSample, label: str | None) -> None:
        """None deletes the sample."""
        after = before._replace(label=label) if label else None
        sample_list = self._workspace.samples
        is_cell = isinstance(before, CheckedCell)
        store: Callable[..., None] = sample_list.store_cell if is_cell else sample_list.store
        do, undo = (partial(store, path, each) for each in (after, before))
        self._history.push(Change("relabel" if label else "delete", do, undo))
