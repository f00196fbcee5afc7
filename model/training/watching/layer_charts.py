"""The charts that compare a network's layers."""

import math
from collections.abc import Sequence

from inkprop.model.training.chart import PERCENT, Chart, Series, Style
from inkprop.model.training.curve_charts import Plotted

_SMALLEST_GRADIENT = 1e-12  # a log scale has no zero
_MOST_NAMES = 6  # of layers, along an axis


def layer_charts(runs: Sequence[Plotted], step: int) -> tuple[Chart, Chart]:
    """Each layer's size of gradient, and its share of dead or saturated units, at one step."""
    recorded = [(run, run.recording) for run in runs if run.recording and run.recording.snapshots]
    gradients, stuck = [], []
    for run, recording in recorded:
        if snapshot := recording.at(step):
            sizes = [max(size, _SMALLEST_GRADIENT) for size in snapshot.gradients]
            gradients.append(_by_layer(run, sizes))
            stuck.append(_by_layer(run, [100 * share for share in snapshot.stuck]))
    # One scale for the whole run, so that the steps can be compared.
    every = [
        max(size, _SMALLEST_GRADIENT)
        for _, recording in recorded
        for snapshot in recording.snapshots
        for size in snapshot.gradients
        if math.isfinite(size)
    ] or [1]
    weighted = _shared_names([recording.weighted_layers for _, recording in recorded])
    activations = _shared_names([recording.activations for _, recording in recorded])
    return (
        Chart(
            "Layer, from input to output",
            "Size of the gradient",
            tuple(gradients),
            log=True,
            y_range=(min(every) / 3, max(every) * 3),
            x_names=weighted,
        ),
        Chart(
            "Activation",
            "Dead or saturated (%)",
            tuple(stuck),
            y_range=PERCENT,
            x_names=activations,
        ),
    )


def _by_layer(run: Plotted, values: list[float]) -> Series:
    return Series(run.name, tuple(range(len(values))), tuple(values), run.colour, Style.POINTS)


def _shared_names(words: list[list[str]]) -> tuple[str, ...]:
    """Each layer's word if all the runs agree and there is room, and otherwise its number."""
    count = max(map(len, words), default=0)
    if count <= _MOST_NAMES and all(each == words[0] for each in words):
        return tuple(words[0]) if words else ()
    return tuple(str(number + 1) for number in range(count))
