import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest

from inkprop.gui.inspect.maths import rich
from inkprop.gui.inspect.page import EXPLORE, FOOL, WALK
from inkprop.gui.inspect.tiles import BLANK, tiles_for
from inkprop.gui.state.workspace import Specimen
from inkprop.model.inspection.walkthrough import Phase

from driving import choose, click, draw, retype
from inks import write


@pytest.fixture
def idle(window, until):
    return lambda: until(lambda: window.inspect.inspection and window.workspace.idle)


@pytest.fixture
def page(window, idle):
    window.workspace.models.select("mlp")
    window.turn_to(window.inspect)
    draw(window.inspect.specimen.canvas, write("2", 60, 15))
    idle()
    return window.inspect


def open_view(page, view):
    click(page.views, QRectF(page.views.tabRect(view)))


def test_every_number_has_one_place_in_the_mosaic():
    for shape in [(10,), (1000,), (7, 784), (3, 50), (4, 6, 5), (2, 5, 3, 2), (2, 1, 2, 3, 2)]:
        tiles = tiles_for(shape)
        assert np.array_equal(np.sort(tiles[tiles != BLANK]), np.arange(np.prod(shape)))


def test_formulas_are_set_as_mathematics_and_text_stays_text(qapp):
    assert "<i>e</i><sup>−<i>x</i></sup><sub>12</sub>" in rich("e^{−x}_{12}")
    for formula in (True, False):
        document = QTextDocument()
        document.setHtml(rich("<img src=x> &amp; [<b>]", formula))
        assert document.toPlainText() == "<img src=x> &amp; [<b>]"


def test_a_drawing_is_explored_and_walked_through_with_a_clicker(window, page, idle):
    window.workspace.models.select("cnn")
    idle()
    assert page.inspection.trace.answer == 2
    click(page.explore.mosaic.viewport(), page.explore.mosaic.place_of(3))
    idle()
    assert page.explore.workings.workings[0].numbers.startswith("y_{3,")
    assert page.specimen.input.marked
    open_view(page, WALK)
    walk, products = page.walk, 0
    for position in range(len(page.inspection.walk.steps)):
        assert walk.position == position
        products += walk.product.isVisible()
        window.grab()
        QTest.keyClick(window, (Qt.Key.Key_PageDown, Qt.Key.Key_Right)[position % 2])
    assert products == 6
    assert "?" not in walk.chain.text()

    walk.rate.setFocus()
    retype(walk.rate, "1e6")
    idle()
    assert page.inspection.rate == 1e6
    QTest.keyClick(walk.rate, Qt.Key.Key_PageDown)
    QTest.keyClick(walk.rate, Qt.Key.Key_PageUp)
    assert (walk.step.phase, walk.rate.value()) == (Phase.CHECK, 1e6)


def test_any_of_a_thousand_units_has_weights_to_follow(page, idle):
    open_view(page, WALK)
    click(page.walk.choose)
    mosaic = page.explore.mosaic
    assert (page.views.currentIndex(), mosaic.count) == (EXPLORE, 1000)
    mosaic.reveal(999)
    click(mosaic.viewport(), mosaic.place_of(999))
    QTest.keyClick(mosaic, Qt.Key.Key_PageUp)
    click(page.explore.follow)
    idle()
    assert page.views.currentIndex() == WALK
    assert page.inspection.walk.path.units[2] == 998
    assert "795,010" in page.inspection.walk.steps[-2].sentence


def test_jumping_between_the_layers_of_the_tiny_network(window, page, idle):
    choose(page.specimen.network, "A tiny network")
    open_view(page, WALK)
    idle()
    titles = []
    for box in (3, 3, 2, 0, 1):
        click(page.diagram.viewport(), page.diagram.place_of(box))
        titles.append(page.walk.step.title)
        window.grab()
    assert titles == [
        "Forward: relu",
        "Backward: relu",
        "Backward: the gradient of w",
        "The weight and the input",
        "Forward: dense2",
    ]
    choose(page.specimen.truth, "column")
    idle()
    assert (page.inspection.trace.label, page.walk.position) == (1, 1)


def test_a_drawing_is_pushed_until_the_network_is_fooled(page, until):
    open_view(page, FOOL)
    choose(page.fool.wanted, "8")
    click(page.fool.start)
    until(lambda: page.fool.verdict.text().startswith("Fooled. It says 8"))
    QTest.keyClick(page.fool.steps, Qt.Key.Key_Home)
    assert page.fool.verdict.text().startswith("It says 2")


def test_training_goes_step_by_step_without_leaving_the_page(window, page, until):
    choose(window.train.setup.preset, "mlp-quick")
    seen = [page.inspection.trace.loss]
    for count in (1, 2):
        click(page.training.step)
        until(lambda count=count: page.training.status.text() == f"step {count}")
        until(lambda: window.workspace.idle and page.inspection.trace.loss not in seen)
        seen.append(page.inspection.trace.loss)
    assert window.pages.currentWidget() is page
    assert page.training.start.text() == "Continue"


def test_the_walk_keeps_its_place_when_a_new_trace_was_under_way(window, page, idle, small):
    open_view(page, WALK)
    subject = page.inspection.subject
    page.specimen.offer(Specimen(small.test.images[0], None))
    QTest.keyClick(window, Qt.Key.Key_PageDown)
    idle()
    assert (page.inspection.subject, page.walk.position) == (subject, 1)
