"""The sample under inspection: where it comes from, its true class, and the network's answer."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from inkprop.gui.state.workspace import Specimen, Workspace
from inkprop.gui.widgets.building import button, choice, column, label, panel, row
from inkprop.gui.widgets.canvas import Canvas
from inkprop.gui.widgets.images import ColourScale, ImageView, grey_image, heat_image, limit_of
from inkprop.model.ink import pen
from inkprop.model.inspection import tiny
from inkprop.model.inspection.trace import Trace

_SIDE = 110
_ABOUT_TINY = (
    "It sees a picture of 2×2 pixels, and should say whether the ink is a row or a column. "
    "It has not been trained. Its weights are round numbers, so you can check each step by hand."
)


class SpecimenPanel(QWidget):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._rng = np.random.default_rng()
        self._wants_sample = False
        self._classes: tuple[str, ...] = ()
        self._own: Specimen | None = None
        self._tiny = Specimen(tiny.IMAGE, tiny.LABEL)
        tip = "The tiny network is small enough to check every number by hand."
        self.network = choice("The network", ("The model in use", "A tiny network"), tip)
        self._about_tiny = label(_ABOUT_TINY, wrap=True)
        self._about_tiny.hide()
        self.canvas = Canvas("Draw one symbol here.", pen_width=9)
        self.canvas.setMinimumHeight(70)
        self.truth = choice("The right answer", tip="What the network should have said.")
        self.input = ImageView("The input, with the selected unit's receptive field", "", _SIDE)
        self.evidence = ImageView("Pixels for and against the answer", "", _SIDE)
        self.verdict = label(role="heading", wrap=True)
        self.sample = button("Take a sample", self.take_sample, "A random one from the data set.")
        scale = ColourScale()
        scale.set_ends("against", "for")
        self.setFixedWidth(2 * _SIDE + 10)
        clear = button("Clear", self.canvas.ink.clear)
        self._source = panel(column((self.canvas, 1), row(clear, self.sample)))
        self._source.setMaximumHeight(2 * _SIDE + 80)
        self.setLayout(
            column(
                self.network,
                (self._source, 100),
                self._about_tiny,
                row(label("Right answer"), (self.truth, 1)),
                self.verdict,
                row(column(self.input, None), column(self.evidence, scale, None)),
                label(
                    "Left: the input, and the part that the unit sees. "
                    "Right: the ink that supports the answer, and that opposes it.",
                    "muted",
                    wrap=True,
                ),
                None,
            )
        )
        self.canvas.ink.changed.connect(self._ink_changed)
        self.network.currentIndexChanged.connect(self._network_chosen)
        self.truth.activated.connect(self._truth_chosen)
        workspace.data.changed.connect(self._data_changed)

    @property
    def is_tiny(self) -> bool:
        return self.network.currentIndex() == 1

    @property
    def specimen(self) -> Specimen | None:
        return self._tiny if self.is_tiny else self._own

    def leave_tiny(self) -> None:
        self.network.setCurrentIndex(0)

    def mark(self, field: tuple[int, int, int, int] | None) -> None:
        self.input.display(self.input.image, field)

    def offer(self, specimen: Specimen) -> None:
        self._workspace.quick.cancel("specimen")
        self.canvas.ink.clear()
        self.leave_tiny()
        self._set(specimen)

    def take_sample(self) -> None:
        self._wants_sample = not (dataset := self._workspace.data.dataset)
        if dataset:
            samples = dataset.test if len(dataset.test) else dataset.train
            index = self._rng.integers(len(samples))
            self.offer(Specimen(samples.images[index], dataset.classes[samples.labels[index]]))
        else:
            self._workspace.data.need()

    def display(self, trace: Trace, classes: tuple[str, ...]) -> None:
        if classes != self._classes:
            self._classes = classes
            self.truth.clear()
            self.truth.addItems(classes)
        self.truth.setCurrentIndex(trace.label)
        chance = trace.probabilities[trace.answer]
        self.verdict.setText(
            f"It says {classes[trace.answer][:30]} ({chance:.1%}); loss {trace.loss:.3g}"
        )
        self.input.display(grey_image(trace.image))
        self.evidence.display(heat_image(trace.evidence, limit_of(trace.evidence)))

    def _data_changed(self) -> None:
        if self._wants_sample and self._workspace.data.dataset and not self.is_tiny:
            self.take_sample()

    def _ink_changed(self) -> None:
        if strokes := self.canvas.ink.strokes:
            self._wants_sample = False
            draw = partial(pen.draw_strokes, [strokes])
            self._workspace.quick.submit(
                "specimen", draw, lambda images: self._set(Specimen(images[0]))
            )

    def _truth_chosen(self) -> None:
        if self.is_tiny:
            self._tiny = self._tiny._replace(label=self.truth.currentText())
        elif self._own:
            self._own = self._own._replace(label=self.truth.currentText())
        self.changed.emit()

    def _network_chosen(self) -> None:
        self._source.setVisible(not self.is_tiny)
        self._about_tiny.setVisible(self.is_tiny)
        self._data_changed()
        self.changed.emit()

    def _set(self, specimen: Specimen) -> None:
        self._own, self._wants_sample = specimen, False
        self.changed.emit()
