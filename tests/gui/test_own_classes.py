import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from inkprop.gui.draw.own_classes import SAMPLES_PER_CLASS, names_in
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.library import samples

from driving import answer_dialog, choose, click, draw
from inks import arc

SHAPES = {
    "ring": [arc(40, 40, 40, 40, 0, 360)],
    "cross": [[[0, 0], [80, 80]], [[80, 0], [0, 80]]],
    "tent": [[[0, 80], [40, 0], [80, 80]]],
}


def shape(name, rng, left=60):
    stretch = rng.uniform(0.8, 1.2, 2)
    return [
        np.array(s) * stretch + rng.normal(0, 2, np.shape(s)) + (left, 90) for s in SHAPES[name]
    ]


@pytest.mark.parametrize("text", ["a, b,c", "a b  c", "a; b; c; a;", "a、b、c"])
def test_names_are_separated_as_people_type_them(text):
    assert names_in(text) == ["a", "b", "c"]


def test_from_names_to_a_model_that_reads_a_row(window, until, monkeypatch):
    monkeypatch.setattr("inkprop.model.training.presets._FEWEST_STEPS", 40)
    rng, page, workspace = np.random.default_rng(0), window.draw, window.workspace
    for name in [*SHAPES] * (SAMPLES_PER_CLASS - 1):  # from a round that was stopped
        samples.keep(Drawing(shape(name, rng), name), samples.new_path())
    workspace.samples.refresh()
    until(lambda: workspace.idle)
    page.begin_own_classes()
    answer_dialog("ring, cross, tent")
    for name in SHAPES:
        assert page.round.prompt.text() == f"Draw “{name}”"
        draw(page.board, shape(name, rng))
        until(lambda: workspace.idle)
        assert not page.answer.text
        QTest.keyClick(page.board, Qt.Key.Key_Return)
    until(lambda: workspace.models.current.is_saved)
    assert window.train.isVisible()

    window.turn_to(page)
    assert "number" not in page.board.hint
    for place, name in enumerate(["tent", "ring", "cross"]):
        draw(page.board, shape(name, rng, 40 + 140 * place))
    until(lambda: workspace.idle)
    assert page.answer.text == "tent ring cross"
    click(page.answer.corrections.keys["ring"])
    until(lambda: workspace.idle)
    assert (page.answer.text, page.teach.text()) == ("tent ring ring", "Teach (37)")
    page.begin_round()
    assert page.round.prompt.text() == "Draw “cross”"

    # The Data page scores those of the user's samples that the model has a class for.
    workspace.samples.store(samples.new_path(), Drawing(shape("ring", rng), "0"))
    window.turn_to(window.data)
    choose(window.data.selection, "My handwriting")
    until(lambda: workspace.idle and window.data.thumbnails.count == 38)
    assert "1 wrong of 37" in window.data.summary.text()
