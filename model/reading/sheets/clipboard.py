"""Cells in the two forms that spreadsheets take from the clipboard."""

import csv
import html
import io
from collections.abc import Sequence

from inkprop.model.reading.sheets.sheet import Cell
from inkprop.model.reading.sheets.values import (
    UNSURE_COLOUR,
    escaped,
    looks_like_formula,
    plain_number,
)

Rows = Sequence[Sequence[Cell]]


def as_text(rows: Rows, decimal_point: str) -> str:
    """Tab-separated. A spreadsheet expects its user's decimal point, which may be a comma."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        [_number(cell, decimal_point) or escaped(cell.text) for cell in row] for row in rows
    )
    return text.getvalue()


def from_text(text: str) -> list[list[str]]:
    """The values in tab-separated text, without the apostrophes that `as_text` adds."""
    rows = (line.split("\t") for line in text.splitlines())
    return [[" ".join(value.removeprefix("'").split()) for value in row] for row in rows]


def as_html(rows: Rows, decimal_point: str) -> str:
    """Spreadsheets prefer this, and it tells them which cells are text."""
    body = "".join(
        f"<tr>{''.join(_html_cell(cell, decimal_point) for cell in row)}</tr>" for row in rows
    )
    return f'<html><head><meta charset="utf-8"></head><body><table>{body}</table></body></html>'


def _number(cell: Cell, decimal_point: str) -> str:
    return (plain_number(cell.text) or "").replace(".", decimal_point)


def _html_cell(cell: Cell, decimal_point: str) -> str:
    """`sdval` and `sdnum` are for LibreOffice, and `mso-number-format` is for Excel."""
    colour = f' bgcolor="{UNSURE_COLOUR}"' * cell.unsure
    if number := plain_number(cell.text):
        return f'<td{colour} sdval="{number}" sdnum="1033;">{_number(cell, decimal_point)}</td>'
    if not cell.text:
        return f"<td{colour}></td>"
    text = html.escape(escaped(cell.text) if looks_like_formula(cell.text) else cell.text)
    return f"""<td{colour} sdnum="1033;0;@" style='mso-number-format:"\\@"'>{text}</td>"""
