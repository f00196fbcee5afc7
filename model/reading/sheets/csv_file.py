"""Writes CSV."""

import csv
import io
from collections.abc import Iterable
from decimal import Decimal

from inkprop.model.reading.sheets.records import Record, header
from inkprop.model.reading.sheets.values import escaped, plain_number


def csv_bytes(records: Iterable[Record], width: int) -> bytes:
    text = io.StringIO()
    # Text is always quoted, as many spreadsheets also split at a semicolon.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(header(width))
    for record in records:
        cells = [*map(_field, record.texts), *[""] * (width - len(record.texts))]
        writer.writerow(
            [escaped(record.file), record.page, record.table or "", record.unsure_text, *cells]
        )
    content = text.getvalue()
    # Excel needs a byte order mark for text that is not ASCII, but some programs misread it.
    return content.encode("ascii" if content.isascii() else "utf-8-sig")


def _field(text: str) -> Decimal | str:
    number = plain_number(text)
    return Decimal(number) if number else escaped(text)
