"""A chart as SVG."""

import math
from collections.abc import Callable
from html import escape

from inkprop.model.training.chart import Chart, Style, ticks

_WIDTH, _HEIGHT = 480, 300
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 464, 12, 256  # the frame around the curves
_FURTHEST = 100  # times the size of the frame
_STROKES = {
    Style.BOLD: 'stroke-width="2.5"',
    Style.POINTS: 'stroke-width="2.5"',
    Style.DASHED: 'stroke-width="1.5" stroke-dasharray="6 3"',
    Style.DOTTED: 'stroke-width="1" stroke-dasharray="1 2"',
}


def svg(chart: Chart) -> str:
    x_range, y_range = chart.ranges()
    across, up = _scale(x_range, False, _LEFT, _RIGHT), _scale(y_range, chart.log, _BOTTOM, _TOP)
    parts = []
    for y, text in ticks(*y_range, chart.log):
        parts.append(f'<path stroke="#e4e7ee" d="M{_LEFT} {up(y)}H{_RIGHT}"/>')
        parts.append(_text(text, _LEFT - 6, up(y) + 4, "end"))
    for x, text in list(enumerate(chart.x_names)) or ticks(*x_range, False):
        parts.append(_text(text, across(x), _BOTTOM + 16))
    parts.append(_text(chart.x_title, (_LEFT + _RIGHT) / 2, _HEIGHT - 6))
    parts.append(_vertical_text(chart.y_title, 13, (_TOP + _BOTTOM) / 2))
    # An inner svg element cuts off the curves that leave the frame.
    frame = _LEFT, _TOP - 4, _RIGHT - _LEFT + 4, _BOTTOM - _TOP + 8
    parts.append(
        '<svg x="{0}" y="{1}" width="{2}" height="{3}" viewBox="{0} {1} {2} {3}">'.format(*frame)
    )
    for series in chart.series:
        places = [(across(x), up(y)) for x, y in zip(series.x, series.y, strict=True)]
        line, colour = " ".join(f"{x},{y}" for x, y in places), series.colour
        parts.append(
            f'<polyline points="{line}" fill="none" stroke="{colour}" {_STROKES[series.style]}/>'
        )
        if series.style == Style.POINTS or len(places) == 1:
            parts += (f'<circle cx="{x}" cy="{y}" r="4" fill="{colour}"/>' for x, y in places)
    for number, mark in enumerate(chart.marks):
        x = across(mark.x)
        parts.append(
            f'<path d="M{x} {_TOP}V{_BOTTOM}" stroke="{mark.colour}" stroke-dasharray="2 4"/>'
        )
        caption = _text(mark.text, x + 4, _BOTTOM / 2 + 16 * (number % 6), "start")
        parts.append(f'<g fill="{mark.colour}">{caption}</g>')
    label = escape(chart.y_title)
    return (
        f'<svg class="chart" role="img" aria-label="{label}" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        'font-size="12" fill="#5d6577">'
        f"{''.join(parts)}</svg></svg>"
    )


def _scale(ends: tuple[float, float], log: bool, start: int, stop: int) -> Callable[[float], float]:
    scaled: Callable[[float], float] = math.log10 if log else float
    low, high = map(scaled, ends)
    # Far outside the frame, a value's exact place no longer matters, and browsers may fail on it.
    return lambda value: round(
        start + min((scaled(value) - low) / (high - low), _FURTHEST) * (stop - start), 1
    )


def _text(text: str, x: float, y: float, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _vertical_text(text: str, x: float, y: float) -> str:
    return f'<g transform="rotate(-90 {x} {y})">{_text(text, x, y)}</g>'
