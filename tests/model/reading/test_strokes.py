import numpy as np
import pytest
import scipy.signal
from hypothesis import given
from hypothesis import strategies as st

from inkprop.model.data.formats.strokes_file import read_drawings
from inkprop.model.errors import InkpropError
from inkprop.model.ink.pen import evenly_spaced
from inkprop.model.nn.model_file import load_model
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


@pytest.mark.parametrize("dot", [[[110, 98]], [[300, 300], [302, 303]], [[-30, 40], [-28, 41]]])
def test_a_stray_dot_is_no_digit(reader, dot):
    assert reader.read_strokes([*write("3"), dot]).text == "3"


@pytest.mark.parametrize("letter", LETTERS)
def test_letters_are_unsure(reader, letter):
    assert any(digit.unsure for digit in reader.read_strokes(LETTERS[letter]).digits)


def test_a_drawing_goes_through_scipy_signal_and_only_new_ink_is_read_again(monkeypatch):
    filters, real = [], scipy.signal.fftconvolve

    def counting(images, kernels, *rest, **options):
        filters.append(kernels.shape[1])
        return real(images, kernels, *rest, **options)

    monkeypatch.setattr(scipy.signal, "fftconvolve", counting)
    reader = Reader()
    per_digit = sum(len(W) for W in reader.model.network.tensors().values() if W.ndim == 4)
    reader.read_strokes(write("23"))
    assert sum(filters) == 2 * per_digit
    assert reader.read_strokes(write("237")).text == "237"
    assert sum(filters) == 3 * per_digit


COORDINATE = st.floats(-1e3, 1e3) | st.integers(0, 3) | st.floats()


@given(st.lists(st.lists(st.tuples(COORDINATE, COORDINATE), max_size=5), max_size=4))
def test_any_strokes_give_an_answer_or_a_message(reader, strokes):
    try:
        answer = reader.read_strokes(strokes)
    except InkpropError as error:
        assert "finite" in str(error)
    else:
        assert all(0.1 <= digit.confidence <= 1 for digit in answer.digits)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"strokes": [[[0, NaN]]]}', "finite"),
        ('{"strokes": [[1, 2]]}', r"\[x, y\]"),
        ('{"strokes": [[[0, 1], [2', "not a line of JSON"),
        ("[1, 2]", "a drawing looks like"),
        ('{"format_version": 2, "strokes": []}', "update Inkprop"),
        ('{"strokes": [[' + "[0, 0]," * 200_000 + "[0, 0]]]}", "over the limit"),
    ],
    ids=range(6),
)
def test_a_bad_line_is_named(tmp_path, line, message):
    (tmp_path / "d.jsonl").write_text('\ufeff{"Strokes": []}\r\n\n' + line, encoding="utf-8")
    with pytest.raises(InkpropError, match=f"d.jsonl: line 3: .*{message}"):
        read_drawings(tmp_path / "d.jsonl")
