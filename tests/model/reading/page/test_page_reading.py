"""Generated pages, read by the shipped networks."""

import numpy as np
import pytest

from inkprop.model.ink.box import Box
from inkprop.model.reading.answer import Line, Number, Symbol
from inkprop.model.reading.page.reading import read_page

from camera import photograph
from forms import Form, table


def line_of(text):
    page = Form(320, 160, np.random.default_rng(1), 50)
    page.write(text, 160, 80)
    return np.asarray(page.picture())


@pytest.mark.parametrize(
    ("kind", "turns"), [("printed", 0), ("drawn by hand", 1), ("no rules", 2), ("boxes", 3)]
)
def test_a_table_is_read_whichever_way_up_it_is(reader, kind, turns):
    rng = np.random.default_rng(4)
    sheet, labels = table(kind, rng, (4, 5))
    answer = read_page(np.rot90(photograph(sheet, rng), -turns), reader.read_crops)
    (found,) = answer.tables
    assert answer.turns == turns
    pairs = [
        pair for rows in zip(found.rows, labels, strict=True) for pair in zip(*rows, strict=True)
    ]
    assert np.mean([cell.text == label for cell, label in pairs]) >= 0.85


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_number_is_turned_upright(reader, turns):
    answer = read_page(np.rot90(line_of("3747"), -turns), reader.read_crops)
    assert (answer.text, answer.turns) == ("3747", turns)


@pytest.mark.parametrize("text", ["1968", "8961", "6"])
def test_a_number_that_reads_both_ways_stays_as_it_is(reader, text):
    assert read_page(line_of(text), reader.read_crops).text == text


def test_prose_stays_upright_and_gives_no_sure_digit(reader):
    page = Form(760, 200, np.random.default_rng(0), 26)
    for row, text in enumerate(
        [
            "Please fill in both sides of this sheet in blue ink,",
            "and hand it back before the end of the week.",
        ]
        * 2
    ):
        page.print(text, 30, 40 + 40 * row, "lm")
    answer = read_page(np.asarray(page.picture()), reader.read_crops)
    assert (answer.turns, len(answer.blocks), answer.tables) == (0, 4, [])
    assert all(number.unsure for number in answer.numbers)


def test_a_line_that_the_edge_of_the_picture_cuts_is_unsure():
    page = Form(400, 300, np.random.default_rng(1), 50)
    page.write("3747", 200, 80)
    page.write("4774", 200, 200)
    sure = Line((Number((Symbol("1", 1.0, Box(0, 0, 9, 9)),), 1.0, Box(0, 0, 9, 9)),), 1.0)

    def doubts(grey):
        answer = read_page(grey, lambda crops: [sure] * len(crops), turns=0)
        return [number.unsure for number in answer.numbers]

    grey = np.asarray(page.picture())
    assert (doubts(grey), doubts(grey[:210])) == ([False, False], [False, True])
    assert doubts(grey[140:210]) == [False]  # a close crop of one line


def test_an_upside_down_table_is_turned_even_if_most_of_its_digits_still_read(reader):
    page, text = Form(520, 520, np.random.default_rng(2), 30), "1609847" * 7
    edges = 50 + 60 * np.arange(8)
    page.grid(edges, edges)
    for at, digit in enumerate(text):
        page.write(digit, edges[at % 7] + 30, edges[at // 7] + 30)
    answer = read_page(np.rot90(np.asarray(page.picture()), 2), reader.read_crops)
    assert (answer.turns, "".join(answer.text.split())) == (2, text)
