"""The charts of accuracy and loss."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from inkprop.model.nn.history import History, Point
from inkprop.model.nn.network import Network
from inkprop.model.training.chart import PERCENT, Chart, Mark, Series, Span, Style
from inkprop.model.training.watching.recording import Recording

_SMALLEST_ERROR, _SMALLEST_LOSS = 0.01, 1e-4  # a log scale has no zero
_FEWEST_STEPS = 10  # along the axis, so that its labels are whole numbers
_MOST_MARKS = 20  # for each run
_LONGEST_NAME = 30  # letters; a longer one would cover the curves


class Plotted(NamedTuple):
    """A run, as the charts need it."""

    name: str
    history: History
    colour: str
    recording: Recording | None = None


def accuracy_chart(runs: Sequence[Plotted], seconds: bool = False, log: bool = False) -> Chart:
    """On a log scale it shows the error, so that 98% and 99% lie far apart."""

    def shown(accuracy: float) -> float:
        return max(100 * (1 - accuracy), _SMALLEST_ERROR) if log else 100 * accuracy

    series = _curves(runs, seconds, lambda p: (p.accuracy, p.validation_accuracy), shown)
    title = "Error (%)" if log else "Accuracy (%)"
    return _over_time(runs, seconds, title, series, log, None if log else PERCENT)


def loss_charts(runs: Sequence[Plotted], seconds: bool = False, log: bool = False) -> list[Chart]:
    """One for each kind of loss, since their values cannot be compared."""
    charts = []
    for name in dict.fromkeys(loss_name(run.history) for run in runs):
        alike = [run for run in runs if loss_name(run.history) == name]
        series = _curves(
            alike, seconds, lambda p: (p.loss, p.validation_loss), lambda y: max(y, _SMALLEST_LOSS)
        )
        # A loss that rises sharply leaves the plot, so that the other curves are not flattened.
        start = min((run.history.curve[0].loss for run in alike if run.history.curve), default=1)
        top = min(max((max(each.y) for each in series), default=1), 2 * max(start, 1))
        charts.append(_over_time(alike, seconds, name, series, log, None if log else (0, top)))
    return charts


def loss_name(history: History) -> str:
    smoothing = history.settings.smoothing
    return _loss_of(history.settings.layers) + (f", smoothing {smoothing:g}" if smoothing else "")


def _curves(
    runs: Sequence[Plotted],
    seconds: bool,
    figures: Callable[[Point], tuple[float, float | None]],
    shown: Callable[[float], float],
) -> list[Series]:
    series = []
    for run in runs:
        history = run.history
        is_measured = history.validation_accuracy is not None and not history.validation_is_rough
        for which, style, named in (
            (0, Style.DASHED, not is_measured),
            (1, Style.BOLD if is_measured else Style.DOTTED, is_measured),
        ):
            known = [
                (point.seconds if seconds else point.step, shown(figure))
                for point in history.curve
                if (figure := figures(point)[which]) is not None
            ]
            if known:
                x, y = zip(*known, strict=True)
                series.append(Series(run.name if named else "", x, y, run.colour, style))
    return series


def _over_time(
    runs: Sequence[Plotted],
    seconds: bool,
    title: str,
    series: list[Series],
    log: bool,
    y_range: Span | None,
) -> Chart:
    marks = []
    for name, history, colour, _ in runs:
        marks += [
            Mark(change.seconds if seconds else change.step, change.text, colour)
            for change in history.changes[-_MOST_MARKS:]
        ]
        if history.diverged:
            step = history.blew_up_at or history.step
            at = next(point for point in history.curve if point.step >= step)
            text = (
                f"{name} diverged" if len(runs) > 1 and len(name) <= _LONGEST_NAME else "diverged"
            )
            marks.append(Mark(at.seconds if seconds else step, text, colour))
    x_title, reach = ("Seconds", 1) if seconds else ("Steps", _FEWEST_STEPS)
    return Chart(x_title, title, tuple(series), log, y_range, reach, tuple(marks))


@lru_cache(maxsize=64)
def _loss_of(layers: str) -> str:
    name = Network(layers).loss.name
    return name[0].upper() + name[1:]
