from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st

from inkprop.model.data.formats.strokes_file import read_drawings
from inkprop.model.errors import InkpropError
from inkprop.model.ink.pen import evenly_spaced
from inkprop.model.nn.model_file import load_model
from inkprop.model.reading import classifier
from inkprop.model.reading.reader import Reader

from inks import DIGITS, LETTERS, STYLES, write


@pytest.mark.parametrize(("digit", "strokes"), [*DIGITS.items(), *STYLES])
def test_each_digit_and_style_is_read_with_confidence(reader, digit, strokes):
    (read,) = reader.read_strokes(strokes).digits
    assert (read.digit, read.unsure) == (digit, False)


def test_the_shipped_mlp_reads_too():
    assert Reader(load_model("mlp")).read_strokes(write("0123456789")).text == "0123456789"


@pytest.mark.parametrize("text", ["4058", "111", "12 345", "1 2 34", "7 8 9", "27\n458\n9", "8\n8"])
def test_numbers_and_lines_in_any_stroke_order(reader, text):
    strokes = write(text)
    for seed in range(3):
        order = np.random.default_rng(seed).permutation(len(strokes))
        assert reader.read_strokes([strokes[index] for index in order]).text == text


@pytest.mark.parametrize("points", [3, 5, 9])
def test_digits_built_of_short_strokes_stay_whole(reader, points):
    paths = [evenly_spaced(stroke, 8) for stroke in write("2358")]
    bits = [path[at : at + points] for path in paths for at in range(0, len(path) - 1, points - 1)]
    assert reader.read_strokes(bits).text == "2358"


def test_sketched_digits_stay_whole(reader):
    rng = np.random.default_rng(0)
    sketch = [s + rng.normal(size=2) * 2 for s in write("38") for _ in range(6)]
    assert reader.read_strokes(sketch).text == "38"


def test_slanting_lines(reader):
    slanted = [s + s[:, :1] * [0, 0.25] for s in write("2345678\n9023456")]
    assert reader.read_strokes(slanted).text == "2345678\n9023456"


@pytest.mark.parametrize("text", ["20", "36", "508"])
def test_overlapping_digits_are_separated(reader, text):
    assert reader.read_strokes(write(text, gap=-4)).text == text


def test_digits_written_without_lifting_the_pen_are_cut_apart(reader):
    two, zero = write("20", gap=4)
    assert reader.read_strokes([np.vstack([two, np.roll(zero[:-1], -11, axis=0)])]).text == "20"


def test_a_box_surrounds_each_digit(reader):
    boxes = [digit.box for digit in reader.read_strokes(write("77", 500, 300, 2)).digits]
    assert boxes == [(500, 300, 624, 500), (674, 300, 798, 500)]


@pytest.mark.parametrize("strokes", [[], [[]], [[[5, 5]]], [[[5, 5], [5, 5]], [[90, 90]]]])
def test_no_ink_or_only_taps_give_no_answer(reader, strokes):
    assert reader.read_strokes(strokes).digits == ()


@pytest.mark.parametrize("dot", [[[90, 98]], [[300, 300], [302, 303]]])
def test_a_dot_that_changes_no_value_is_left_out(reader, dot):
    assert reader.read_strokes([*write("3"), dot]).text == "3"


@pytest.mark.parametrize("y", [5, 30, 55, 80, 98, 115])
def test_a_tap_between_digits_is_read_or_makes_the_number_unsure(reader, y):
    answer = reader.read_strokes([*write("38", gap=50), [[85, y]]])
    assert answer.text != "38" or answer.unsure


NUMBERS = ["3.14", "-5", "2/8/20", "12,5", "(4+8)×3=", "96÷8", "10:45", "$7.50", "25%", "1-1"]


@pytest.mark.parametrize("text", NUMBERS)
def test_points_and_signs(reader, text):
    answer = reader.read_strokes(write(text))
    assert [(number.text, number.unsure) for number in answer.numbers] == [(text, False)]
    assert sum(len(symbol.strokes) for symbol in answer.digits) == len(write(text))


@pytest.mark.parametrize("lean", [-10, 0, 25, 45])
def test_a_lone_stroke_is_a_one(reader, lean):
    assert reader.read_strokes([[[lean, 0], [0, 100]]]).text == "1"


def test_a_long_comma_starts_no_new_line(reader):
    comma = [[88, 92], [84, 125], [70, 160]]
    assert reader.read_strokes([*write("2"), comma, *write("5", 115)]).text == "2,5"


def test_a_row_wider_than_the_network_takes_at_once(reader):
    text = "2345678902" * 8
    assert reader.read_strokes(write(text), quick=True).text == text


def test_another_model_alone_names_the_digits():
    mlp = load_model("mlp")
    swapped = mlp.network.copy()
    for array in swapped.layers[-1].params.values():
        array[[2, 7]] = array[[7, 2]]
    assert Reader(replace(mlp, network=swapped)).read_strokes(write("2.73")).text == "7.23"


def test_symbols_of_other_classes_are_read_as_a_row():
    model = replace(load_model("mlp"), classes=tuple("abcdefghij"))
    assert Reader(model).read_strokes(write("452\n7")).text == "efc\nh"
    model = replace(model, classes=tuple(f"no{k}" for k in range(10)))
    assert Reader(model).read_strokes(write("45")).text == "no4 no5"


def test_threads_share_a_reader(reader, monkeypatch):
    monkeypatch.setattr(classifier, "_REMEMBERED", 3)
    texts = [f"{number}.5" for number in range(20, 36)]
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda text: reader.read_strokes(write(text), quick=True).text, texts)
    assert list(answers) == texts


@pytest.mark.parametrize("models", [["cnn"], [None, "lines"], [None, load_model("mlp")]])
def test_a_reader_needs_models_of_the_right_kind(models):
    with pytest.raises(InkpropError):
        Reader(*models)


@pytest.mark.parametrize("letter", LETTERS)
def test_letters_are_unsure(reader, letter):
    assert any(digit.unsure for digit in reader.read_strokes(LETTERS[letter]).digits)


def test_a_drawing_goes_through_scipy_signal_and_only_new_ink_is_read_again(monkeypatch):
    calls, real = [], scipy.signal.fftconvolve

    def counting(*arguments, **options):
        calls.append(None)
        return real(*arguments, **options)

    monkeypatch.setattr(scipy.signal, "fftconvolve", counting)
    reader = Reader()
    reader.read_strokes(write("2"))
    per_digit = len(calls)
    assert per_digit >= sum(W.ndim == 4 for W in reader.model.network.tensors().values())
    assert reader.read_strokes(write("27")).text == "27"
    assert len(calls) == 2 * per_digit


COORDINATE = st.floats(-1e3, 1e3) | st.integers(0, 3) | st.floats()


@given(st.lists(st.lists(st.tuples(COORDINATE, COORDINATE), max_size=5), max_size=4))
def test_any_strokes_give_an_answer_or_a_message(reader, strokes):
    try:
        answer = reader.read_strokes(strokes)
    except InkpropError as error:
        assert "finite" in str(error)
    else:
        assert all(0 <= digit.confidence <= 1 for digit in answer.digits)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"strokes": [[[0, NaN]]]}', "finite"),
        ('{"strokes": [[1, 2]]}', r"\[x, y\]"),
        ('{"strokes": [[[0, 1], [2', "not a line of JSON"),
        ("[1, 2]", "a drawing looks like"),
        ('{"format_version": 99, "strokes": []}', "update Inkprop"),
        ('{"strokes": [[' + "[0, 0]," * 200_000 + "[0, 0]]]}", "over the limit"),
    ],
    ids=range(6),
)
def test_a_bad_line_is_named(tmp_path, line, message):
    (tmp_path / "d.jsonl").write_text('\ufeff{"Strokes": []}\r\n\n' + line, "utf-8", newline="")
    with pytest.raises(InkpropError, match=f"d.jsonl: line 3: .*{message}"):
        read_drawings(tmp_path / "d.jsonl")


@pytest.mark.parametrize("lean", [0, 2, -2, 6])
def test_a_straight_vertical_stroke_is_a_sure_one(reader, lean):
    answer = reader.read_strokes([[(50, 20), (50 + lean, 140)]])
    assert (answer.text, answer.unsure) == ("1", False)


@pytest.mark.parametrize(("first", "second"), [("3", "8"), ("0", "8"), ("6", "8"), ("53", "88")])
def test_a_digit_written_over_another_is_unsure(reader, first, second):
    assert not reader.read_strokes(write(second)).unsure
    assert reader.read_strokes([*write(first), *write(second)]).unsure
