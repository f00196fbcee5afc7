"""What the other cells of a table say about a cell that is hard to read."""

from dataclasses import replace

from inkprop.model.formats import DIGITS
from inkprop.model.reading.answer import Number, Table

_FEWEST = 6  # written cells, from which a table shows what it is for
_MOSTLY = 0.8


def in_context(table: Table) -> Table:
    """Where nearly every cell holds one digit, anything else is more likely a misread digit."""
    written = [cell.text for row in table.rows for cell in row if cell.symbols]
    if len(written) < _FEWEST or sum(text in DIGITS for text in written) < _MOSTLY * len(written):
        return table
    return replace(table, rows=tuple(tuple(map(_as_digit, row)) for row in table.rows))


def _as_digit(cell: Number) -> Number:
    """The next best reading, if that is a digit and the best is not. It stays unsure."""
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
