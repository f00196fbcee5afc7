"""Teaches a line network one person's writing or one kind of form, while it keeps the rest."""

from dataclasses import replace

import numpy as np

from inkprop.model.data.line_set import LineSet
from inkprop.model.errors import InkpropError
from inkprop.model.formats import Preparation
from inkprop.model.nn.model import Model
from inkprop.model.nn.settings import Settings
from inkprop.model.reading.classifier import is_shipped
from inkprop.model.training.run import Run

_BATCH = 32
_PICTURE_RATE, _DRAWING_RATE = 1.2e-3, 3e-4  # drawings vary less, so they are overfitted sooner
_ENOUGH, _FEW = 300, 30  # pictures; with fewer the rate is lower, or other pictures get worse
_FEWEST_STEPS, _MOST_STEPS = 100, 360  # between them, two steps for each of the user's lines


def line_teaching(model: Model, lines: LineSet) -> Run:
    """A short run on a copy of the network. Batches of generated lines keep it from forgetting."""
    if model.preparation != Preparation.LINE:
        raise InkpropError(
            f"whole lines can teach only a line network, and “{model.name}” is not one"
        )
    if not len(lines):
        raise InkpropError("there are no lines to teach; correct some on the Draw or Read page")
    steps = min(max(2 * len(lines), _FEWEST_STEPS), max(_MOST_STEPS, len(lines) // 4))
    are_pictures = all(isinstance(ink, np.ndarray) for ink in lines.inks)
    picture_rate = _PICTURE_RATE * min(max(len(lines), _FEW), _ENOUGH) / _ENOUGH
    settings = Settings(
        model.network.text,
        batch_size=_BATCH,
        rate=picture_rate if are_pictures else _DRAWING_RATE,
        samples=steps * _BATCH,
        validation=0,
        fine_tuning=True,
    )
    run = Run(settings, lines, f"{model.name}, taught", model.network.copy())
    knows_no_drawings = is_shipped(model, "lines") or (
        model.history and model.history.pictures_only
    )
    run.history = replace(run.history, pictures_only=are_pictures and bool(knows_no_drawings))
    return run
