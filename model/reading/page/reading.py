"""Reads a whole picture: finds which way is up, finds its tables and lines, and reads them."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from inkprop.model.arrays import Pixels
from inkprop.model.ink.box import Box, around
from inkprop.model.reading.answer import GUESS, Answer, Line, Number, Symbol, Table
from inkprop.model.reading.page.context import in_context
from inkprop.model.reading.page.crops import Crop, cut
from inkprop.model.reading.page.layout import Layout, find_layout
from inkprop.model.reading.page.orientation import ReadCrops, upright
from inkprop.model.reading.page.pieces import Block, Piece
from inkprop.model.reading.page.points import points_in, with_point
from inkprop.model.reading.page.scale import find_sheet
from inkprop.model.reading.page.sheet import Sheet
from inkprop.model.reading.page.slope import find_slope
from inkprop.model.reading.page.smudges import without_smudges
from inkprop.model.reading.page.writing import Writing

_SLANTED = 0.25  # the least width of the stem of a 7, as a share of its height
_BATCH = 300  # the total width of the crops between two progress reports, in crop heights


def read_page(
    grey: Pixels,
    read_crops: ReadCrops,
    report: Callable[[float], object] | None = None,
    turns: int | None = None,
) -> Answer:
    """`turns` are quarter turns anticlockwise that make it upright; by default they are found."""
    report = report or (lambda _: None)
    report(0.0)
    sheet = find_sheet(grey)
    if sheet is None:
        return Answer(turns=(turns or 0) % 4)
    report(0.1)

    def layout_of(turns: int) -> Layout:
        turned = sheet.turned(turns)
        slope = find_slope(turned)
        return find_layout(turned.levelled(slope) if slope else turned, lambda: report(0.2))

    if turns is None:
        turns, layout = upright(layout_of, read_crops)
    else:
        layout = layout_of(turns)
    pieces = [piece for block in layout.blocks for piece in block.written]
    read: list[Line] = []
    crops = [cut(layout.writing, piece) for piece in pieces]
    work = np.cumsum([1 + crop.grey.shape[1] / len(crop.grey) for crop in crops])
    starts = np.unique(work // _BATCH, return_index=True)[1].tolist()
    for start, stop in pairwise([*starts, len(pieces)]):
        report(0.4 + 0.6 * float(work[start] / work[-1]))
        read += read_crops([crop.grey for crop in crops[start:stop]])
    lines = dict(zip(pieces, read, strict=True))
    loose = [piece for block in layout.blocks if not block.is_table for piece in block.written]
    for group in (loose, *(block.written for block in layout.blocks if block.is_table)):
        lines |= without_smudges({piece: lines[piece] for piece in group}, layout.writing)
    for piece, crop in zip(pieces, crops, strict=True):
        lines[piece] = _placed(lines[piece], piece, crop, layout.writing)
    blocks = (_block(block, lines, layout.writing.sheet) for block in layout.blocks)
    report(1.0)
    return Answer(tuple(block for block in blocks if block), turns=turns % 4)


def _placed(line: Line, piece: Piece, crop: Crop, writing: Writing) -> Line:
    """With its boxes in the picture's pixels, and unsure if its position or its ink is in doubt."""
    most = GUESS if piece.doubtful else 1.0

    def moved(box: Box) -> Box:
        return writing.sheet.in_picture(crop.in_sheet(box))

    points = [writing.sheet.in_picture(box) for box in points_in(writing, piece)]
    numbers, confidence = [], min(line.confidence, most)
    for number in line.numbers:
        symbols = tuple(replace(symbol, box=moved(symbol.box)) for symbol in number.symbols)
        is_whole = not any(_may_have_lost_stroke(s, crop, writing) for s in number.symbols)
        sure = min(number.confidence, most if is_whole else GUESS)
        number = Number(symbols, sure, around(s.box for s in symbols))
        numbers.append(with_point(number, points))
        confidence = min(confidence, numbers[-1].confidence)
    return Line(tuple(numbers), confidence)


def _may_have_lost_stroke(symbol: Symbol, crop: Crop, writing: Writing) -> bool:
    """A stroke that lies on a ruling is erased with it. Then 7 looks like 1, and 2 like 7."""
    box = crop.in_sheet(symbol.box)
    if symbol.text == "1":
        return box.width > _SLANTED * box.height and writing.is_ruled_along(box, box.top - 1)
    return symbol.text == "7" and writing.is_ruled_along(box, box.bottom)


def _block(block: Block, lines: dict[Piece, Line], sheet: Sheet) -> Line | Table | None:
    if block.is_table:
        rows = tuple(
            tuple(
                lines.get(cell, Line((), GUESS if cell.doubtful else 1.0)).as_cell(
                    sheet.in_picture(cell.box)
                )
                for cell in row
            )
            for row in block.rows
        )
        return in_context(Table(rows, sheet.in_picture(block.box)))
    parts = [lines[piece] for piece in block.written]
    numbers = tuple(number for part in parts for number in part.numbers)
    return Line(numbers, float(np.prod([part.confidence for part in parts]))) if numbers else None
