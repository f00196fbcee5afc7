"""Teaches a line network one person's writing or one kind of form, while it keeps the rest."""

from inkprop.model.data.line_set import LineSet
from inkprop.model.errors import InkpropError
from inkprop.model.formats import Preparation
from inkprop.model.nn.model import Model
from inkprop.model.nn.settings import Settings
from inkprop.model.training.run import Run

_BATCH, _RATE = 32, 3e-4
_FEWEST_STEPS, _MOST_STEPS = 100, 400  # between them, two steps for each of the user's lines


def line_teaching(model: Model, lines: LineSet) -> Run:
    """A short run on a copy of the network. Generated lines fill the rest of each batch."""
    if model.preparation != Preparation.LINE:
        raise InkpropError(
            f"whole lines can teach only a line network, and “{model.name}” is not one"
        )
    if not len(lines):
        raise InkpropError("there are no lines to teach; correct some on the Draw or Read page")
    steps = min(max(2 * len(lines), _FEWEST_STEPS), max(_MOST_STEPS, len(lines) // 4))
    settings = Settings(
        model.network.text,
        batch_size=_BATCH,
        rate=_RATE,
        samples=steps * _BATCH,
        validation=0,
        fine_tuning=True,
    )
    return Run(settings, lines, f"{model.name}, taught", model.network.copy())
