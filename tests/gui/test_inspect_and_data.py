import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtTest import QTest

from inkprop.gui.data.parts import Part
from inkprop.gui.inspect.page import CHECK, WALK
from inkprop.gui.inspect.tiles import BLANK, tiles_for
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.library import samples

from driving import answer_dialog, choose, click, draw
from inks import write


def test_every_number_has_one_place_in_the_mosaic():
    for shape in [(10,), (1000,), (7, 784), (3, 50), (4, 6, 5), (2, 5, 3, 3)]:
        tiles = tiles_for(shape)
        assert np.array_equal(np.sort(tiles[tiles != BLANK]), np.arange(np.prod(shape)))


def test_walking_through_a_drawn_digit(window, until):
    window.turn_to(page := window.inspect)
    draw(page.specimen.canvas, write("2", 60, 15))
    until(lambda: window.workspace.idle)
    assert page.inspection.trace.answer == 2
    click(page.mosaic.viewport(), page.mosaic.place_of(3))
    assert page.working.numbers.text().startswith("y[3,")
    assert page.specimen.input.marked
    choose(page.specimen.truth, "7")
    until(lambda: window.workspace.idle)
    page.lessons.setCurrentIndex(WALK)
    seen = []
    for _ in page.inspection.steps:
        seen.append(page.walk.working.formula.text())
        last = page.walk.working.numbers.text()
        window.grab()
        click(page.walk.next)
    assert "δ = y − t" in seen
    assert "“2”" in last
    assert "the loss falls" in page.inspection.steps[-1].working.sentence


def test_all_thousand_units_can_be_browsed_and_a_gradient_checked(window, until):
    window.workspace.models.select("mlp")
    window.turn_to(page := window.inspect)
    until(lambda: page.inspection)
    page.lessons.setCurrentIndex(CHECK)
    assert page.mosaic.count == 1000
    page.mosaic.reveal(999)
    click(page.mosaic.viewport(), page.mosaic.place_of(999))
    QTest.keyClick(page.mosaic, Qt.Key.Key_PageUp)
    until(lambda: window.workspace.idle)
    assert "W[998," in page.check.formula.text()
    assert "795,010" in page.check.sentence.text()


def test_from_a_confusion_cell_to_inspect(window, until):
    window.workspace.models.select("mlp")
    window.turn_to(page := window.data)
    until(lambda: page.evaluation)
    assert page.thumbnails.count == 10_000
    (truth, answer), count = page.evaluation.confusion().most_common()[10]
    cell = page.confusion.visualRect(page.confusion.model().index(truth, answer))
    click(page.confusion.viewport(), QRectF(cell))
    assert page.thumbnails.count == count
    click(page.thumbnails.viewport(), page.thumbnails.place_of(0))
    until(lambda: window.inspect.inspection)
    trace = window.inspect.inspection.trace
    assert (trace.label, trace.answer) == (truth, answer)


def test_browsing_filters_and_previews(window, until):
    window.workspace.models.select("mlp")
    window.turn_to(page := window.data)
    choose(page.part, Part.TRAIN)
    until(lambda: page.thumbnails.count == 60_000)
    choose(page.filter, "1")
    assert page.thumbnails.count == 6742
    choose(page.filter, "All classes")
    for part in (Part.DISTORTED, Part.GENERATED):
        choose(page.part, part)
        until(lambda: window.workspace.idle)
        assert (page.view.part, page.thumbnails.count) == (part, 400)
        window.grab()


def test_own_samples_are_relabelled_and_deleted(window, until):
    for digit in "12":
        window.workspace.samples.keep(Drawing(write(digit), digit), samples.new_path())
    window.turn_to(page := window.data)
    choose(page.part, Part.OWN)
    until(lambda: page.thumbnails.count == 2 and window.workspace.idle)
    for tool, answer, left in ((page.relabel, "7", ["7", "2"]), (page.delete, "Delete", ["2"])):
        click(tool)
        answer_dialog(answer)
        until(lambda: window.workspace.idle)
        assert [drawing.label for drawing in samples.saved()[0].values()] == left
