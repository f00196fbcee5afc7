"""The Inspect page."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from inkprop.gui.inspect.diagram import Diagram
from inkprop.gui.inspect.explore_view import ExploreView
from inkprop.gui.inspect.fool_view import FoolView
from inkprop.gui.inspect.specimen_panel import SpecimenPanel
from inkprop.gui.inspect.training_bar import TrainingBar
from inkprop.gui.inspect.walk_view import WalkView
from inkprop.gui.state.workspace import Workspace
from inkprop.gui.train.trainer import Trainer
from inkprop.gui.widgets.actions import separator
from inkprop.gui.widgets.building import column, described, row
from inkprop.model.inspection.inspection import Inspection, Subject, inspect
from inkprop.model.inspection.tiny import tiny_model
from inkprop.model.inspection.trace import Quantity, Weight

EXPLORE, WALK, FOOL = range(3)
_TITLES = "Explore the layers", "Follow one weight", "Fool the network"


class InspectPage(QWidget):
    def __init__(self, workspace: Workspace, trainer: Trainer) -> None:
        super().__init__()
        self._workspace, self._worker = workspace, workspace.new_worker()
        self.inspection: Inspection | None = None
        self._subject: Subject | None = None  # until the user chooses, each sample gets its own
        self.specimen, self.diagram = SpecimenPanel(workspace), Diagram()
        self.explore, self.walk = ExploreView(self._worker), WalkView()
        self.fool, self.training = FoolView(self._worker), TrainingBar(trainer)
        self.views = described(QTabBar(expanding=False, drawBase=False), "Views")
        self._stack = QStackedWidget()
        for title, view in zip(_TITLES, (self.explore, self.walk, self.fool), strict=True):
            self.views.addTab(title)
            self._stack.addWidget(view)
        right = column(row(self.views, None, self.training), self.diagram, (self._stack, 1))
        self.setLayout(row(self.specimen, (right, 1), margin=10))
        steps = self.walk.previous_step, self.walk.next_step
        self.addActions([*self.specimen.canvas.ink.actions, separator(self), *steps])
        for signal in (self.specimen.changed, self.walk.rate_chosen, workspace.models.selected):
            signal.connect(self._inspect)
        self.views.currentChanged.connect(self._view_chosen)
        self.diagram.picked.connect(self._layer_picked)
        self.explore.moved.connect(self._show_place)
        self.explore.weight_chosen.connect(self._follow)
        self.walk.moved.connect(self._walked)
        self.walk.weight_wanted.connect(self._offer_weights)
        trainer.changed.connect(lambda: self.specimen.leave_tiny() if trainer.running else None)

    def showEvent(self, event: QShowEvent) -> None:
        if self.specimen.specimen is None:
            self.specimen.take_sample()
        self._inspect()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.inspection:
            self._inspect()  # the pictures hold the theme's colours

    def _inspect(self) -> None:
        if self.isVisible() and (specimen := self.specimen.specimen):
            load = tiny_model if self.specimen.is_tiny else self._workspace.models.current.load
            choices = self._subject, self.walk.chosen_rate
            self._worker.submit(
                "trace", lambda: inspect(load(), *specimen, *choices), self._arrived
            )

    def _arrived(self, inspection: Inspection) -> None:
        self.inspection = inspection
        self.specimen.display(inspection.trace, inspection.classes)
        for view in (self.walk, self.explore, self.fool):
            view.display(inspection)

    def _view_chosen(self, view: int) -> None:
        self._stack.setCurrentIndex(view)
        self.diagram.setVisible(view != FOOL)
        self._show_place()

    def _layer_picked(self, layer: int) -> None:
        (self.walk if self.views.currentIndex() == WALK else self.explore).jump_to(layer)

    def _offer_weights(self) -> None:
        if self.inspection:
            layer, position = self.inspection.walk.path.weight
            self.explore.look(layer, Quantity.WEIGHT_GRADIENT, position)
            self.views.setCurrentIndex(EXPLORE)

    def _follow(self, weight: Weight) -> None:
        assert self.inspection
        self._subject = Subject(self.inspection.network, weight)
        self.views.setCurrentIndex(WALK)
        self._inspect()

    def _walked(self) -> None:
        """Once the walk has begun, it keeps its weight when the sample or the model changes."""
        if self.inspection and self._subject != self.inspection.subject:
            self._subject = self.inspection.subject
            if not self._worker.idle:  # a trace that is being computed may follow another weight
                self._worker.cancel("trace")
                self._inspect()
        self._show_place()

    def _show_place(self) -> None:
        if not self.inspection:
            return
        trace, path, step = self.inspection.trace, self.inspection.walk.path, self.walk.step
        layers, field = [self.explore.layer], self.explore.field
        if self.views.currentIndex() == WALK and step:
            layers = [min(layer, len(trace.layers) - 1) for layer in step.layers]
            field = trace.receptive_field(layers[-1], path.units[layers[-1] + 1])
        self.diagram.display(trace.layers, layers)
        self.specimen.mark(None if self.views.currentIndex() == FOOL else field)
