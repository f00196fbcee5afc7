import numpy as np
import pytest

from inkprop.model.data.line_set import LineSet
from inkprop.model.errors import InkpropError
from inkprop.model.nn.model_file import load_model, save_model
from inkprop.model.reading.reader import Reader
from inkprop.model.training import line_teaching
from inkprop.model.training.line_evaluation import evaluate_lines
from inkprop.model.training.teaching import teach

from inks import picture_of, write

TRIANGLE = np.array([[0, 85], [35, 25], [70, 85], [0, 85]])


def with_triangle(left, right):
    """Somebody's own sign for per cent."""
    return [*write(left), TRIANGLE + np.array([90, 0]), *write(right, 185)]


def test_teaching_learns_an_odd_sign_without_forgetting(monkeypatch):
    monkeypatch.setattr(line_teaching, "_BATCH", 8)
    monkeypatch.setattr(line_teaching, "_FEWEST_STEPS", 40)
    pairs = [(a, b) for a in "235689" for b in "024578"]
    lines = LineSet("", [with_triangle(*pair) for pair in pairs], [f"{a}%{b}" for a, b in pairs])
    shipped = load_model("lines")
    original = shipped.network.parameters.copy()
    taught = Reader(teach(shipped, lines))
    assert Reader().read_strokes(with_triangle("7", "3")).text != "7%3"
    assert taught.read_strokes(with_triangle("7", "3")).text == "7%3"
    assert taught.read_strokes(write("40.25-8")).text == "40.25-8"
    assert np.array_equal(shipped.network.parameters, original)


def test_teaching_pictures_leaves_drawings_as_they_were(reader, monkeypatch, tmp_path):
    monkeypatch.setattr(line_teaching, "_BATCH", 4)
    monkeypatch.setattr(line_teaching, "_FEWEST_STEPS", 3)
    monkeypatch.setattr("inkprop.model.data.line_feed._ROUND", 12)
    picture, drawing = np.asarray(picture_of("72")), write("72")

    def changes(model):
        """Whether it reads the picture, and the drawing, otherwise than the shipped network."""
        save_model(model, tmp_path / "taught.safetensors")
        ours, theirs = (
            [
                each.read_crops([picture])[0].confidence,
                each.read_strokes(drawing).blocks[0].confidence,
            ]
            for each in (Reader(load_model(tmp_path / "taught.safetensors")), reader)
        )
        return [a != b for a, b in zip(ours, theirs, strict=True)]

    pictures, drawings = (LineSet("", [ink], ["12"]) for ink in (picture, drawing))
    taught = teach(load_model("lines"), pictures)
    assert changes(taught) == [True, False]
    assert changes(teach(teach(taught, drawings), pictures)) == [True, True]


@pytest.mark.parametrize(("model", "count"), [("cnn", 1), ("lines", 0)])
def test_lines_need_a_line_network_and_some_lines(model, count):
    with pytest.raises(InkpropError):
        teach(load_model(model), LineSet("", [write("12")] * count, ["12"] * count))


def test_evaluation_counts_what_is_wrong_with_nothing_marked(reader):
    inks = [write("2.5"), write("38"), write("47"), [TRIANGLE]]
    result = evaluate_lines(reader, LineSet("", inks, ["2,5", "3 8", "48", "12"]))
    assert (result.count, result.accuracy, result.unsure, result.silently_wrong) == (
        4,
        0.5,
        0.25,
        0.25,
    )
