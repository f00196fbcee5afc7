import csv
import io
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkprop.model.errors import InkpropError
from inkprop.model.formats import SYMBOLS
from inkprop.model.ink.box import Box
from inkprop.model.reading.answer import Answer, Line, Number, Symbol
from inkprop.model.reading.sheets import clipboard
from inkprop.model.reading.sheets.matching import matches
from inkprop.model.reading.sheets.saving import save_sheets
from inkprop.model.reading.sheets.sheet import Cell, sheet_of
from inkprop.model.reading.sheets.values import escaped, plain_number

from answers import line, table

NUMBERS = {
    **{"7": 7, "0": 0, "-5": -5, "+5": 5, "3.14": 3.14, ".5": 0.5, "1.250": 1.25},
    **{"3,5": 3.5, "-12,50": -12.5, "0,125": 0.125, "1,2345": 1.2345, "1234,567": 1234.567},
    **{"1,250.50": 1250.5, "1.250,50": 1250.5, "1 250,50": 1250.5, "1,250,000": 1250000},
}
CHANGED_BY_SPREADSHEETS = [
    *("007", "00.5", "1,250", "-1,250", "$1,250", "2/8/20", "3/4", "1-2", "12:30", "(5)", "5."),
    *("=1+2", "-3+4", "+1-1", "@SUM(A1)", " =1", "1234567890123456", "1e5", "٣"),
]
LEFT_ALONE = ["3+4=7", "6×7", "-", "?", "$5", "50%", "Ann", "http://a.b", "{=1}"]


def saved(path, *blocks, file="scan.png"):
    save_sheets([sheet_of(Answer(blocks), file)], path)
    if path.suffix == ".xlsx":
        return list(openpyxl.load_workbook(path).active.rows)
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


def test_csv_has_a_row_for_each_row_and_line(tmp_path):
    blocks = line("12", "3~"), table([["1", "", "3,5~"], ["~", "5", ""]]), table([["9"]])
    assert saved(tmp_path / "a.csv", *blocks) == [
        ["file", "page", "table", "unsure", "c1", "c2", "c3"],
        ["scan.png", "1", "", "c2", "12", "3", ""],
        ["scan.png", "1", "1", "c3", "1", "", "3.5"],
        ["scan.png", "1", "1", "c1", "", "5", ""],
        ["scan.png", "1", "2", "", "9", "", ""],
    ]


def test_xlsx_has_numbers_as_numbers_and_all_else_as_text(tmp_path):
    texts = CHANGED_BY_SPREADSHEETS + LEFT_ALONE
    _, numbers, others = saved(tmp_path / "a.xlsx", line(*NUMBERS), line(*texts), file="=1+1")
    assert [cell.value for cell in numbers[4 : 4 + len(NUMBERS)]] == list(NUMBERS.values())
    assert [cell.value for cell in others[4:]] == texts
    assert {cell.data_type for cell in (others[0], *others[4:])} == {"s"}
    assert not any(cell.hyperlink for cell in others)


def test_xlsx_colours_unsure_cells_and_keeps_trailing_zeros(tmp_path):
    _, row = saved(tmp_path / "a.xlsx", table([["2.50~", "1", "~", "007~", ""]]))
    assert [bool(cell.fill.fill_type) for cell in row[4:]] == [True, False, True, True, False]
    assert (row[3].value, row[4].number_format) == ("c1 c3 c4", "0.00")


def test_csv_marks_the_text_that_a_spreadsheet_would_change(tmp_path):
    blocks = line(*CHANGED_BY_SPREADSHEETS), line(*LEFT_ALONE)
    _, changed, alone = saved(tmp_path / "a.csv", *blocks, file="=a;=b\udcff")
    assert changed[4:] == [f"'{text}" for text in CHANGED_BY_SPREADSHEETS]
    assert alone[4 : 4 + len(LEFT_ALONE)] == LEFT_ALONE
    assert b'"\'=a;=b?"' in (tmp_path / "a.csv").read_bytes()


@given(st.text(SYMBOLS, max_size=6) | st.text("0123456789.,-", max_size=10))
def test_a_text_keeps_its_digits_and_never_starts_a_formula(text):
    if number := plain_number(text):
        assert Decimal(number).is_finite()
        assert int("".join(filter(str.isdigit, number))) == int("".join(filter(str.isdigit, text)))
    else:
        assert escaped(text).removeprefix("'") == text
        assert text in "+-" or escaped(text)[0] not in "=+-@"


def test_a_page_without_writing_keeps_its_row_and_its_doubt(tmp_path):
    assert saved(tmp_path / "a.csv")[1] == ["scan.png", "1", "", "", ""]
    assert saved(tmp_path / "a.csv", Line((), 0.2))[1] == ["scan.png", "1", "", "c1", ""]


def test_an_unsure_cell_names_its_next_best_reading():
    box = Box(0, 0, 1, 1)
    symbols = Symbol("1", 0.8, box, ("7", 0.2)), Symbol("4", 0.6, box, ("9", 0.4))
    answer = Answer((Line((Number(symbols, 0.5, box),), 0.5),))
    assert sheet_of(answer).rows[0].cells == (Cell("14", True, box, "19"),)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_failure_leaves_the_earlier_file_whole(tmp_path, name):
    def sheets():
        yield sheet_of(Answer())
        raise KeyboardInterrupt

    (tmp_path / name).write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        save_sheets(sheets(), tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_mistakes_get_a_message(tmp_path):
    for sheets, name, message in (
        ([], "a.png", "must end in .csv or .xlsx"),
        ([], "missing/a.csv", "cannot write"),
        ([Answer()], "a.csv", "sheet_of"),
        (None, "a.csv", "sheet_of"),
        ([sheet_of(Answer((line(*["1"] * 16_381),)))], "a.xlsx", "over the limit"),
    ):
        with pytest.raises(InkpropError, match=message):
            save_sheets(sheets, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_the_clipboard_uses_the_users_decimal_point_and_keeps_text_as_text():
    rows = [[Cell("3.5"), Cell(""), Cell("007")], [Cell("=1"), Cell("<b>"), Cell("1,250", True)]]
    assert clipboard.as_text(rows, ",") == "3,5\t\t'007\n'=1\t<b>\t'1,250\n"
    html = clipboard.as_html(rows, ",")
    assert 'sdval="3.5"' in html and ">007<" in html and "&lt;b&gt;" in html and ">=1<" not in html


def test_split_and_joined_numbers_match_nothing():
    old = [Box(0, 0, 40, 10), Box(50, 0, 60, 10), Box(62, 0, 80, 10), Box(100, 0, 120, 10)]
    new = [Box(101, 1, 122, 10), Box(0, 0, 32, 10), Box(34, 0, 40, 10), Box(50, 0, 80, 10)]
    assert matches(old, new) == {3: 0}
    assert matches(old, []) == {}


def test_a_line_of_words_is_one_cell_but_words_beside_numbers_keep_their_places():
    answer = Answer((line("?", "?", "?"), line("?", "?", "7"), table([["?", "?"]])))
    rows = sheet_of(answer).rows
    assert [[cell.text for cell in row.cells] for row in rows] == [
        ["?"],
        ["?", "?", "7"],
        ["?", "?"],
    ]
    assert rows[0].cells[0].unsure
