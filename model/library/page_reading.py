"""Reads a page of the list. When it is read again, the cells that the user checked are kept."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count

import numpy as np

from inkprop.model.arrays import Pixels
from inkprop.model.data.formats.picture_file import Picture
from inkprop.model.errors import InkpropError
from inkprop.model.ink.box import Box
from inkprop.model.library.page import WHOLE, Page, Reading, pack
from inkprop.model.library.page_pictures import cut, picture, pixel_box
from inkprop.model.reading.answer import Answer
from inkprop.model.reading.reader import Reader
from inkprop.model.reading.sheets.matching import matches
from inkprop.model.reading.sheets.regions import part_of_a_table
from inkprop.model.reading.sheets.sheet import Cell, Row, sheet_of

_DECIMALS = 6  # of a box's fractions


def read(
    page: Page, reader: Reader, report: Callable[[float], object], keep_layout: bool
) -> Reading:
    """With `keep_layout`, the rows and columns stay as they are, and only their texts are new."""
    turns, rows = _fresh_rows(page, reader, report)
    fresh = _cells(rows)
    if keep_layout:
        rows = page.rows_as_read()
        cells = _cells(rows)
        for old, new in matches(_boxes(cells), _boxes(fresh)).items():
            cells[old] = fresh[new]._replace(box=cells[old].box)
    else:
        cells = fresh
        checked = [place.box for place in page.checks if place.turns == turns]
        for old, new in matches(checked, _boxes(fresh)).items():
            cells[new] = fresh[new]._replace(box=checked[old])
    return Reading(turns, page.reading.region, pack(_filled(rows, cells)))


def _fresh_rows(
    page: Page, reader: Reader, report: Callable[[float], object]
) -> tuple[int, tuple[Row, ...]]:
    grey, turns, region = picture(page.source), page.reading.turns, page.reading.region or WHOLE
    report(0)
    answer, corner = _answer(np.rot90(grey, turns or 0), page.reading, reader, report)
    turns = answer.turns if turns is None else turns
    height, width = np.rot90(grey, turns).shape
    taken: set[Box] = set()

    def in_fractions(cell: Cell) -> Cell:
        box = cell.box
        edges = np.add(box, corner * 2) / ((width, height) * 2) if box else np.array(region)
        # A check is found by its cell's box, so no two cells may have the same one.
        shifted = (edges + step * 10**-_DECIMALS for step in count())
        boxes = (Box(*each.round(_DECIMALS).tolist()) for each in shifted)
        taken.add(box := next(each for each in boxes if each not in taken))
        return cell._replace(box=box)

    rows = sheet_of(answer).rows
    return turns, _filled(rows, map(in_fractions, _cells(rows)))


def _answer(
    turned: Pixels, asked: Reading, reader: Reader, report: Callable[[float], object]
) -> tuple[Answer, tuple[int, int]]:
    """The answer, and the pixel from which its boxes are measured."""

    def read_part(part: Box) -> Answer:
        return reader.read_picture(
            Picture(cut(turned, part)), report, None if asked.turns is None else 0
        )

    if not asked.region:
        return read_part(WHOLE), (0, 0)
    edges = pixel_box(asked.region, turned)
    with suppress(InkpropError):  # the whole page may be over a limit that the region is not
        if table := part_of_a_table(read_part(WHOLE), Box(*edges)):
            return Answer((table,)), (0, 0)
    return read_part(asked.region), edges[:2]


def _cells(rows: Iterable[Row]) -> list[Cell]:
    return [cell for row in rows for cell in row.cells]


def _boxes(cells: list[Cell]) -> list[Box]:
    return [cell.box or WHOLE for cell in cells]


def _filled(rows: Iterable[Row], cells: Iterable[Cell]) -> tuple[Row, ...]:
    """Rows of the same lengths, with these cells."""
    following = iter(cells)
    return tuple(Row(tuple(next(following) for _ in row.cells), row.table) for row in rows)
