import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from inkprop.model.errors import InkpropError
from inkprop.model.ink.box import Box
from inkprop.model.library import cells, page_store
from inkprop.model.library.page import Place, Reading
from inkprop.model.library.page_pictures import pages_in
from inkprop.model.library.page_reading import read
from inkprop.model.library.page_samples import keep_samples

from inks import ink_on, picture_of, write

TEXTS = [["58", "36", "40"], ["92", "", "75"], ["63", "28", "54"]]


def read_page(path, reader, reading=Reading()):  # noqa: B008
    page = replace(pages_in(path)[0], reading=reading)
    return replace(page, reading=read(page, reader, lambda _: None, keep_layout=False))


def cells_of(page):
    return [cell for row in page.sheet().rows for cell in row.cells]


@pytest.fixture
def form(tmp_path):
    strokes = [
        stroke
        for y, row in enumerate(TEXTS)
        for x, text in enumerate(row)
        for stroke in write(text, 140 + 200 * x, 125 + 100 * y, 0.5)
    ]
    picture = Image.fromarray((250 - 220 * ink_on((800, 500), strokes, 4)).astype(np.uint8))
    for step in range(4):
        ImageDraw.Draw(picture).line((100, 100 + 100 * step, 700, 100 + 100 * step), 40, 3)
        ImageDraw.Draw(picture).line((100 + 200 * step, 100, 100 + 200 * step, 400), 40, 3)
    picture.rotate(-90, expand=True).save(tmp_path / "form.png")
    return tmp_path / "form.png"


@pytest.mark.parametrize("region", [None, Box(0.1, 0.1, 0.95, 0.9)])
def test_a_table_cells_sample_is_its_writing_upright_and_without_rulings(form, reader, region):
    page = read_page(form, reader, Reading(1, region))
    assert [[cell.text for cell in row.cells] for row in page.sheet().rows] == TEXTS
    places = list(map(page.place, cells_of(page)))
    assert places[5].box == pytest.approx((0.625, 0.4, 0.875, 0.6), abs=0.01)
    keep_samples(page, {places[5]: "7*5", places[4]: "1", places[3]: "", places[2]: "4?"})
    ((grey, text),) = cells.saved()
    assert (text, reader.read_crops([grey])[0].text) == ("7×5", "75")
    assert min(grey[0].min(), grey[:, -1].min()) > 200 and grey.shape[1] < 150
    keep_samples(page, {places[5]: None})
    assert not cells.files()


def test_a_region_inside_a_table_gives_its_whole_cells(form, reader):
    page = read_page(form, reader, Reading(1, Box(0.42, 0.44, 0.8, 0.77)))
    assert [[cell.text for cell in row.cells] for row in page.sheet().rows] == [
        ["", "75"],
        ["28", "54"],
    ]


def test_numbers_that_the_user_has_joined_teach_nothing(tmp_path, reader):
    picture_of("58  36", (700, 200)).save(tmp_path / "a.png")
    page = read_page(tmp_path / "a.png", reader)
    first, second = map(page.place, cells_of(page))
    keep_samples(page, {first: "5836", second: "86"})
    assert [(reader.read_crops([grey])[0].text, text) for grey, text in cells.saved()] == [
        ("36", "86")
    ]


def test_a_damaged_sample_is_named(home):
    cells.keep("good", np.zeros((300, 600), np.uint8), "1")
    (home / "cells" / "bad.png").write_text("not a picture")
    problems = []
    assert [grey.shape for grey, _ in cells.saved(problems.append)] == [(128, 256)]
    assert "bad.png" in problems[0]


def test_two_windows_keep_each_others_checks(form):
    (page,), places = pages_in(form), [Place(0, Box(0.0, 0.0, 0.1 * n, 1.0)) for n in (1, 3)]
    for place in places:
        page_store.keep_checks(page.key, {place: "7"})
        page_store.keep([replace(page, checks={place: "7"})])
    (found,) = page_store.saved()
    assert (found.source, found.checks) == (page.source, dict.fromkeys(places, "7"))


def test_a_list_from_a_later_version_is_not_touched(form, home):
    page_store.keep(pages_in(form))
    with closing(sqlite3.connect(home / "pages.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InkpropError, match="update Inkprop"):
        page_store.delete(["any"])
