"""The steps at which a run's curves get a point, and the curves as CSV."""

import csv
import io
from collections.abc import Iterable
from dataclasses import astuple, fields
from functools import lru_cache
from typing import Protocol, TypeVar

import numpy as np

from inkprop.model.nn.history import History, Point
from inkprop.model.reading.sheets.values import looks_like_formula

MOST_POINTS = 600  # in a whole curve, with all its changes and added epochs
_FEWEST_PLANNED, _MOST_PLANNED = 26, 200
_VALIDATED_SHARE = 0.1  # samples validated for each sample learned from, in a long run
_AFTER_A_CHANGE = (0, 3, 10)  # steps
_COLUMNS = [field.name for field in fields(Point)]


def point_is_due(history: History, batch_size: int) -> bool:
    """It depends on steps and never on the clock, so a repeated run has the same points."""
    if not history.tally.samples:
        return False
    steps = history.steps - history.first_step
    affordable = _VALIDATED_SHARE * steps * batch_size / max(history.validation_count or 0, 1)
    count = min(max(int(affordable), _FEWEST_PLANNED), _MOST_PLANNED)
    since_change = history.step - history.changes[-1].step if history.changes else None
    return (
        history.step - history.first_step in _planned(steps, count)
        or since_change in _AFTER_A_CHANGE
        or history.finished
    )


@lru_cache(maxsize=8)
def _planned(steps: int, count: int) -> frozenset[int]:
    """A network changes fastest at the start, so the gaps grow: point k lies at about k²."""
    return frozenset({1, *(max(k, steps * k**2 // count**2) for k in range(2, count + 1))})


class _AtStep(Protocol):
    @property
    def step(self) -> int: ...


Item = TypeVar("Item", bound=_AtStep)


def extended(items: tuple[Item, ...], item: Item, most: int = MOST_POINTS) -> tuple[Item, ...]:
    """One more point or snapshot. Above `most`, the one nearest to its neighbours is removed."""
    items = (*items, item)
    if len(items) <= most:
        return items
    places = np.sqrt([each.step for each in items])
    spare = 1 + int((places[2:] - places[:-2]).argmin())
    return items[:spare] + items[spare + 1 :]


def curve_csv(history: History) -> str:
    return _csv([_COLUMNS, *map(astuple, history.curve)])


def curves_csv(runs: Iterable[tuple[str, History]]) -> str:
    """Several runs, with the run's name in the first column."""
    rows: list[Iterable[object]] = [["run", *_COLUMNS]]
    for name, history in runs:
        safe = f"'{name}" if looks_like_formula(name) else name
        rows += ([safe, *astuple(point)] for point in history.curve)
    return _csv(rows)


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
