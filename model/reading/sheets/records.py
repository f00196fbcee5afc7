"""The columns that CSV and xlsx files share."""

from typing import NamedTuple

from inkprop.model.reading.sheets.sheet import Sheet

FIRST_COLUMNS = ("file", "page", "table", "unsure")


class Record(NamedTuple):
    """One row of the file."""

    file: str
    page: int
    table: int  # 0 for a line of text
    unsure: list[int]  # the numbers of the unsure cells, from 1
    texts: list[str]

    @property
    def unsure_text(self) -> str:
        return " ".join(f"c{number}" for number in self.unsure)


def header(width: int) -> list[str]:
    return [*FIRST_COLUMNS, *(f"c{number}" for number in range(1, width + 1))]


def records_of(sheet: Sheet) -> list[Record]:
    file = sheet.file.encode(errors="replace").decode()  # a name need not be valid Unicode
    return [
        Record(
            file,
            sheet.page,
            row.table,
            [number for number, cell in enumerate(row.cells, 1) if cell.unsure],
            [cell.text for cell in row.cells],
        )
        for row in sheet.rows
    ]
