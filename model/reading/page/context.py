"""What the other cells of a table say about a cell that is hard to read."""

import re
from collections.abc import Sequence
from dataclasses import replace

from inkprop.model.formats import DIGITS
from inkprop.model.reading.answer import GUESS, Number, Symbol, Table

_FEWEST = 6  # written cells, from which a table or a column shows what it is for
_MOSTLY = 0.7
_POINT = 0.5  # of the digits' height; a larger sign is what it seems
_DIGIT = re.compile(r"\d")
_DECIMAL = re.compile(r"-?\d*[.,]\d+")
_MISREAD_POINT = re.compile(r"\d+([-+:×])\d+")


def in_context(table: Table) -> Table:
    rows = table.rows
    if _mostly(_DIGIT, [cell for row in rows for cell in row]):
        rows = tuple(tuple(map(_as_digit, row)) for row in rows)
    columns = [
        (column[0], *map(_as_decimal, column[1:])) if _mostly(_DECIMAL, column[1:]) else column
        for column in zip(*rows, strict=True)  # the first cell may be a heading
    ]
    return replace(table, rows=tuple(zip(*columns, strict=True)))


def _mostly(form: re.Pattern[str], cells: Sequence[Number]) -> bool:
    written = [cell.text for cell in cells if cell.symbols]
    fitting = sum(bool(form.fullmatch(text)) for text in written)
    return len(written) >= _FEWEST and fitting >= _MOSTLY * len(written)


def _as_decimal(cell: Number) -> Number:
    """Among decimals, a small sign between digits is a point, and anything else is unsure."""
    if not cell.symbols or _DECIMAL.fullmatch(cell.text):
        return cell
    symbols = list(cell.symbols)
    if odd := _MISREAD_POINT.fullmatch(cell.text):
        sign = symbols[odd.start(1)]
        if sign.box.size < _POINT * max(symbol.box.height for symbol in symbols):
            symbols[odd.start(1)] = Symbol(".", GUESS, sign.box, (sign.text, sign.confidence))
    return Number(tuple(symbols), min(cell.confidence, GUESS), cell.box)


def _as_digit(cell: Number) -> Number:
    """Among single digits, the next best reading if only that is a digit. It stays unsure."""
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
