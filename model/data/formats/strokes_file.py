"""Drawings as JSON Lines."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from inkprop.model import formats, limits
from inkprop.model.arrays import Strokes
from inkprop.model.data.formats.source import tidy
from inkprop.model.errors import InkpropError, error_context

SUFFIXES = (".jsonl", ".ndjson")
_LONGEST_LINE = 100 * limits.DRAWING_POINTS
_LARGEST_COORDINATE = 1e15


class Drawing(NamedTuple):
    strokes: Strokes
    label: str | None = None
    writer: str | None = None


def read_drawings(path: Path) -> list[Drawing]:
    return [drawing for _, drawing in numbered(path)]


def read_labelled(paths: list[Path]) -> tuple[list[Strokes], list[str]]:
    """The drawings, and their labels as they were typed."""
    drawings, labels = [], []
    for path in paths:
        for number, drawing in numbered(path):
            if not drawing.label or not drawing.strokes:
                missing = "strokes" if drawing.label else "label"
                raise InkpropError(f"{path}: line {number}: the drawing has no {missing}")
            drawings.append(drawing.strokes)
            labels.append(drawing.label)
    return drawings, labels


def as_line(drawing: Drawing) -> bytes:
    strokes = [stroke.tolist() for stroke in drawing.strokes]
    fields = {"format_version": formats.VERSION, "label": drawing.label, "strokes": strokes}
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


def checked(strokes: Any) -> Strokes:
    """Strokes as arrays, without the empty ones, and without any time or pressure after x and y."""
    try:
        arrays = [np.array(stroke, float) for stroke in strokes if len(stroke)]
    except (TypeError, ValueError, OverflowError):
        arrays = None
    if arrays is None or any(array.ndim != 2 or not 2 <= array.shape[1] <= 5 for array in arrays):
        raise InkpropError("strokes must be a list of strokes, each a list of [x, y] points")
    limits.require(sum(map(len, arrays)), limits.DRAWING_POINTS, "points")
    limits.require(len(arrays), limits.STROKES, "strokes")
    if not all((np.abs(array[:, :2]) < _LARGEST_COORDINATE).all() for array in arrays):
        raise InkpropError(f"coordinates must be finite numbers, under {_LARGEST_COORDINATE:g}")
    return [array[:, :2] for array in arrays]


def numbered(
    path: Path, skip: Callable[[str], object] | None = None
) -> Iterator[tuple[int, Drawing]]:
    """Each drawing and its line's number. With `skip`, a bad line is reported to it, not raised."""
    count = 0
    with (
        error_context(path, "not UTF-8 text", UnicodeError),
        path.open(encoding="utf-8-sig") as file,
    ):
        limits.require(path.stat().st_size, limits.DATA_BYTES, "bytes")
        for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
            if line.strip():
                count += 1
                limits.require(count, limits.SAMPLES, "drawings")
                limits.require(len(line), _LONGEST_LINE - 1, "characters or more in a line")
                try:
                    with error_context(
                        f"line {number}", "not a line of JSON", ValueError, RecursionError
                    ):
                        drawing = _drawing(line)
                except InkpropError as error:
                    if skip is None:
                        raise
                    skip(f"{path}: {error}")
                else:
                    yield number, drawing
        if not count:
            raise InkpropError("it holds no drawings")


def _fields(line: str, **options: Any) -> dict[str, Any]:
    value = json.loads(line, **options)
    return {k.strip().lower(): v for k, v in value.items()} if isinstance(value, dict) else {}


def _drawing(line: str) -> Drawing:
    fields = _fields(line)
    formats.require_known(fields.get("format_version", 1))
    if not isinstance(fields.get("strokes"), list):
        raise InkpropError('a drawing looks like {"strokes": [[[x, y], …], …]}')
    label, writer = (fields.get(key) for key in ("label", "writer"))
    if isinstance(label, float):
        label = _fields(line, parse_float=str)["label"]  # 1.50 keeps its zero
    return Drawing(
        checked(fields["strokes"]),
        None if label is None else tidy(label),
        None if writer is None else str(writer),
    )
