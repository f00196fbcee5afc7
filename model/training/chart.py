"""A plot as plain data. The window and the HTML report draw the same charts."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

import numpy as np

Span: TypeAlias = tuple[float, float]

PERCENT = (0.0, 100.0)
# Blue and orange come first, as colour-blind people can distinguish them.
COLOURS = (
    *("#2f7ed8", "#e08a00", "#009e73", "#cc79a7", "#d5450c"),
    *("#56b4e9", "#8d6bd1", "#8a8a2e", "#a0693c", "#7f8794"),
)
_MOST_TICKS = 7
# For placing the legend, as fractions of the plot. With few places, it seldom moves.
_PLACES, _RIGHT_SIDE, _ENOUGH_ROOM = (0.1, 0.9, 0.35, 0.65), 0.2, 0.15
_NARROW = 6  # a log scale whose ends have a smaller ratio gets evenly spaced values


class Style(Enum):
    BOLD = auto()
    DASHED = auto()
    DOTTED = auto()
    POINTS = auto()  # a bold line with a dot at each value


class Series(NamedTuple):
    name: str  # for the legend; empty to leave it out
    x: tuple[float, ...]
    y: tuple[float, ...]
    colour: str
    style: Style


class Mark(NamedTuple):
    """A vertical line."""

    x: float
    text: str
    colour: str


@dataclass(frozen=True)
class Chart:
    x_title: str
    y_title: str
    series: tuple[Series, ...] = ()
    log: bool = False
    y_range: Span | None = None  # None fits the series
    reach: float = 1  # the x axis goes at least this far
    marks: tuple[Mark, ...] = ()
    x_names: tuple[str, ...] = ()  # shown in place of 0, 1, 2 and so on

    def ranges(self) -> tuple[Span, Span]:
        right = max((max(series.x) for series in self.series if series.x), default=0)
        ys = [y for series in self.series for y in series.y if math.isfinite(y)] or [1]
        low, high = min(ys), max(ys)
        fitted = (low, high) if low < high else (low / 2, 2 * high or 1)
        across = (-0.5, len(self.x_names) - 0.5) if self.x_names else (0, max(right, self.reach))
        return across, self.y_range or fitted

    def free_height(self) -> float:
        """A height at which the right side has no curves, from 0 (bottom) to 1 (top)."""
        (left, right), ends = self.ranges()
        scaled = np.log10 if self.log else np.asarray
        low, high = scaled(ends)
        across = np.linspace(right - _RIGHT_SIDE * (right - left), right, 8)
        heights = [
            (y - low) / (high - low)
            for series in self.series
            for y in np.interp(across, series.x, scaled(series.y), np.nan, np.nan)
            if np.isfinite(y)
        ]

        def room(place: float) -> float:
            return min([_ENOUGH_ROOM, *(abs(place - height) for height in heights)])

        return max(_PLACES, key=room)


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def ticks(low: float, high: float, log: bool) -> list[tuple[float, str]]:
    """A few round values between two ends, each with its label."""
    if log and high > _NARROW * low:
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        values = [v for p in powers for k in (1, 2, 5) if low <= (v := k * 10.0**p) <= high]
        if len(values) > _MOST_TICKS + 2:
            values = [10.0**power for power in powers if low <= 10.0**power <= high]
            values = values[:: math.ceil(len(values) / _MOST_TICKS)]
    else:
        unit = 10.0 ** math.floor(math.log10((high - low) / _MOST_TICKS))
        gap = next(k * unit for k in (1, 2, 5, 10, 20) if (high - low) / (k * unit) < _MOST_TICKS)
        values = [k * gap for k in range(math.ceil(low / gap), math.floor(high / gap + 1e-9) + 1)]
    return [(value, f"{value:,.6g}") for value in values]
