"""Uses the form of a table's other cells (digits, decimals or words) to check each cell."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import mode

from inkprop.model.formats import DIGITS, UNKNOWN
from inkprop.model.ink.box import Box
from inkprop.model.reading.answer import GUESS, Number, Symbol, Table

_FEWEST = 6  # written cells, the fewest from which the usual form is judged
_FEWEST_WORDS = 3
_MOSTLY = 0.7
_UNSURE = 0.3  # the weight of an unsure cell
_POINT = 0.5  # of the digits' height; a larger sign is no misread point
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"[-+$.,(]*\d[%)]?")
_DECIMAL = re.compile(r"-?\d*[.,](\d+)")
_MISREAD_POINT = re.compile(r"\d+([-+:×])\d+")


def in_context(table: Table) -> Table:
    rows = table.rows
    if _mostly(_DIGIT, [cell for row in rows for cell in row]):
        rows = tuple(tuple(map(_as_digit, row)) for row in rows)
    rows = (tuple(_among_words(rows[0])), *rows[1:])
    # The first cell of a column may be a heading.
    columns = [
        (first, *_with_points(_among_words(rest))) for first, *rest in zip(*rows, strict=True)
    ]
    return replace(table, rows=tuple(zip(*columns, strict=True)))


def _mostly(form: re.Pattern[str], cells: Sequence[Number]) -> bool:
    """An unsure cell may be misread, so it counts less against the form."""
    written = [cell for cell in cells if cell.symbols]
    others = [_UNSURE if cell.unsure else 1 for cell in written if not form.fullmatch(cell.text)]
    fitting = len(written) - len(others)
    return len(written) >= _FEWEST and fitting >= _MOSTLY * (fitting + sum(others))


def _among_words(cells: Sequence[Number]) -> list[Number]:
    """Among headings or names, what looks like a number may be letters, such as AB or SO."""
    words = sum(cell.text == UNKNOWN for cell in cells)
    if words < _FEWEST_WORDS or words < sum(bool(cell.symbols) for cell in cells) / 2:
        return list(cells)
    return [replace(c, confidence=min(c.confidence, GUESS)) if c.symbols else c for c in cells]


def _with_points(column: list[Number]) -> list[Number]:
    if not _mostly(_DECIMAL, column):
        return column
    places = mode(len(match[1]) for cell in column if (match := _DECIMAL.fullmatch(cell.text)))
    return [_as_decimal(cell, places) for cell in column]


def _as_decimal(cell: Number, places: int) -> Number:
    """In a column of decimals, repair a misread point. Whatever was not a decimal is unsure."""
    if not cell.symbols or _DECIMAL.fullmatch(cell.text):
        return cell
    symbols = list(cell.symbols)
    if odd := _MISREAD_POINT.fullmatch(cell.text):
        sign = symbols[odd.start(1)]
        if sign.unsure or sign.box.size < _POINT * max(symbol.box.height for symbol in symbols):
            symbols[odd.start(1)] = Symbol(".", GUESS, sign.box, (sign.text, sign.confidence))
    elif cell.unsure and cell.text.isdigit() and len(symbols) > max(places, 2):
        gaps = [Box(a.box.right, b.box.y, b.box.left, b.box.y) for a, b in pairwise(symbols)]
        if gaps[-places].width >= max(1, *(gap.width for gap in gaps)):  # a faint point is there
            symbols.insert(-places, Symbol(".", GUESS, gaps[-places]))
    return Number(tuple(symbols), min(cell.confidence, GUESS), cell.box)


def _as_digit(cell: Number) -> Number:
    """Among single digits, drop stray signs, or take a second reading that is a digit."""
    digits = tuple(symbol for symbol in cell.symbols if symbol.text in DIGITS)
    if len(digits) == 1 and cell.unsure and not _NUMBER.fullmatch(cell.text):
        return Number(digits, min(cell.confidence, GUESS), cell.box)
    if len(cell.symbols) != 1 or cell.text in DIGITS:
        return cell
    (symbol,) = cell.symbols
    if symbol.second is None or symbol.second[0] not in DIGITS:
        return cell
    text, confidence = symbol.second
    digit = replace(
        symbol, text=text, confidence=confidence, second=(symbol.text, symbol.confidence)
    )
    return Number((digit,), min(confidence, cell.confidence), cell.box)
