"""Gathers a run's curves, at a cost and a size that don't grow with its length."""

import csv
import io
from collections.abc import Iterable
from dataclasses import astuple, fields

import numpy as np

from inkprop.model.nn.backpropagation import Outcome
from inkprop.model.nn.history import History, Point

MOST_POINTS = 600


class Tally:
    """The batches since the last point."""

    def __init__(self) -> None:
        self.loss = 0.0
        self.samples = self.right = self.judged = 0

    def add(self, outcome: Outcome, samples: int, judged: int) -> None:
        """`judged` leaves out the samples that have no right answer."""
        self.loss += outcome.loss
        self.right += outcome.right
        self.samples += samples
        self.judged += judged

    def point(self, step: int, seconds: float) -> Point:
        return Point(step, seconds, self.loss / self.samples, self.right / max(self.judged, 1))


def extended(curve: tuple[Point, ...], point: Point) -> tuple[Point, ...]:
    """The curve with one more point, and once it is full, without the one least missed."""
    curve = (*curve, point)
    if len(curve) <= MOST_POINTS:
        return curve
    # Curves change fastest early on, so gaps are measured against the square root of the step.
    places = np.sqrt([point.step for point in curve])
    worth = [1 if point.validation_loss is None else 4 for point in curve[1:-1]]
    spare = 1 + int(((places[2:] - places[:-2]) * worth).argmin())
    return curve[:spare] + curve[spare + 1 :]


def as_csv(runs: Iterable[tuple[str, History]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["run", *(field.name for field in fields(Point))])
    for name, history in runs:
        # A spreadsheet would run a name such as =1+1 as a formula.
        safe = "'" + name if name.lstrip().startswith(("=", "+", "-", "@")) else name
        writer.writerows([safe, *astuple(point)] for point in history.curve)
    return text.getvalue()
