"""Data sets as CSV: a row for each image, with its label before or after its pixels."""

import csv
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias

import numpy as np

from inkprop.model import limits
from inkprop.model.data.source import Part, as_pixels, class_name
from inkprop.model.errors import InkpropError, blaming

SUFFIXES = (".csv", ".tsv", ".txt")
Row: TypeAlias = tuple[int, list[str]]  # its number in the file, and its cells

_NARROWEST = 16  # cells; above the data, a row with fewer is a title
_LONGEST_LINE = 20_000_000
_LABELS = {"label", "labels", "class", "digit", "target", "y", "category", "character"}
_ROW_NAMES = {"", "id", "index", "imageid", "image_id", "unnamed: 0"}


def read_csv(path: Path) -> Part:
    with (
        blaming(path, "not CSV in UTF-8", UnicodeError, csv.Error),
        path.open(encoding="utf-8-sig", newline="") as file,
    ):
        limits.require(path.stat().st_size, limits.DATA_BYTES, "bytes")
        rows = _rows(iter(lambda: file.readline(_LONGEST_LINE), ""))
        first = list(islice(rows, 300))
        header = first.pop(0)[1] if first and _is_header(first[0][1]) else None
        if not first:
            raise InkpropError("it has no rows of pixels")
        width = len(header or first[0][1])
        skipped = _row_names(header)
        label = _label_column(header, first, width, skipped)
        columns = [column for column in range(width) if column != label and column not in skipped]
        side = math.isqrt(len(columns))
        images, labels = bytearray(), []
        for number, cells in chain(first, rows):
            if cells == header:
                continue  # two files joined
            with blaming(f"row {number}", ""):
                if len(cells) != width:
                    raise InkpropError(f"it has {len(cells)} values, where {width} were expected")
                labels.append(class_name(cells[label]))
                if not labels[-1]:
                    raise InkpropError("its label is empty")
                images += _pixels(cells, columns)
            limits.require(len(labels), limits.SAMPLES, "rows")
        return Part(as_pixels(np.frombuffer(images, np.float16).reshape(-1, side, side)), labels)


def _rows(lines: Iterator[str]) -> Iterator[Row]:
    """The rows from the header or the first image on, without blank ones and comments."""
    start = list(islice(lines, 40))
    # Semicolons or tabs in plenty mean that any commas are decimal ones.
    counts = {mark: max((line.count(mark) for line in start), default=0) for mark in ";\t|, "}
    delimiter = next((mark for mark, count in counts.items() if count >= _NARROWEST - 1), ",")
    reader = csv.reader(chain(start, lines), delimiter=delimiter, skipinitialspace=True)
    begun = False
    for cells in reader:
        while cells and not cells[-1].strip():
            cells.pop()
        wide = len(cells) - cells.count("") >= _NARROWEST if not begun else len(cells) >= _NARROWEST
        begun = begun or wide
        if begun and cells and (wide or not cells[0].startswith("#")):
            yield reader.line_num, cells


def _is_header(cells: list[str]) -> bool:
    middle = np.array([_number(cell) for cell in cells[2:-1]])
    return bool(np.isnan(middle).mean() > 0.5 or (np.diff(middle) == 1).all())


def _row_names(header: list[str] | None) -> list[int]:
    """The column that only numbers the rows, as pandas writes one."""
    return [0] if header and header[0].strip().lower() in _ROW_NAMES else []


def _label_column(header: list[str] | None, rows: list[Row], width: int, skipped: list[int]) -> int:
    count = width - len(skipped)
    if math.isqrt(count - 1) ** 2 != count - 1:
        if math.isqrt(count) ** 2 == count:
            raise InkpropError(f"row {rows[0][0]}: it has {count} pixels, but no label column")
        raise InkpropError(
            f"row {rows[0][0]}: {count} columns are not a label and a square image, such as 1 + 784"
        )
    first, last = len(skipped), width - 1
    if header:
        names = [name.strip().lower() for name in header]
        if len(named := [column for column, name in enumerate(names) if name in _LABELS]) == 1:
            return named[0]
        kinds = [re.sub(r"\d+", "0", name) for name in names]  # pixel7 and pixel12 are of a kind
        if len(odd := [end for end in (first, last) if kinds[end] != kinds[width // 2]]) == 1:
            return odd[0]
    whole = [cells for _, cells in rows if len(cells) == width]

    def unlike_a_pixel(column: int, neighbour: int) -> float:
        """A corner pixel is a number, and is most often the same as the one beside it."""
        values = np.array([[_number(cells[column]), _number(cells[neighbour])] for cells in whole])
        if not len(values):
            return 0.0
        if np.isnan(values[:, 0]).mean() > 0.5:
            return 9.0
        return float(np.mean(values[:, 0] != values[:, 1]) - 2 * np.any(values[:, 0] % 1 > 0))

    lead = unlike_a_pixel(first, first + 1) - unlike_a_pixel(last, last - 1)
    if abs(lead) < 0.3:
        raise InkpropError(
            "the label could be the first column or the last; add a header that calls it “label”"
        )
    return first if lead > 0 else last


def _pixels(cells: list[str], columns: list[int]) -> bytes:
    values = np.fromiter(map(_number, cells), float, len(cells))[columns]
    if not (fine := (values >= 0) & (values <= 255)).all():
        column = columns[int(fine.argmin())]
        raise InkpropError(
            f"column {column + 1} holds “{cells[column][:20]}”, not a pixel in 0..255 or 0..1"
        )
    return values.astype(np.float16).tobytes()


@lru_cache(maxsize=4096)  # the same 256 spellings come up millions of times
def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan
