"""Relabel and Delete for the user's own samples, with Undo."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QWidget

from inkprop.gui.state.workspace import Workspace
from inkprop.gui.widgets import dialogs
from inkprop.gui.widgets.actions import Change, action, action_button, undo_actions
from inkprop.gui.widgets.building import row
from inkprop.gui.widgets.line_entry import ask_for_line
from inkprop.gui.widgets.teach_button import TeachButton
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.library import samples
from inkprop.model.library.samples import Kind


class OwnTools(QWidget):
    def __init__(self, workspace: Workspace, chosen: Callable[[], Path | None]) -> None:
        """`chosen` gives the path of the sample that the user has chosen."""
        super().__init__()
        self._workspace, self._chosen = workspace, chosen
        self._history = QUndoStack(self)
        self._relabel = action(self, "Re&label…", self._ask_for_label)
        self._delete = action(self, "&Delete", partial(self._change, None), "Del", "Backspace")
        self.commands = [self._relabel, self._delete, *undo_actions(self._history, self)]
        self.relabel, self.delete, self.undo, self.redo = map(action_button, self.commands)
        teach = TeachButton(workspace.teacher)
        self.setLayout(row(self.relabel, self.delete, self.undo, self.redo, None, teach))
        self.allow_changes(False)

    def allow_changes(self, allowed: bool) -> None:
        self._relabel.setEnabled(allowed)
        self._delete.setEnabled(allowed)

    def _sample(self) -> tuple[Path, Drawing] | None:
        path = self._chosen()
        drawing = self._workspace.samples.get(path) if path else None
        return (path, drawing) if path and drawing else None

    def _ask_for_label(self) -> None:
        if not (sample := self._sample()):
            return
        path, drawing = sample
        if samples.kind_of(path) == Kind.LINE:
            ask_for_line(self, str(drawing.label), self._change)
        else:
            classes = self._workspace.models.current.about.classes
            dialogs.ask_choice(self, "What is it?", classes, str(drawing.label), self._change)

    def _change(self, label: str | None) -> None:
        """None deletes the sample."""
        if sample := self._sample():
            path, before = sample
            after = before._replace(label=label) if label else None
            do, undo = (partial(self._workspace.samples.store, path, d) for d in (after, before))
            self._history.push(Change("relabel" if label else "delete", do, undo))
