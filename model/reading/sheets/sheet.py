"""One page's rows of cells: a row for each row of a table, and for each line of text."""

from pathlib import Path
from typing import NamedTuple

from inkprop.model.formats import UNKNOWN
from inkprop.model.ink.box import Box, around
from inkprop.model.reading.answer import SURE, Answer, Number, Table


class Cell(NamedTuple):
    text: str
    unsure: bool = False
    box: Box | None = None  # None means the whole picture
    second: str = ""  # the second-best reading, if it is almost as likely

    @property
    def is_words(self) -> bool:
        return set(self.text) == {UNKNOWN}


class Row(NamedTuple):
    cells: tuple[Cell, ...]
    table: int = 0  # which of the page's tables, from 1; 0 for a line of text


class Sheet(NamedTuple):
    file: str
    page: int
    rows: tuple[Row, ...]


def sheet_of(answer: Answer, file: str | Path = "") -> Sheet:
    """A page with no writing gets one empty cell, so that no page is missing from the result."""
    rows: list[Row] = []
    tables = 0
    for block in answer.blocks:
        if isinstance(block, Table):
            tables += 1
            rows += [Row(tuple(map(_cell, row)), tables) for row in block.rows]
        elif block.numbers:
            cells = tuple(map(_cell, block.numbers))
            if len(cells) > 1 and all(
                cell.is_words for cell in cells
            ):  # a heading becomes one cell
                cells = (Cell(UNKNOWN, True, around(number.box for number in block.numbers)),)
            rows.append(Row(cells))
        elif block.confidence < SURE:
            rows.append(Row((Cell("", unsure=True),)))
    return Sheet(str(file), answer.page, tuple(rows) or (Row((Cell(""),)),))


def _cell(number: Number) -> Cell:
    texts = [symbol.text for symbol in number.symbols]
    seconds = [
        (s.second[1], index, s.second[0])
        for index, s in enumerate(number.symbols)
        if s.second and s.second[0] != UNKNOWN
    ]
    if not (seconds and number.unsure):
        return Cell(number.text, bool(number.unsure), number.box)
    _, index, other = max(seconds)
    texts[index] = other
    return Cell(number.text, True, number.box, "".join(texts))
