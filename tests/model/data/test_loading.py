import gzip
import struct
from dataclasses import replace
from itertools import product
from string import ascii_uppercase

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from inkprop.model.data.formats.csv_file import read_csv
from inkprop.model.data.formats.idx import read_idx
from inkprop.model.data.loading import load_dataset
from inkprop.model.data.mnist import mnist
from inkprop.model.errors import InkpropError
from inkprop.model.training.presets import preset

from inks import LETTERS, ink_on, save_drawings, write

SAMPLES = mnist().train[:60]
PIXELS = [f"pixel{index}" for index in range(784)]
ROWS = [
    [str(n), *map(str, image.flat)] for image, n in zip(SAMPLES.images, SAMPLES.labels, strict=True)
]
LAST = [[*row[1:], row[0]] for row in ROWS]
FRACTIONS = [[row[0], *(f"{int(cell) / 255:.5f}" for cell in row[1:])] for row in ROWS]


def table(rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def idx(array):
    header = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape)
    return header + array.astype(np.uint8).tobytes()


def assert_same(dataset):
    whole = dataset.train + dataset.test
    found = sorted(zip(map(bytes, whole.images), whole.labels, strict=True))
    assert found == sorted(zip(map(bytes, SAMPLES.images), SAMPLES.labels, strict=True))
    assert dataset.digits


CSV = {
    "plain": table(ROWS),
    "header": table([["label", *PIXELS], *ROWS]),
    "label last": table(LAST),
    "named label last": table([[*PIXELS, " LABEL "], *LAST]),
    "label in another language": table([[*PIXELS, "Ziffer"], *LAST]),
    "numbered header": table([list(map(str, range(785))), *ROWS]),
    "pandas index": table([["", "label", *PIXELS], *([str(n), *r] for n, r in enumerate(ROWS))]),
    "columns in another order": table([row[::-1] for row in [["label", *PIXELS], *ROWS]]),
    "a column of notes": table([["label", *PIXELS, "note"], *([*row, "ok"] for row in ROWS)]),
    "spreadsheet letters": table(
        [["label", *(f"p{a}{b}" for a, b in product(ascii_uppercase + "_.", repeat=2))], *ROWS]
    ),
    "exponent labels": table([[f"{row[0]}E+00", *row[1:]] for row in ROWS]),
    "semicolons and CRLF": table(ROWS, ";", "\r\n"),
    "tabs": table(ROWS, "\t"),
    "spaces after commas": table(ROWS, ", "),
    "trailing separator": table(ROWS, ",", ",\n"),
    "byte-order mark": "\ufeff" + table([["Label", *PIXELS], *ROWS]),
    "blank rows": table([[], *ROWS[:9], [""] * 785, [], *ROWS[9:], []]),
    "title": table([["My digits; 2027"], ["Sheet 1", *[""] * 784], ["label", *PIXELS], *ROWS]),
    "quoted": table([[f'"{cell}"' for cell in row] for row in ROWS]),
    "fractions": table(FRACTIONS),
    "decimal commas": table(FRACTIONS, ";").replace(".", ","),
    "float labels": table([[f"{row[0]}.0", *row[1:]] for row in ROWS]),
    "numpy's savetxt": table([[f"{int(cell):.6e}" for cell in row] for row in ROWS]),
}


@pytest.mark.parametrize("form", CSV)
def test_csv_as_people_save_it(form, tmp_path):
    (tmp_path / "d.CSV").write_bytes(CSV[form].encode())
    assert_same(load_dataset(tmp_path / "d.CSV"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        (table([["label", *PIXELS]]), "no rows"),
        (table([*ROWS[:4], ROWS[4][:300]]), "row 5: it has 300 values"),
        (table([*ROWS[:2], [*ROWS[2][:9], "x", *ROWS[2][10:]]]), "row 3: column 10 holds “x”"),
        (table([ROWS[0], [*ROWS[1][:-1], "300"], *ROWS]), "row 2: column 785"),
        (table([*ROWS, ["", *ROWS[0][1:]]]), "row 61: its label is empty"),
        (table([*ROWS, ["#N/A", *ROWS[0][1:]]]), "row 61: its label is #N/A"),
        (table(row[1:] for row in ROWS), "no label column"),
        (table([*row[:-1], row[0]] for row in ROWS), "first column or the last"),
    ],
    ids=range(9),
)
def test_a_csv_error_names_the_file_the_row_and_the_cause(text, message, tmp_path):
    (tmp_path / "d.csv").write_text(text)
    with pytest.raises(InkpropError, match=f"d.csv: .*{message}"):
        load_dataset(tmp_path / "d.csv")


@given(place=st.integers(0, 5000), cut=st.integers(0, 50), junk=st.text(',;"\n\tx.-9 ', max_size=4))
def test_damaged_csv_gives_images_or_a_message(tmp_path, place, cut, junk):
    text = table(ROWS[:3])
    (tmp_path / "d.csv").write_text(text[:place] + junk + text[place + cut :])
    try:
        raw = read_csv(tmp_path / "d.csv")
    except InkpropError as error:
        assert "d.csv" in str(error)
    else:
        assert raw.items.shape == (len(raw.labels), 28, 28)


def test_idx_folders_plain_and_gzipped(tmp_path):
    for prefix, part in (("train", SAMPLES[:50]), ("T10K", SAMPLES[50:])):
        (tmp_path / f"{prefix}-images.idx3-ubyte").write_bytes(idx(part.images))
        (tmp_path / f"{prefix}-labels-idx1-ubyte.gz").write_bytes(gzip.compress(idx(part.labels)))
    (tmp_path / "._train-images-idx3-ubyte").write_text("litter")
    dataset = load_dataset(tmp_path)
    assert_same(dataset)
    assert (len(dataset.test), dataset.held_out) == (10, False)


@pytest.mark.parametrize(
    ("images", "message"),
    [
        (idx(SAMPLES.images[:59]), "59 images but 60 labels"),
        (idx(SAMPLES.images)[:-9], "holds only"),
        (struct.pack(">4I", 0x803, 2**31, 28, 28), "over the limit"),
        (b"<html>", "not an IDX file"),
    ],
    ids=range(4),
)
def test_bad_idx(images, message, tmp_path):
    (tmp_path / "train-images-idx3-ubyte").write_bytes(images)
    (tmp_path / "train-labels-idx1-ubyte").write_bytes(idx(SAMPLES.labels))
    with pytest.raises(InkpropError, match=message):
        load_dataset(tmp_path)


@given(
    place=st.integers(0, 40), cut=st.integers(0, 9), junk=st.binary(max_size=4), zip_=st.booleans()
)
def test_damaged_idx_gives_images_or_a_message(tmp_path, place, cut, junk, zip_):
    content = idx(np.ones((2, 3, 4)))
    content, path = (gzip.compress(content, mtime=0), "f.gz") if zip_ else (content, "f")
    (tmp_path / path).write_bytes(content[:place] + junk + content[place + cut :])
    try:
        assert read_idx(tmp_path / path, 3).ndim == 3
    except InkpropError as error:
        assert str(error).startswith(path)


@pytest.mark.parametrize(
    "arrays",
    [
        {"images": SAMPLES.images, "labels": SAMPLES.labels},
        {"Images": SAMPLES.images.reshape(60, 784) / 255, "Labels": np.eye(10)[SAMPLES.labels]},
        {"images": SAMPLES.images[:, None].astype(int), "labels": SAMPLES.labels.astype("S")},
        {
            "x_train": SAMPLES.images[:50, ..., None],
            "y_train": SAMPLES.labels[:50, None],
            "x_test": SAMPLES.images[50:, ..., None],
            "y_test": SAMPLES.labels[50:].astype(float),
        },
    ],
)
def test_npz_layouts(arrays, tmp_path):
    np.savez(tmp_path / "d.npz", **arrays)
    assert_same(load_dataset(tmp_path / "d.npz"))


def test_npz_is_never_unpickled(tmp_path):
    np.savez(tmp_path / "d.npz", images=SAMPLES.images, labels=SAMPLES.labels.astype(object))
    with pytest.raises(InkpropError, match="plain arrays"):
        load_dataset(tmp_path / "d.npz")


def test_arrays_that_are_not_digits_are_taken_as_they_are(tmp_path):
    images = np.random.default_rng(0).integers(256, size=(200, 28, 28), dtype=np.uint8)
    np.savez(tmp_path / "d.npz", images=images, labels=np.arange(200) % 10)
    dataset = load_dataset(tmp_path / "d.npz")
    assert (dataset.preparation, dataset.digits) == ("plain", False)
    assert set(map(bytes, dataset.train.images)) < set(map(bytes, images))
    assert dataset.counts(dataset.test).tolist() == [4] * 10
    assert load_dataset(tmp_path / "d.npz").fingerprint == dataset.fingerprint
    settings = preset("cnn", dataset)
    assert (settings.styles, settings.augment) == (0, 0)


def test_a_folder_for_each_class_in_any_script(tmp_path):
    for name, letter in {"Мы": "M", "乂": "X", "e\u0301": "E"}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / ".DS_Store").write_text("litter")
        (tmp_path / name / "Thumbs.db").write_text("litter")
        for size in (150, 190):
            ink = ink_on((size, 160), [np.array(s, float) + 30 for s in LETTERS[letter]])
            Image.fromarray((250 - 200 * ink).astype(np.uint8)).save(
                tmp_path / name / f"{size}.JPG"
            )
    dataset = load_dataset(tmp_path)
    assert (dataset.classes, dataset.preparation) == (("é", "Мы", "乂"), "handwriting")
    assert np.abs(dataset.train.images.astype(int) - dataset.test.images).mean() < 2
    assert "held out" in dataset.notes()[0]
    assert "“乂” (1)" in dataset.notes()[1]


def test_labelled_strokes_sort_numbers_by_value(tmp_path):
    path = save_drawings(tmp_path / "d.jsonl", [(n, write(str(n))) for n in (10, 2, 10, 2)])
    assert load_dataset(path).classes == ("2", "10")


def save_emnist(folder, split, labels):
    for part, which in (("train", slice(50)), ("test", slice(50, None))):
        images = SAMPLES.images[which].transpose(0, 2, 1)
        (folder / f"emnist-{split}-{part}-images-idx3-ubyte").write_bytes(idx(images))
        (folder / f"emnist-{split}-{part}-labels-idx1-ubyte").write_bytes(idx(labels[which]))


def test_emnist_is_upright_with_its_class_names_and_a_choice_of_split(tmp_path):
    save_emnist(tmp_path, "digits", SAMPLES.labels)
    assert_same(load_dataset(tmp_path))
    save_emnist(tmp_path, "letters", SAMPLES.labels % 2 + 1)
    with pytest.raises(InkpropError, match=r"several data sets \(emnist-digits, emnist-letters\)"):
        load_dataset(tmp_path)
    chosen = tmp_path / "emnist-letters-test-labels-idx1-ubyte"
    letters = load_dataset(chosen)
    assert (letters.classes, len(letters.test)) == (("A", "B"), 10)
    assert np.array_equal(letters.train.images, SAMPLES.images[:50])
    (tmp_path / "emnist-letters-mapping.txt").write_text("1 88 120\n2 89 121\n")
    assert load_dataset(chosen).classes == ("X", "Y")


@pytest.mark.parametrize("name", ["emnist-digits-train.csv", "from-matlab.csv"])
def test_transposed_digits_are_turned_upright(name, tmp_path):
    columns = SAMPLES.images.transpose(0, 2, 1).reshape(60, -1)
    np.savetxt(tmp_path / name, np.c_[SAMPLES.labels, columns], "%d", ",")
    assert_same(load_dataset(tmp_path / name))


def test_arrays_that_are_not_used_are_named(tmp_path):
    np.savez(tmp_path / "d.npz", x_train=SAMPLES.images, y_train=SAMPLES.labels, x_val=[0])
    assert "(1): x_val" in load_dataset(tmp_path / "d.npz").notes()[0]


def test_the_fingerprint_covers_every_pixel_label_and_class_name(small):
    def altered(samples, field):
        values = getattr(samples, field).copy()
        values[1] ^= 1
        return replace(samples, **{field: values})

    others = [replace(small, classes=tuple("abcdefghij"))] + [
        replace(small, **{split: altered(getattr(small, split), field)})
        for split, field in product(("train", "test"), ("images", "labels"))
    ]
    assert replace(small, source="moved").matches(small.fingerprint)
    assert not any(other.matches(small.fingerprint) for other in others)


def test_a_fingerprint_of_format_version_1_still_matches(small):
    stored = 3493224439  # MNIST's, in a model of that version
    assert mnist().matches(stored)
    assert not small.matches(stored)


@pytest.mark.parametrize(
    "arguments", [(None,), (3,), ("",), ("a\0b",), (".", "fancy"), (".", "line"), (".", SAMPLES)]
)
def test_wrong_arguments_raise_our_own_error(arguments):
    with pytest.raises(InkpropError, match=r"expected the path|has the preparation"):
        load_dataset(*arguments)
