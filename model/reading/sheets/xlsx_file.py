"""Writes an Excel workbook."""

import io
import tempfile
from collections.abc import Iterable
from functools import cache
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from inkprop.model import limits
from inkprop.model.reading.sheets.records import FIRST_COLUMNS, Record, header
from inkprop.model.reading.sheets.values import UNSURE_COLOUR, number_format, plain_number

_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
_NARROWEST, _WIDEST = 6, 60  # of a column, in characters


def xlsx_bytes(records: Iterable[Record], width: int) -> bytes:
    limits.require(len(FIRST_COLUMNS) + width, _EXCEL_COLUMNS, "columns")
    content = io.BytesIO()
    # With constant memory, the rows are kept in temporary files until the workbook is closed.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            with Workbook(content, {"constant_memory": True, "tmpdir": folder}) as book:
                _fill(book, records, header(width))
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that caused it
    return content.getvalue()


def _fill(book: Workbook, records: Iterable[Record], titles: list[str]) -> None:
    """Text goes through `write_string`, which never makes a formula or a link of it."""

    @cache
    def style(shown_as: str, unsure: bool = False) -> Any:
        colour = {"bg_color": UNSURE_COLOUR} if unsure else {}
        return book.add_format({"num_format": shown_as} | colour)

    sheet = book.add_worksheet("Numbers")
    sheet.write_row(0, 0, titles, book.add_format({"bold": True, "bottom": 1}))
    sheet.freeze_panes(1, 0)
    lengths = [_NARROWEST] * len(titles)
    for row, record in enumerate(records, 1):
        limits.require(row + 1, _EXCEL_ROWS, "rows")
        first = [str(record.page), str(record.table or ""), record.unsure_text]
        unsure = {len(FIRST_COLUMNS) + number - 1 for number in record.unsure}
        for column, text in enumerate([record.file, *first, *record.texts]):
            limits.require(len(text), _EXCEL_CHARACTERS, "characters in a cell")
            lengths[column] = max(lengths[column], len(text))
            if column and (number := plain_number(text)):
                shown_as = number_format(number)
                sheet.write_number(row, column, float(number), style(shown_as, column in unsure))
            elif text:
                sheet.write_string(row, column, text, style("@", column in unsure))
            elif column in unsure:
                sheet.write_blank(row, column, None, style("General", True))
    for column, length in enumerate(lengths):
        sheet.set_column(column, column, min(length, _WIDEST) + 2)
    sheet.ignore_errors({"number_stored_as_text": "A:XFD"})
