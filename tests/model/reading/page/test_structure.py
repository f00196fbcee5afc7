"""The structure of generated pages. No network is used: every crop is read as its own number."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scipy import ndimage

from inkprop.model.ink.box import Box
from inkprop.model.reading.answer import Line, Number, Symbol, Table
from inkprop.model.reading.page.reading import read_page

from camera import photograph, shadowed
from forms import KINDS, Form, table


def count_marks(crops):
    """Reads a crop as the number of dark patches in it."""
    lines = []
    for crop in crops:
        patches, _ = ndimage.label(crop < 0.6 * 255 + 0.4 * crop.min(), np.ones((3, 3)))
        count = np.count_nonzero(np.bincount(patches.ravel())[1:] > 2)
        box = Box(0, 0, crop.shape[1], crop.shape[0])
        lines.append(Line((Number((Symbol(str(count), 1.0, box),), 1.0, box),), 1.0))
    return lines


def structure(picture, turns=0):
    return read_page(np.asarray(picture), count_marks, turns=turns)


def texts(table):
    return [[cell.text for cell in row] for row in table.rows]


def written(rows):
    return [[bool(text) for text in row] for row in rows]


def form(width=640, height=400, size=28):
    return Form(width, height, np.random.default_rng(1), size)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("kind", KINDS)
def test_a_photographed_table_of_any_kind(kind, seed):
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    sheet, cells = table(kind, rng)
    (found,) = structure(photograph(sheet, rng)).blocks
    assert written(texts(found)) == written(cells)


@pytest.mark.parametrize("slope", [-38, 17])
def test_a_table_on_a_slope_on_a_desk(slope):
    rng = np.random.default_rng(2)
    sheet, cells = table("printed", rng, (4, 5))
    (found,) = structure(photograph(sheet, rng, slope, desk=True)).blocks
    assert written(texts(found)) == written(cells)


def test_light_on_dark():
    sheet, cells = table("printed", np.random.default_rng(3), (3, 4))
    assert written(texts(structure(255 - np.asarray(sheet)).tables[0])) == written(cells)


def test_points_and_signs_stay_and_rulings_go():
    page = form()
    page.grid([40, 220, 400, 580], [60, 130, 200])
    for x, text in zip((130, 310, 490), ("-2.7", ".6", "-"), strict=True):
        page.write(text, x, 95)
    page.write("7", 130, 165)
    assert texts(structure(page.picture()).tables[0]) == [["4", "2", "1"], ["1", "", ""]]


def test_writing_that_crosses_a_border_is_whole_and_in_one_cell():
    page = form(size=40)
    page.grid([40, 220, 400], [60, 130, 200, 270])
    page.write("27", 130, 118)
    page.write("3", 310, 235)
    (found,) = structure(page.picture()).tables
    assert texts(found) == [["2", ""], ["", ""], ["", "1"]]
    assert found.rows[0][0].symbols[0].box.bottom > 138


def test_a_digit_on_a_wall_is_unsure():
    page = form()
    page.grid([40, 220, 400], [60, 130, 200])
    page.write("3", 220, 95)
    page.write("27", 130, 165)
    first, second = structure(page.picture()).tables[0].rows
    assert [cell.unsure for cell in first if cell.text] == [True]
    assert not second[0].unsure


def test_a_tall_one_is_no_wall():
    page = form(height=160, size=40)
    page.grid(np.arange(40, 461, 60), [50, 104])
    for index in (0, 1, 2, 4, 5, 6):
        page.write("7", 70 + 60 * index, 77)
    page.stroke([(250, 50), (250, 104)], page.ink, page.pen)
    assert texts(structure(page.picture()).tables[0]) == [["1"] * 7]


def test_several_tables_and_a_line_come_in_reading_order():
    page = form(1000, 640, 24)
    for left, top, rows, columns in ((40, 60, 4, 3), (520, 40, 5, 4), (100, 400, 4, 7)):
        page.grid(left + 100 * np.arange(columns + 1), top + 50 * np.arange(rows + 1))
        page.write("27", left + 50, top + 25)
    page.write("1267", 300, 340)
    blocks = structure(page.picture()).blocks
    shapes = [np.shape(texts(b)) if isinstance(b, Table) else b.text for b in blocks]
    assert shapes == [(4, 3), (5, 4), "4", (4, 7)]


def test_dotted_rulings_part_rows_and_are_no_decimal_points():
    page = form()
    for y in (50, 110, 170, 230):
        for x in range(50, 550, 8):
            page.rule((x, y), (x + 3, y))
    for x in (50, 300, 550):
        page.rule((x, 50), (x, 230))
    page.write("27", 175, 88)
    page.write("632", 425, 208)
    assert texts(structure(page.picture()).tables[0]) == [["2", ""], ["", ""], ["", "3"]]


def test_the_teeth_of_a_comb_are_no_ones():
    page = form(height=200, size=36)
    page.rule((50, 130), (600, 130))
    for x in range(50, 601, 50):
        page.rule((x, 130), (x, 112))
    for index, digit in enumerate("2711"):
        page.write(digit, 75 + 50 * index, 104)
    assert structure(page.picture()).text == "4"


@pytest.mark.parametrize(("pitch", "squared"), [(18, True), (34, True), (55, True), (50, False)])
def test_patterned_paper_is_no_table(pitch, squared):
    page = form(size=34)
    page.pattern(pitch, squared)
    page.write("26037", 250, 130)
    page.write("73.12", 380, 260)
    answer = structure(photograph(page.picture(), page.rng, 2, desk=False))
    assert (answer.tables, answer.text) == ([], "5\n5")


def test_a_frame_is_no_table():
    page = form()
    page.grid([150, 450], [120, 220], by_hand=True)
    page.write("27-3", 300, 170)
    answer = structure(page.picture())
    assert (answer.tables, answer.text) == ([], "4")


def test_a_long_row_of_digits_is_no_ruling():
    page = form(4200, 100, 20)
    page.write("2736" * 50, 2100, 50)
    assert structure(page.picture()).text == "200"


def test_small_writing_on_a_large_scan():
    sheet, cells = table("printed", np.random.default_rng(8), (8, 5), 16)
    scan = Image.new("L", (2600, 3400), 255)
    scan.paste(sheet, (900, 2000))
    (found,) = structure(scan).blocks
    assert written(texts(found)) == written(cells)
    np.testing.assert_allclose(found.box[:2], (940, 2040), atol=3)


@pytest.mark.parametrize("turns", [0, 1, 2, 3])
def test_boxes_are_in_the_upright_picture(turns):
    page = form(2000, 1000, 150)
    page.write("27", 500, 300)
    answer = structure(np.rot90(page.picture(), -turns), turns)
    (symbol,) = answer.digits
    assert answer.turns == turns
    np.testing.assert_allclose((symbol.box.x, symbol.box.y), (500, 300), atol=15)


@pytest.mark.parametrize("shape", [(1, 2_000_000), (2_000_000, 1), (7, 50_000), (300, 400)])
def test_blank_pictures(shape):
    grain = np.random.default_rng(0).integers(195, 202, shape, np.uint8)
    assert structure(grain, None).blocks == ()


def test_progress_rises_and_can_cancel():
    grey = np.asarray(table("printed", np.random.default_rng(0), (3, 3))[0])
    reports = []
    read_page(grey, count_marks, reports.append)
    assert reports == sorted(reports) and reports[-1] == 1 and len(reports) > 5

    def cancel(fraction):
        if fraction > 0.1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_page(grey, pytest.fail, cancel)


@settings(max_examples=40)
@given(st.integers(1, 300), st.integers(1, 300), st.integers(0, 10**6))
def test_any_scribble_gives_a_well_formed_answer(width, height, seed):
    rng = np.random.default_rng(seed)
    picture = Image.new("L", (width, height), int(rng.integers(256)))
    draw = ImageDraw.Draw(picture)
    for _ in range(rng.integers(30)):
        corners = np.sort(rng.uniform(-0.1, 1.1, (2, 2)), axis=0) * (width, height)
        shape = rng.choice([draw.line, draw.rectangle, draw.ellipse])
        colour = {
            "fill" if shape == draw.line or rng.random() < 0.2 else "outline": int(
                rng.integers(256)
            )
        }
        shape(corners.ravel().tolist(), width=int(rng.integers(1, 4)), **colour)
    answer = structure(picture, None)
    sides = (height, width) if answer.turns % 2 else (width, height)
    assert all(len({len(row) for row in each.rows}) == 1 for each in answer.tables)
    for box in (number.box for row in answer.rows for number in row):
        assert 0 <= box.left <= box.right <= sides[0] and 0 <= box.top <= box.bottom <= sides[1]


@pytest.mark.parametrize(("text", "unsure"), [("2.7", True), ("27", False)])
def test_a_point_that_the_network_passes_over_is_put_back(text, unsure):
    def digits_only(crops):
        height, width = crops[0].shape
        boxes = Box(0, 0, width / 3, height), Box(2 * width / 3, 0, width, height)
        symbols = tuple(map(Symbol, "27", (1.0, 1.0), boxes))
        return [Line((Number(symbols, 1.0, Box(0, 0, width, height)),), 1.0)]

    page = form(size=40)
    page.write(text, 300, 200)
    answer = read_page(np.asarray(page.picture()), digits_only, turns=0)
    assert (answer.text, answer.unsure) == (text, unsure)


def reads_as(text, confidence=1.0):
    """A reader that gives one symbol, whose box is around the crop's ink."""

    def read(crop):
        y, x = np.nonzero(crop < (255 + int(crop.min())) / 2)
        box = Box(x.min(), y.min(), x.max() + 1, y.max() + 1)
        return Line((Number((Symbol(text, confidence, box),), confidence, box),), confidence)

    return lambda crops: list(map(read, crops))


@pytest.mark.parametrize(
    ("kind", "seed"),
    [("crossing", 101), ("crossing", 109), ("merged", 103), ("on squared paper", 105)],
)
def test_touching_rows_a_stroke_on_a_missing_wall_and_untraced_paper_lines(kind, seed):
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    sheet, cells = table(kind, rng)
    (found,) = structure(photograph(sheet, rng)).blocks
    assert written(texts(found)) == written(cells)


def test_a_table_that_is_half_in_shadow():
    rng = np.random.default_rng(5)
    sheet, cells = table("printed", rng, (5, 4))
    (found,) = structure(shadowed(photograph(sheet, rng), rng)).blocks
    assert written(texts(found)) == written(cells)


def test_an_empty_cell_in_deep_shadow_is_unsure():
    page = form()
    page.grid([40, 220, 400, 580], [60, 130, 200])
    page.write("27", 310, 95)
    grey = np.asarray(page.picture()) * np.interp(np.arange(640), [380, 460], [1, 0.42])
    row = structure(grey.astype(np.uint8)).tables[0].rows[1]
    assert [(cell.text, cell.unsure) for cell in row] == [("", False), ("", False), ("", True)]


@pytest.mark.parametrize(
    ("count", "confidence", "expected"),
    [(1, 0.95, ("", True)), (1, 1.0, ("3", True)), (4, 0.95, ("3", False))],
)
def test_pale_ink_is_trusted_only_if_other_cells_have_it_too(count, confidence, expected):
    page = form()
    page.grid(np.arange(40, 601, 80), [60, 130, 200, 270])
    for index in range(14 + count):
        page.ink = 20 if index < 14 else 195
        page.write("3", 80 + 80 * (index % 7), 95 + 70 * (index // 7))
    answer = read_page(np.asarray(page.picture()), reads_as("3", confidence), turns=0)
    cell = answer.tables[0].rows[2][0]
    assert (cell.text, cell.unsure) == expected


def test_a_one_that_hangs_from_a_ruling_may_be_a_seven():
    page = form()
    page.grid([40, 220, 400], [60, 130, 200], width=2.5)
    for x, top in ((130, 130), (310, 150)):
        page.write("27", x, 95)
        page.stroke([(x - 8, top), (x + 8, top), (x - 4, top + 28)], 40, 2.5)
    answer = read_page(np.asarray(page.picture()), reads_as("1"), turns=0)
    assert [cell.unsure for cell in answer.tables[0].rows[1]] == [True, False]


def test_remnants_of_a_border_are_no_minus_signs():
    page = form()
    page.grid([40, 220, 400], [60, 130, 200])
    page.write("27", 130, 95)
    page.stroke([(100, 216), (118, 216)], page.ink, 2)
    assert len(structure(page.picture()).blocks) == 1
