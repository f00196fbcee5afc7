import numpy as np
import pillow_heif
import pytest
from PIL import Image

from inkprop.model.data.formats.any_format import read_splits
from inkprop.model.errors import InkpropError

pillow_heif.register_heif_opener()
PICTURE = Image.fromarray(np.eye(16, dtype=np.uint8) * 255)


def make(folder, *names):
    for name in names:
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        PICTURE.save(path) if path.suffix != ".txt" else path.write_text("notes")
    return folder


@pytest.mark.parametrize(
    ("train", "test"),
    [
        ("train", "test"),
        ("training_set", "test_set"),
        ("Training Data", "Validation Data"),
        ("archive/seg_train/seg_train", "archive/seg_test/seg_test"),
        ("trainingSet", "valid"),
    ],
)
def test_split_folders_by_their_usual_names(tmp_path, train, test):
    make(tmp_path, f"{train}/a/1.png", f"{train}/b/1.png", f"{test}/b/1.png")
    splits = read_splits(tmp_path)
    assert [(raw.labels, raw.remarks) for raw in splits] == [(["a", "b"], []), (["b"], [])]


def test_a_class_may_be_called_train(tmp_path):
    make(tmp_path, "train/1.png", "test/1.png", "__other__/1.png")
    assert sorted(read_splits(tmp_path)[0].labels) == ["__other__", "test", "train"]


def test_heic_photos_and_every_page_are_samples(tmp_path):
    make(tmp_path, "a/1.HEIC", "b/1.pdf", "c/more/1.png")
    PICTURE.save(tmp_path / "c" / "2.tif", save_all=True, append_images=[PICTURE] * 2)
    (raw,) = read_splits(tmp_path)
    assert "".join(raw.labels) == "abcccc"
    assert [page.number for page in raw.items] == [1, 1, 1, 2, 3, 1]


def test_what_is_left_out_is_counted_and_named(tmp_path):
    make(tmp_path, "train/a/1.png", "train/a/n.txt", "train/b/n.txt", "train/2.png")
    make(tmp_path, "test/unlabelled.png", "val/a/1.png")
    train, test = read_splits(tmp_path)
    assert test.items[0].path.parts[-3] == "val"
    assert train.remarks == [
        "Left out: files and folders other than train and val (1): test.",
        "Left out: folders with no pictures (1): train/b.",
        "Left out: files that are not pictures (2): train/a/n.txt, train/b/n.txt.",
        "Left out: files outside the class folders (1): train/2.png.",
    ]


def test_folders_that_may_not_be_the_classes_are_refused(tmp_path):
    make(tmp_path, *(f"{day}/{digit}/1.png" for day in ("monday", "friday") for digit in "012"))
    with pytest.raises(InkpropError, match="either could be the classes"):
        read_splits(tmp_path)


def test_a_list_of_class_names_is_not_a_list_of_pictures(tmp_path):
    make(tmp_path, "a/1.png", "b/1.png", "labels.txt")
    assert read_splits(tmp_path)[0].labels == ["a", "b"]
