"""Data sets as a folder of pictures with `labels.csv`, which gives each picture's text."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from inkprop.model import limits
from inkprop.model.data.formats import csv_file, picture_file
from inkprop.model.data.formats.picture_index import PictureIndex
from inkprop.model.data.formats.source import Page, RawSamples, left_out, tidy, visible
from inkprop.model.errors import InkpropError, error_context

Rows: TypeAlias = list[csv_file.Row]

_TEXT_HEADINGS = csv_file.LABEL_HEADINGS | {"text", "value", "transcription", "truth", "words"}
_NO_TEXTS = "none of its rows has a text for a picture"
_FIRST_ROWS = 200  # used to find the separator and the column of file names
_FIRST_BYTES = 20_000
_MOST_BYTES = 100 * limits.SAMPLES
_KEPT_AS_TEXT = re.compile(r'="(.*)"|\'(.+)')  # how people stop a spreadsheet from changing 007
_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
# A spreadsheet converts a long number, 3/4 or 12-5 to one of these forms.
_CONVERTED = re.compile(rf"\d([.,]\d+)?E[-+]\d+|\d\d?-{_MONTH}|{_MONTH}-\d\d")


def labels_in(folder: Path) -> Path | None:
    return next(filter(is_labels_file, visible(folder)), None)


def is_labels_file(path: Path) -> bool:
    """A file of this name may also hold pixels, or list the names of class folders."""
    if path.name.lower().split(".")[0] != "labels" or path.suffix.lower() not in csv_file.SUFFIXES:
        return False
    if any(map(picture_file.is_picture, visible(path.parent))):
        return True
    with path.open("rb") as file:
        start = file.read(_FIRST_BYTES).lower()
    return any(suffix.encode() in start for suffix in picture_file.suffixes())


def read_labels(path: Path) -> RawSamples:
    pictures = PictureIndex(path.parent)
    with error_context(path, "not CSV in UTF-8; save it as “CSV UTF-8”", UnicodeError, csv.Error):
        limits.require(path.stat().st_size, _MOST_BYTES, "bytes")
        rows, names, separator = _table(path.read_text(encoding="utf-8-sig"), pictures)
        first = next(
            index
            for index, (_, cells) in enumerate(rows)
            if pictures.find(name := _cell(cells, names)) or pictures.is_file_name(name)
        )
        above = rows[first - 1][1] if first else []
        header = above if _cell(above, names) and len(above) > 1 else []
        rows = [(number, cells) for number, cells in rows[first:] if cells != header]
        width = len(header) or _usual_width(rows)
        column = _text_column(header, rows, names, width)
        texts: dict[Path, str] = {}
        missing = []
        for number, cells in rows:
            with error_context(f"row {number}", ""):
                name = _cell(cells, names)
                if not (picture := pictures.only(name)):
                    missing.append(f"row {number} ({name or 'no file name'})")
                    continue
                text = _text(cells, column, width, separator)
                if text and texts.setdefault(picture, text) != text:
                    raise InkpropError(f"{name} is “{text}” here, but “{texts[picture]}” above")
        if not texts:
            raise InkpropError(_NO_TEXTS)
    unlabelled = [pictures.name(file) for file in pictures.paths if file not in texts]
    several = {file for file in texts if len(picture_file.pages_of(file)) > 1}
    single = sorted(texts.keys() - several)  # sorted, so that row order does not matter
    remarks = [
        *left_out(f"rows of {path.name} whose picture is not in the folder", missing),
        *left_out(f"pictures with no text in {path.name}", unlabelled),
        *left_out("files with several pages but one text", sorted(map(pictures.name, several))),
    ]
    return RawSamples.of_texts(list(map(Page, single)), [texts[file] for file in single], remarks)


def _table(text: str, pictures: PictureIndex) -> tuple[Rows, int, str]:
    """The rows, their column of file names, and the separator that finds most pictures."""
    found: Counter[tuple[str, int]] = Counter()
    for separator in ";\t|, ":
        for _, cells in _rows(text, separator, _FIRST_ROWS):
            for column, cell in enumerate(cells if len(cells) > 1 else []):
                # A label such as 12 may equal a name without its ending, so whole names count more.
                if pictures.find(cell):
                    found[separator, column] += 2 if pictures.is_file_name(cell) else 1
    if not found:
        raise InkpropError(
            "no row has the name of a picture in this folder and a text, such as “page1.png,42”"
        )
    separator, column = max(found, key=lambda key: (found[key], -key[1]))
    return _rows(text, separator), column, separator


def _rows(text: str, separator: str, most: int | None = None) -> Rows:
    """Without blank rows, or blank cells at the end of a row."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = []
    for row in islice(reader, most):
        cells = list(map(tidy, row))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append((reader.line_num, cells))
    return rows


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _usual_width(rows: Rows) -> int:
    return Counter(max(len(cells), 2) for _, cells in rows).most_common(1)[0][0]


def _text_column(header: list[str], rows: Rows, names: int, width: int) -> int:
    headings = [_cell(header, column).lower() for column in range(width)]
    others = [c for c in range(width) if c != names and any(_cell(row, c) for _, row in rows)]
    named = [column for column in others if headings[column] in _TEXT_HEADINGS]
    unnamed = [column for column in others if headings[column] not in csv_file.ROW_NAME_HEADINGS]
    for candidates in (named, others, unnamed):
        if len(candidates) == 1:
            return candidates[0]
    if not others:
        raise InkpropError(_NO_TEXTS)
    raise InkpropError(
        "several columns could be the text. Add a header that calls one of them “text”, and put "
        "quotation marks around any text with a comma in it"
    )


def _text(cells: list[str], column: int, width: int, separator: str) -> str:
    text = _cell(cells, column)
    if extra := cells[width:]:
        # A number typed without quotation marks, such as 10,200, is split into several cells.
        numeric = all(cell[:1].isdigit() for cell in extra)
        if column != width - 1 or not (separator == " " or (separator == "," and numeric)):
            raise InkpropError(f"it has {len(cells)} values, where {width} were expected")
        text = separator.join(cells[column:])
    if "\n" in text:
        raise InkpropError("the text has several lines, or a quotation mark is not closed")
    if _CONVERTED.fullmatch(text):
        raise InkpropError(
            f"a spreadsheet has changed the text to {text}; format the column as text"
        )
    if kept := _KEPT_AS_TEXT.fullmatch(text):
        return kept[1] or kept[2] or ""
    return "" if csv_file.MISSING.fullmatch(text) else text
