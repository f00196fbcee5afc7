"""The Data page."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from inkprop.gui.data.confusion import Confusion
from inkprop.gui.data.lines import scores_of, summary_of
from inkprop.gui.data.ordering import caption_of, in_cell, mistakes
from inkprop.gui.data.own_tools import OwnTools
from inkprop.gui.data.selections import OwnSample, Selection, View, evaluation_of, view_of
from inkprop.gui.data.thumbnails import Thumbnails
from inkprop.gui.state.workspace import Specimen, Workspace
from inkprop.gui.widgets.building import card, choice, column, described, label, row
from inkprop.gui.widgets.pickers import DataPicker
from inkprop.gui.widgets.teach_button import TeachButton
from inkprop.model.arrays import Integers
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.library.samples import Kind
from inkprop.model.training.evaluation import Evaluation

if TYPE_CHECKING:
    from inkprop.model.training.line_evaluation import LineEvaluation

_MATRIX_GUIDE = (
    "Rows are the true classes, and columns the answers. Click a cell to see its samples."
)
_LINES_GUIDE = (
    "Each sample is read as a line of symbols. After you teach these lines, the score is too high: "
    "to measure the gain, open other lines of the same kind."
)


class DataPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.view: View | None = None
        self.evaluation: Evaluation | None = None
        self.line_scores: LineEvaluation | None = None
        self._answers: tuple[str, ...] = ()  # the classes of the model that was scored
        self._cell: tuple[int, int] | None = None
        self._loaded_for: tuple[object, ...] = ()
        self._scored_for: tuple[object, ...] = ()
        self.selection = choice("Which samples", Selection, letters=16)
        self.filter = choice("Class", letters=9)
        self.only_mistakes = described(
            QCheckBox("Mistakes only"), "Mistakes only", "The most confident first."
        )
        self.thumbnails, self.confusion = Thumbnails(), Confusion()
        self.caption, self.summary = (
            label(role="muted", wrap=True),
            label(role="heading", wrap=True),
        )
        self.own_tools = OwnTools(workspace, self._own_sample)
        self.teach = TeachButton(workspace.teacher)
        self.addActions(self.own_tools.commands)
        tools = row(
            DataPicker(workspace.data), self.selection, self.filter, self.only_mistakes, None
        )
        self._guide = label(_MATRIX_GUIDE, "muted", wrap=True)
        matrix = card(self.summary, self._guide, (self.confusion, 1000), None)
        left = column(
            tools, self.caption, (self.thumbnails, 1), row(self.own_tools, None, self.teach)
        )
        self.setLayout(row((left, 1), (matrix, 1), margin=12))
        self.own_tools.hide()
        self.teach.hide()
        self.selection.activated.connect(self._load)
        self.filter.activated.connect(lambda: self._pick(None))
        self.only_mistakes.clicked.connect(lambda: self._pick(None))
        self.confusion.picked.connect(lambda *cell: self._pick(cell))
        self.thumbnails.clicked.connect(self._clicked)
        self.thumbnails.opened.connect(self._inspect)
        workspace.data.changed.connect(self._data_changed)
        workspace.samples.changed.connect(self._load)
        workspace.models.selected.connect(self._load)
        workspace.models.selected.connect(self._score)

    def showEvent(self, event: QShowEvent) -> None:
        data = self._workspace.data
        if not data.source and data.loading is None:
            data.need()
        self._load()
        self._score()

    def hideEvent(self, event: QHideEvent) -> None:
        self._workspace.slow.cancel("score")
        self._scored_for = ()

    def _data_changed(self) -> None:
        """Data that the user opens is shown, in place of their own samples."""
        data = self._workspace.data
        if data.loading not in (None, data.source) and self.view and self.view.selection.is_own:
            self.selection.setCurrentText(Selection.TEST)
        self._load()

    def _load(self) -> None:
        data, selection = self._workspace.data, Selection(self.selection.currentText())
        drawings = self._own_drawings(selection.own_kind) if selection.own_kind else {}
        classes, slow = self._workspace.models.current.about.classes, self._workspace.slow
        own: object = [(path, drawing.label) for path, drawing in drawings.items()]
        if selection == Selection.OWN_CELLS:
            own = self._workspace.samples.cells, self._workspace.samples.cell_changes
        wanted = selection, data.source, data.dataset, classes, own
        if not (data.source or data.dataset) or data.loading is not None:
            self.caption.setText("Loading…")
        elif self.isVisible() and wanted != self._loaded_for:
            self._loaded_for = wanted
            slow.cancel("score")
            shown = selection, data.source, data.dataset, drawings, classes
            work = partial(view_of, *shown, slow.check)
            slow.submit("view", work, self._arrived, self._failed)
            self.caption.setText("Loading…")
        else:
            self._arrange()

    def _own_drawings(self, kind: Kind) -> dict[Path, Drawing]:
        """Those that the model has a class for come first, as only they are scored."""
        classes = self._workspace.models.current.about.classes
        drawings = self._workspace.samples.drawings[kind].items()
        return dict(sorted(drawings, key=lambda each: each[1].label not in classes))

    def _arrived(self, view: View) -> None:
        self.view = view
        for problem in view.problems:
            self._workspace.problem.emit(problem)
        chosen = self.filter.currentText()
        self.filter.clear()
        self.filter.addItems(["All classes", *view.dataset.classes])
        self.filter.setCurrentText(chosen)
        self.own_tools.setVisible(view.selection.is_own)
        is_users_data = view.selection.is_of_data_set and bool(view.dataset.source)
        self.teach.set_data(view.data if is_users_data else None)
        self.teach.setVisible(view.selection.is_own or is_users_data)
        self.confusion.setVisible(view.can_inspect)
        self._guide.setText(_LINES_GUIDE if view.lines else _MATRIX_GUIDE * view.can_inspect)
        self._workspace.slow.cancel("score")
        self._scored((), None, "Scoring…")
        self._score()

    def _failed(self, message: str) -> None:
        """The samples that are still shown may be of another data set, so they are removed."""
        self.view, self._loaded_for = None, ()
        self._scored((), None, "")
        self.thumbnails.lay_out(0)
        self.teach.hide()
        self.caption.clear()
        self._workspace.problem.emit(message)

    def _score(self) -> None:
        models, slow, view = self._workspace.models, self._workspace.slow, self.view
        entry, failed = models.current, partial(self._scored, (), None)
        wanted = view, entry.key, entry.about, view and view.lines and models.line.key
        if not (view and self.isVisible()) or wanted == self._scored_for:
            return
        self._scored_for = wanted
        if view.lines:
            work = partial(scores_of, view.lines, models.reader(), slow.check)
            slow.submit("score", work, self._lines_scored, failed)
        else:
            done = partial(self._scored, entry.about.classes, text="")
            slow.submit("score", partial(evaluation_of, view, entry, slow.check), done, failed)

    def _lines_scored(self, scores: "LineEvaluation") -> None:
        self.line_scores = scores
        self.summary.setText(summary_of(scores))
        self.only_mistakes.setEnabled(True)
        self._arrange()

    def _scored(self, classes: tuple[str, ...], evaluation: Evaluation | None, text: str) -> None:
        if classes != self._answers or evaluation is None:
            self._cell = None
        self.evaluation, self._answers, self.line_scores = evaluation, classes, None
        if evaluation:
            wrong, name = len(evaluation.mistakes()), self._workspace.models.current.about.name
            count = len(evaluation.samples)
            text = f"{name}: {evaluation.accuracy:.2%} right, {wrong:,} wrong of {count:,}"
        self.summary.setText(text or "The model in use has nothing to score here.")
        self.confusion.display(classes, evaluation)
        self.only_mistakes.setEnabled(evaluation is not None)
        self._arrange()

    def _pick(self, cell: tuple[int, int] | None) -> None:
        self._cell = cell
        if cell is None:
            self.confusion.clearSelection()
        else:
            self.filter.setCurrentIndex(0)
        self._arrange()

    def _arrange(self) -> None:
        if not (view := self.view):
            return
        samples, scores = view.dataset.test, self.evaluation or self.line_scores
        order: Integers = np.arange(len(samples))
        what = "Samples"
        if self.evaluation and self._cell:
            order, what = in_cell(self.evaluation, self._answers, *self._cell)
        elif scores and self.only_mistakes.isChecked():
            order, what = mistakes(scores)
        if self.filter.currentIndex() > 0:
            order = order[samples.labels[order] == self.filter.currentIndex() - 1]
        self.caption.setText(caption_of(view, what, len(order)))
        self.thumbnails.hint = "There are none."
        self.thumbnails.display(samples.images, order, self._describe)
        self.own_tools.allow_changes(view.selection.is_own and len(order) > 0)

    def _name(self, at: int) -> str | None:
        assert self.view
        index = self.view.dataset.test.labels[at]
        return self.view.dataset.classes[index] if index >= 0 else None

    def _scored_with(self, at: int) -> Evaluation | None:
        return self.evaluation if self.evaluation and at < len(self.evaluation.samples) else None

    def _describe(self, at: int) -> tuple[str, bool]:
        name, scored = self._name(at) or "none", self._scored_with(at)
        answer = self._answers[scored.answers[at]] if scored else name
        if self.line_scores and not self.line_scores.right[at]:
            answer = " ".join(self.line_scores.texts[at].split())
        return name if answer == name else f"{name}→{answer}", answer != name

    def _clicked(self, at: int) -> None:
        # Among the user's own samples, a click chooses what to relabel or delete.
        if self.view and not self.view.own:
            self._inspect(at)

    def _inspect(self, at: int) -> None:
        assert self.view
        if not self.view.can_inspect:
            return
        scored = self._scored_with(at)
        samples = scored.samples if scored else self.view.dataset.test
        self._workspace.specimen_offered.emit(Specimen(samples.images[at], self._name(at)), True)

    def _own_sample(self) -> tuple[Path, OwnSample] | None:
        at = self.thumbnails.current
        return self.view.own[at] if at is not None and self.view and self.view.own else None
