"""Saves checked cells as samples, each with the same picture that the line network read."""

import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from inkprop.model.arrays import Pixels
from inkprop.model.formats import UNKNOWN
from inkprop.model.ink.box import Box
from inkprop.model.library import cells
from inkprop.model.library.page import WHOLE, Page, Place, Source
from inkprop.model.library.page_pictures import cut, latest_picture, pixel_box
from inkprop.model.reading.answer import Line, Number, Symbol
from inkprop.model.reading.sheets.matching import matches

_MARGIN = 0.25  # of a number's height, on each side
_FILLS_THE_PICTURE = 0.25  # of its height; then the whole picture was read as one line
_LENGTH_MISREAD = 1  # symbols; with more, the user probably moved some from the next number


def keep_samples(page: Page, checks: Mapping[Place, str | None]) -> None:
    """Keep a sample for each check, and delete the sample of a check that was undone."""
    read = {page.place(c): (c.text, row.table) for row in page.rows_as_read() for c in row.cells}
    for place, text in checks.items():
        name = f"{page.key}-{zlib.crc32(repr(place).encode()):08x}"
        cells.delete(name)
        # An emptied cell may hold writing that is not wanted, and a `?` may be a hard number.
        if not text or UNKNOWN in text or place not in read:
            continue
        if (sample := _sample(page, place.box, text, *read[place], len(read))) is not None:
            cells.keep(name, sample, text)


def _sample(page: Page, box: Box, text: str, read: str, table: int, count: int) -> Pixels | None:
    grey, region = np.rot90(latest_picture(page.source), page.turns), page.reading.region or WHOLE
    if table:
        for part in (WHOLE, region):  # the table was found in one of them
            boxes, crops = _table_crops(page.source, page.turns, part)
            if found := matches([Box(*pixel_box(box, grey))], boxes):
                return crops[found[0]]
        return cut(grey, box) if read else None
    if count == 1 and box != region and box.height > _FILLS_THE_PICTURE * region.height:
        return cut(grey, region)
    if read and (UNKNOWN in read or abs(len(text) - len(read)) <= _LENGTH_MISREAD):
        return cut(grey, box, _MARGIN)
    return None


@lru_cache(maxsize=2)
def _table_crops(source: Source, turns: int, region: Box) -> tuple[list[Box], list[Pixels]]:
    """Each written cell's box in the picture's pixels, and its writing without the rulings."""
    from inkprop.model.reading.page.reading import read_page  # slow to import

    def keep_crops(crops: Sequence[Pixels]) -> list[Line]:
        """Instead of reading each crop, return one symbol that holds the crop."""
        return [Line((Number((Symbol("", 1, WHOLE, image=c),), 1, WHOLE),), 1) for c in crops]

    grey = np.rot90(latest_picture(source), turns)
    corner = pixel_box(region, grey)[:2] * 2
    found = [
        (Box(*np.add(cell.box, corner)), symbol.image)
        for table in read_page(cut(grey, region), keep_crops, turns=0).tables
        for row in table.rows
        for cell in row
        for symbol in cell.symbols
        if symbol.image is not None
    ]
    return [box for box, _ in found], [crop for _, crop in found]
