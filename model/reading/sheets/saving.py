"""Saves sheets as one CSV or xlsx file."""

import json
import zlib
from collections.abc import Iterable
from pathlib import Path

from inkprop.model.errors import InkpropError, error_context
from inkprop.model.reading.sheets.csv_file import csv_bytes
from inkprop.model.reading.sheets.records import Record, records_of
from inkprop.model.reading.sheets.sheet import Sheet
from inkprop.model.storage import as_path, require_writable, write_atomically


def save_sheets(sheets: Iterable[Sheet], path: str | Path) -> None:
    """The path's suffix chooses the format. `sheets` may be a generator that reads pages.

    The path is checked before the first sheet is asked for, and written only after the last.
    """
    path = as_path(path)
    kind = path.suffix.lower()
    if kind not in (".csv", ".xlsx"):
        raise InkpropError(f"cannot write {path}: the name must end in .csv or .xlsx")
    require_writable(path)
    # The header needs the widest row. Until that is known, the rows are kept compressed.
    waiting, width = [], 0
    for sheet in sheets if isinstance(sheets, Iterable) else [sheets]:
        if not isinstance(sheet, Sheet):
            raise InkpropError(
                "save_sheets takes a list of sheets; make them with sheet_of(answer)"
            )
        records = records_of(sheet)
        width = max([width, *(len(record.texts) for record in records)])
        waiting.append(zlib.compress(json.dumps(records).encode()))
    rows = (Record(*fields) for page in waiting for fields in json.loads(zlib.decompress(page)))
    with error_context(f"cannot write {path}", "the write failed"):
        if kind == ".csv":
            content = csv_bytes(rows, width)
        else:
            from inkprop.model.reading.sheets.xlsx_file import xlsx_bytes  # slow to import

            content = xlsx_bytes(rows, width)
    write_atomically(path, content)
