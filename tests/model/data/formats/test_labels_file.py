import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from inkprop.model.data.formats.label_text import as_symbols
from inkprop.model.data.loading import holds_lines, load_dataset, load_lines
from inkprop.model.errors import InkpropError
from inkprop.model.formats import SYMBOLS

TEXTS = {1: "007", 2: "1.50", 3: "10,200"}  # by the picture's name, which is also its grey level


@pytest.fixture
def folder(tmp_path):
    for number in TEXTS:
        Image.new("L", (9, 5), number).save(tmp_path / f"{number}.png")
    return tmp_path


def loaded(folder, text, name="labels.csv"):
    (folder / name).write_bytes(text.encode())
    return load_lines(folder)


def by_picture(lines):
    return {int(ink[0, 0]): text for ink, text in zip(lines.inks, lines.texts, strict=True)}


@pytest.mark.parametrize(
    "text",
    [
        'file,text\n1.png,007\n2.png,1.50\n3.png,"10,200"\n',
        '3.png,"10,200"\n1.png,007\n2.png,1.50',
        "\ufeffBild;Wert\r\n1.png;007\r\n2.png;1.50\r\n3.png;10,200\r\n;\r\n",
        "sep=;\r1.png;007\r2.png;1.50\r3.png;10,200\r",
        "007\t1.png\n1.50\t2.png\n10,200\t3.png\n",
        "1.png 007\n2.png 1.50\n3.png 10,200\n",
        "file,text\n1.png, 007\n\n2.png,1.50 \nfile,text\n3.png,10,200\n1.png,007\n",
        'My cells,\nMay,2027\n\nname,value,\n1.PNG,007,\n./2.png,1.50,\n3,"10,200",\n',
        ',image,number\n0,1.png,007\n1,2.png,1.50\n2,3.png,"10,200"\n',
        'who,file,Text,note\nA,1.png,007\nB,2.png,1.50,faint\nA,3.png,"10,200"\n',
        'C:\\scans\\1.png;="007"\n/home/me/2.png;\'1.50\n3.png;10,200\n',
    ],
    ids=range(11),
)
def test_labels_as_people_save_them(folder, text):
    lines = loaded(folder, text, "Labels.CSV")
    assert (by_picture(lines), lines.remarks) == (TEXTS, ())
    assert holds_lines(folder)
    assert load_lines(folder / "Labels.CSV").texts == lines.texts


def test_a_text_that_equals_a_file_name_is_not_taken_for_one(folder):
    assert by_picture(loaded(folder, "2,1.png\n3,2.png\n1,3.png")) == {1: "2", 2: "3", 3: "1"}


def test_pictures_of_one_name_in_several_folders(folder):
    for level, name in ((8, "a"), (9, "b")):
        (folder / name).mkdir()
        Image.new("L", (9, 5), level).save(folder / name / "x.png")
    assert by_picture(loaded(folder, "a/x.png,11\nb\\x.png,22")) == {8: "11", 9: "22"}
    with pytest.raises(InkpropError, match=r"row 1: “x\.png” could be a/x\.png, b/x\.png"):
        loaded(folder, "x.png,11")


def test_what_is_left_out_is_counted_and_named(folder):
    lines = loaded(folder, "file,text\ngone.png,5\n1.png,12\n2.png,#N/A\n")
    assert by_picture(lines) == {1: "12"}
    assert "(1): row 2 (gone.png)" in lines.remarks[0]
    assert "(2): 2.png, 3.png" in lines.remarks[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row has the name of a picture"),
        ("file,text\n1.png,\n", "no row has the name of a picture"),
        ("1.png,12\n1.png,13", "row 2: 1.png is “13” here, but “12” above"),
        ("1.png,12,5\n2.png,13,5", "several columns could be the text"),
        ("file,text\n1.png,12,faint", "row 2: it has 3 values"),
        ("1.png,1.23457E+15", "a spreadsheet has changed"),
        ("1.png,04-Mar", "a spreadsheet has changed"),
        ('1.png,"12\n2.png,13\n3.png,14', "quotation mark is not closed"),
    ],
    ids=range(8),
)
def test_an_unclear_list_is_refused_with_its_cause(folder, text, message):
    with pytest.raises(InkpropError, match=f"labels.csv: .*{message}"):
        loaded(folder, text)


@given(st.lists(st.sampled_from(["1.png", "2", "x", ",", ";", "\n", '"', " ", "/", "."])))
def test_any_list_gives_lines_or_a_message(folder, pieces):
    try:
        lines = loaded(folder, "".join(pieces))
    except InkpropError as error:
        assert "labels.csv" in str(error)
    else:
        assert 0 < len(lines.inks) == len(lines.texts) <= len(TEXTS)


@pytest.mark.parametrize(
    ("label", "text"),
    [
        ("−5", "-5"),
        ("3x4 * 2 X 1", "3×4 × 2 × 1"),
        ("１２．５", "12.5"),
        ("3·14", "3.14"),
        ("1\u00a0250", "1 250"),
        ("six boxes", "? ?"),
        ("n/a", "?"),
        ("12kg", "12?"),
        ("1½", "1?"),
    ],
)
def test_typed_signs_become_our_symbols(label, text):
    assert as_symbols(label) == text


@given(st.text())
def test_any_label_becomes_symbols_and_then_stays(label):
    text = as_symbols(label)
    assert set(text) <= {*SYMBOLS, " "}
    assert as_symbols(text) == text


def test_drawings_keep_their_labels_as_typed(tmp_path):
    labels = ['"007"', "1.50", '"2.0"', "12"]
    rows = [f'{{"label": {label}, "strokes": [[[0, 0], [0, 9]]]}}\n' for label in labels]
    (path := tmp_path / "d.jsonl").write_text("".join(rows))
    assert load_lines(path).texts == ["007", "1.50", "2.0", "12"]


@pytest.mark.parametrize(
    ("labels", "classes", "are_lines"),
    [
        (["1", 2.0], "0123456789", False),
        (["1", "12"], "0123456789", True),
        (["1", "12"], ("1", "12"), False),
        (["+", "-"], "0123456789", False),
        (["star", "moon", "10"], "0123456789", False),
    ],
)
def test_labels_tell_lines_from_classes(tmp_path, labels, classes, are_lines):
    rows = [json.dumps({"label": label, "strokes": [[[0, 0]]]}) for label in labels]
    (tmp_path / "d.jsonl").write_text("\n".join(rows))
    assert holds_lines(tmp_path, tuple(classes)) == are_lines


def test_labels_can_also_name_classes(folder):
    (folder / "labels.csv").write_text("1.png,star\n2.png,moon\n3.png,star\n")
    assert load_dataset(folder).classes == ("moon", "star")
