"""Detects whether a run has diverged, and at which step."""

import math

from inkprop.model.errors import InkpropError
from inkprop.model.nn.history import History
from inkprop.model.nn.network import Network

LARGEST_LOSS = 1e30  # the curve shows this for a loss that is infinite or not a number
# As multiples of the loss at the start:
_BLOWN_UP = 3  # a run may recover from this
_HOPELESS = 400
_FRAMES = 100  # in a long line. The first batch of a line network may hold short lines only.


class Diverged(InkpropError):
    """The loss grew instead of shrinking, and the weights are useless."""


def finite(loss: float) -> float:
    return loss if loss < LARGEST_LOSS else LARGEST_LOSS


def has_blown_up(loss: float, history: History, network: Network) -> bool:
    return loss > _BLOWN_UP * _first_loss(history, network, loss)


def is_hopeless(loss: float, history: History, network: Network) -> bool:
    return loss >= min(_HOPELESS * _first_loss(history, network, loss), LARGEST_LOSS)


def explained(history: History) -> Diverged:
    settings, step = history.settings, history.blew_up_at or history.step
    cause = f"The learning rate of {settings.rate:g} is probably too high"
    if settings.weight_scale > 1:
        cause += f", or the initial weights' scale of {settings.weight_scale:g}"
    after = "" if step == history.step else f", and had not recovered by step {history.step:,}"
    return Diverged(
        f"training diverged at step {step:,}: the loss rose sharply{after}. "
        f"{cause}; try a tenth of it or less"
    )


def _first_loss(history: History, network: Network, latest: float) -> float:
    """At least that of a network that guesses, which is log(classes) for each answer."""
    untrained = math.log(network.classes) * (_FRAMES if network.reads_lines else 1)
    return max(history.curve[0].loss if history.curve else latest, untrained)
