"""Data sets as CSV: a row for each image, with its label before or after its pixels."""

import csv
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from statistics import mode
from typing import TypeAlias

import numpy as np

from inkprop.model import limits
from inkprop.model.data.formats import emnist
from inkprop.model.data.formats.pixel_range import as_pixels
from inkprop.model.data.formats.source import RawSamples, class_name, left_out
from inkprop.model.errors import InkpropError, error_context

SUFFIXES = (".csv", ".tsv", ".txt")
Row: TypeAlias = tuple[int, list[str]]  # its number in the file, and its cells

_FEWEST_CELLS = 16  # above the data, a row with fewer cells is a title
_DELIMITER_LINES, _LAYOUT_ROWS = 40, 300  # used to find the delimiter, and the label's column
_CLEAR_LEAD = 0.3  # one end column must look this much more like a label than the other
_SURELY_A_LABEL = 9.0  # the score of a column of words
_LOWEST, _HIGHEST = -20, 256  # standardised pixels go below 0
_LONGEST_LINE = 20_000_000
LABEL_HEADINGS = {"label", "labels", "class", "digit", "target", "y", "category", "character"}
MISSING = re.compile(r"nan|n/?a|null|none|-?inf|#[\w/]+[!?]?", re.IGNORECASE)
ROW_NAME_HEADINGS = {"", "id", "index", "imageid", "image_id", "unnamed: 0"}


def read_csv(path: Path) -> RawSamples:
    with (
        error_context(path, "not CSV in UTF-8", UnicodeError, csv.Error),
        path.open(encoding="utf-8-sig", newline="") as file,
    ):
        limits.require(path.stat().st_size, limits.DATA_BYTES, "bytes")
        rows = _rows(iter(lambda: file.readline(_LONGEST_LINE), ""))
        first = list(islice(rows, _LAYOUT_ROWS))
        header = first.pop(0)[1] if first and _is_header(first[0][1]) else None
        if not first:
            raise InkpropError("it has no rows of pixels")
        width = len(header or first[0][1])
        label, columns = _layout(header, first, width)
        side = math.isqrt(len(columns))
        numbered = mode(len(cells) > label and _number(cells[label]) >= 0 for _, cells in first)
        images, labels = bytearray(), []
        for number, cells in chain(first, rows):
            if cells == header:
                continue  # the header appears again where two files were joined
            with error_context(f"row {number}", ""):
                if len(cells) != width:
                    raise InkpropError(f"it has {len(cells)} values, where {width} were expected")
                labels.append(class_name(cells[label]))
                if not labels[-1] or (numbered and MISSING.fullmatch(labels[-1])):
                    raise InkpropError(
                        f"its label is {labels[-1] or 'empty'}, which is not a class"
                    )
                images += _pixels(cells, columns)
            limits.require(len(labels), limits.SAMPLES, "rows")
        pixels, remarks = as_pixels(np.frombuffer(images, np.float16).reshape(-1, side, side))
        unused = sorted({*range(width)} - {label, *columns})
        names = [header[c] for c in unused if header and header[c].lower() not in ROW_NAME_HEADINGS]
        remarks += left_out("columns that are neither pixels nor the label", names)
        return emnist.corrected(RawSamples(pixels, labels, remarks), path)


def _rows(lines: Iterator[str]) -> Iterator[Row]:
    """The rows from the header or the first image on, without blank ones and comments."""
    start = list(islice(lines, _DELIMITER_LINES))
    # If there are many semicolons or tabs, any commas are decimal commas.
    counts = {mark: max((line.count(mark) for line in start), default=0) for mark in ";\t|, "}
    delimiter = next((mark for mark, count in counts.items() if count >= _FEWEST_CELLS - 1), ",")
    reader = csv.reader(chain(start, lines), delimiter=delimiter, skipinitialspace=True)
    begun = False
    for cells in reader:
        while cells and not cells[-1].strip():
            cells.pop()
        wide = len(cells) - (0 if begun else cells.count("")) >= _FEWEST_CELLS
        begun = begun or wide
        if begun and cells and (wide or not cells[0].startswith("#")):
            yield reader.line_num, cells


def _is_header(cells: list[str]) -> bool:
    middle = np.array([_number(cell) for cell in cells[2:-1]])
    return bool(np.isnan(middle).mean() > 0.5 or (np.diff(middle) == 1).all())


def _layout(header: list[str] | None, rows: list[Row], width: int) -> tuple[int, list[int]]:
    """The label's column, and the pixels' columns in reading order."""
    names = [name.strip().lower() for name in header or [""] * width]
    # pixel7 and pixel12 have the same pattern. Other columns, such as an id, are left out.
    patterns = [re.sub(r"\d+", "0", name) for name in names]
    usual = mode(patterns)
    pixels = [column for column, pattern in enumerate(patterns) if pattern == usual]
    if len(pixels) < _FEWEST_CELLS:  # names with no pattern, such as A, B, C
        pixels = [
            column
            for column, name in enumerate(names)
            if name not in LABEL_HEADINGS | ROW_NAME_HEADINGS
        ]
    others = [c for c in sorted({*range(width)} - {*pixels}) if names[c] not in ROW_NAME_HEADINGS]
    named = [column for column in others if names[column] in LABEL_HEADINGS] or others
    if _is_square(len(pixels)) and len(named) == 1:
        label = named[0]
    elif _is_square(len(pixels) - 1) and not named:
        pixels.remove(label := _unnamed_label_column(rows, width, pixels[0], pixels[-1]))
    elif _is_square(len(pixels)):
        fault = "several columns could be the label" if named else "no label column"
        raise InkpropError(f"it has {len(pixels)} pixels, but {fault}; call one “label”")
    else:
        raise InkpropError(
            f"row {rows[0][0]}: {width} columns are not a label and a square image, such as 1 + 784"
        )
    return label, sorted(pixels, key=lambda c: list(map(int, re.findall(r"\d{1,9}", names[c]))))


def _is_square(count: int) -> bool:
    return count > 0 and math.isqrt(count) ** 2 == count


def _unnamed_label_column(rows: list[Row], width: int, first: int, last: int) -> int:
    """The first or the last column, whichever looks less like a pixel."""
    whole = [cells for _, cells in rows if len(cells) == width]

    def unlike_a_pixel(column: int, neighbour: int) -> float:
        """A corner pixel is a number, and is most often the same as the one beside it."""
        values = np.array([[_number(cells[column]), _number(cells[neighbour])] for cells in whole])
        if not len(values):
            return 0.0
        if np.isnan(values[:, 0]).mean() > 0.5:
            return _SURELY_A_LABEL
        return float(np.mean(values[:, 0] != values[:, 1]) - 2 * np.any(values[:, 0] % 1 > 0))

    lead = unlike_a_pixel(first, first + 1) - unlike_a_pixel(last, last - 1)
    if abs(lead) < _CLEAR_LEAD:
        raise InkpropError(
            "the label could be the first column or the last; add a header that calls it “label”"
        )
    return first if lead > 0 else last


def _pixels(cells: list[str], columns: list[int]) -> bytes:
    values = np.fromiter(map(_number, cells), float, len(cells))[columns]
    if not (fine := (values >= _LOWEST) & (values <= _HIGHEST)).all():
        column = columns[int(fine.argmin())]
        raise InkpropError(
            f"column {column + 1} holds “{cells[column][:20]}”, not a pixel in 0..255 or 0..1"
        )
    return values.astype(np.float16).tobytes()


@lru_cache(maxsize=4096)  # the same 256 texts occur millions of times
def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan
