import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont, ImageOps
from scipy import ndimage

from inkprop.model import limits
from inkprop.model.data.formats.picture_file import Picture, open_picture
from inkprop.model.errors import InkpropError

from inks import ink_on, picture_of, write

TEXT = "20458\n73619"
Y, X = np.indices((520, 760))
INK = ink_on((760, 520), write(TEXT, 150, 130, 0.8), width=4)
GRAIN = np.random.default_rng(0).normal(size=X.shape)
PAPERS = {
    "plain": np.ones(X.shape),
    "shadow": 1 - 0.5 * ndimage.gaussian_filter(1.0 * (abs(X - 300 - Y / 3) < 110), 8),
    "ruled": 1 - 0.45 * (((Y + X // 30) % 64 < 2) | (abs(X - 90) < 1)),
    "squared": 1 - 0.25 * ((Y % 36 < 2) | (X % 36 < 2)),
    "desk": np.where(
        (X < 60 + Y / 15) | (Y > 470), 0.25 + ndimage.gaussian_filter(GRAIN, (1, 9)) / 2, 1
    ),
}


def photo(shade):
    return Picture(
        (ndimage.gaussian_filter(shade, 0.7) * 215 + 2 * GRAIN).clip(0, 255).astype(np.uint8)
    )


@pytest.mark.parametrize("paper", PAPERS)
def test_any_paper(reader, paper):
    assert reader.read_picture(photo(PAPERS[paper] * (1 - 0.75 * INK))).text == TEXT
    assert reader.read_picture(photo(PAPERS[paper])).text == ""


@pytest.mark.parametrize(
    "shade",
    [
        1 - 0.17 * INK,
        0.15 + 0.8 * INK,
        ndimage.rotate(1 - 0.8 * INK, 12, reshape=False, order=1, cval=1),
    ],
    ids=["faint pencil", "chalk", "slanting"],
)
def test_any_ink(reader, shade):
    assert reader.read_picture(photo(shade)).text == TEXT


def test_most_touching_pairs_are_cut_apart(reader):
    pairs = ["20", "36", "58", "47", "93", "62", "05", "84", "79", "23"]
    inks = [ink_on((260, 200), write(pair, 50, 50, gap=1)) for pair in pairs]
    texts = [reader.read_picture(Picture((230 - 200 * ink).astype(np.uint8))).text for ink in inks]
    assert sum(map(str.__eq__, texts, pairs)) >= 8


@pytest.mark.parametrize("digit", "0147")
def test_a_closely_cropped_digit_is_not_taken_for_a_ruling_or_a_desk(reader, digit):
    ink = Image.fromarray((255 * ink_on((400, 400), write(digit, 50, 50, 2), 16)).astype(np.uint8))
    assert (
        reader.read_picture(
            Picture(255 - np.asarray(ImageOps.expand(ink.crop(ink.getbbox()), 4 * (digit == "1"))))
        ).text
        == digit
    )


@pytest.mark.parametrize("side", [16, 28, 60, 100])
def test_small_pictures(reader, side):
    small = picture_of("5", (170, 170)).resize((side, side), Image.Resampling.BOX)
    assert reader.read_picture(Picture(np.asarray(small))).text == "5"


def small_picture(text, height=36):
    strokes = write(text, 40, 40)
    width = int(max(stroke[:, 0].max() for stroke in strokes)) + 40
    picture = Image.fromarray((235 - 190 * ink_on((width, 180), strokes, 9)).astype(np.uint8))
    return np.array(picture.resize((width * height // 180, height), Image.Resampling.BOX))


@pytest.mark.parametrize("text", ["42", "5.23", "-264.27", "2/8/20", "7,5"])
@pytest.mark.parametrize("height", [40, 120, 250])
def test_a_small_picture_may_hold_any_number(reader, text, height):
    grey = small_picture(text, height)
    assert [reader.read_picture(Picture(g)).text for g in (grey, 255 - grey)] == [text, text]


@pytest.mark.parametrize("height", [20, 24, 30, 34])
def test_a_tiny_point_is_read_or_makes_its_number_unsure(reader, height):
    answer = reader.read_picture(Picture(small_picture("5.23", height)))
    assert answer.text == "5.23" or answer.unsure


def test_a_blurred_close_up_on_patterned_paper_is_read_as_one_line(reader):
    grey = small_picture("30478", 48).astype(float)
    y, x = np.indices(grey.shape)
    grey *= 1 - 0.25 * (np.sin(1.6 * y + np.sin(x / 3)) > 0.3)
    large = Image.fromarray(grey.astype(np.uint8)).resize((6 * grey.shape[1], 6 * 48))
    answer = reader.read_picture(Picture(np.asarray(large)))
    assert answer.text == "30478"
    assert answer.numbers[0].box.width > 0.6 * large.width


@pytest.mark.parametrize(("text", "size"), [("2573", 0.35), ("25", 0.5)])
def test_large_writing_keeps_the_smaller_writing_below_it(reader, text, size):
    strokes = [*write("47", 60, 20, 1.5), *write(text, 60, 250, size)]
    grey = (255 - 235 * ink_on((400, 320), strokes, 4)).astype(np.uint8)
    assert reader.read_picture(Picture(grey)).text.split() == ["47", text]


def test_a_pattern_on_the_paper_is_not_taken_for_a_point(reader):
    grey = small_picture("407", 48).astype(float)
    y, x = np.indices(grey.shape)
    grey *= 1 - 0.2 * ((x % 5 == 0) & (y % 2 == 0)) - 0.05 * (y % 3 == 0)
    answer = reader.read_picture(Picture(grey.astype(np.uint8)))
    assert (answer.text, answer.unsure) == ("407", False)


def test_the_walls_of_a_cell_are_no_ones(reader):
    grey = small_picture("57")
    grey[:, [1, -2]] = grey[[1, -2]] = 60
    assert reader.read_picture(Picture(grey)).text == "57"


@pytest.mark.parametrize("digit", "258")
def test_one_digit_in_a_square_box(reader, digit):
    grey = np.array(picture_of(digit, (180, 200)).crop((-10, 15, 160, 185)).resize((50, 50)))
    grey[:, :4] = 255
    grey[1:-1, [1, 2, -3, -2]] = grey[[1, 2, -3, -2], 1:-1] = 60
    answer = reader.read_picture(Picture(grey))
    assert (answer.text, answer.unsure) == (digit, False)


def test_a_small_row_of_boxes_is_a_table(reader):
    grey = np.pad(np.hstack([small_picture(digit, 60)[:, :46] for digit in "4072"]), 8, "edge")
    grey[8:-8, 8::46] = grey[[8, -9], 8:-8] = 40
    [table] = reader.read_picture(Picture(grey)).tables
    assert [[cell.text for cell in row] for row in table.rows] == [["4", "0", "7", "2"]]


def test_a_long_dash_is_a_dash(reader):
    grey = np.full((40, 110), 240, np.uint8)
    grey[19:22, 15:95] = 50
    assert reader.read_crops([grey])[0].text == "-"


def test_many_pictures_read_as_each_does_alone(reader):
    pictures = [Picture(small_picture(text)) for text in ("12", "3.5", "907", "48")]
    pictures.insert(2, Picture(np.asarray(picture_of("66"))))
    together = reader.read_pictures(pictures)
    assert [answer.text for answer in together] == ["12", "3.5", "66", "907", "48"]
    for answer, picture in zip(together, pictures, strict=True):
        alone = reader.read_picture(picture).numbers[0]
        assert answer.numbers[0].confidence == pytest.approx(alone.confidence, abs=1e-3)


def printed(words):
    picture = Image.new("L", (150, 48), 250)
    ImageDraw.Draw(picture).text((10, 6), words, 20, ImageFont.load_default(28))
    return Picture(np.asarray(picture))


@pytest.mark.parametrize("words", ["Total", "Bill", "Is it", "PG", "Qty"])
def test_words_give_no_digit(reader, words):
    answer = reader.read_picture(printed(words))
    assert set(answer.text) <= {"?", " "} and answer.unsure


def test_letters_that_look_like_digits_give_no_sure_number(reader):
    numbers = reader.read_picture(printed("so good")).numbers
    assert numbers and all(number.unsure for number in numbers)


@given(st.integers(1, 40), st.integers(1, 90), st.integers(0, 2**32), st.floats(0, 1))
@settings(max_examples=25)
def test_any_small_picture_gives_an_answer(reader, rows, columns, seed, inked):
    grey = 255 * (np.random.default_rng(seed).random((rows, columns)) > inked**3)
    answer = reader.read_picture(Picture(grey.astype(np.uint8)))
    assert all(0 <= number.confidence <= 1 for number in answer.numbers)


@pytest.mark.parametrize("shape", [(1, 1), (1, 500), (500, 2), (28, 28), (70, 3)])
def test_blank_pictures_of_any_shape(reader, shape):
    assert reader.read_picture(Picture(np.full(shape, 200, np.uint8))).text == ""


def behind(colour, picture):
    clear = Image.new("RGBA", picture.size, colour)
    clear.putalpha(ImageOps.invert(picture).point(lambda alpha: min(255, alpha * 2)))
    return clear


FORMS = {
    "a.png": lambda picture: behind("black", picture),
    "b.png": lambda picture: behind("white", picture),
    "c.png": lambda picture: Image.fromarray(np.asarray(picture).astype(np.uint16) * 257),
    "d.gif": lambda picture: ImageOps.colorize(picture, "navy", "khaki").quantize(16),
    "e.jpg": lambda picture: picture.convert("CMYK"),
    "f.tif": lambda picture: picture.point(lambda shade: 255 * (shade > 128)).convert("1"),
    "g.png": lambda picture: ImageOps.expand(picture.convert("RGBA"), 60, (0, 0, 0, 0)),
    "h.tif": lambda picture: Image.fromarray(np.asarray(picture).astype(np.uint16) * 16),
}


@pytest.mark.parametrize("name", FORMS)
def test_pictures_as_people_save_them(reader, name, tmp_path):
    FORMS[name](picture_of("362")).save(tmp_path / name)
    assert reader.read_picture(tmp_path / name).text == "362"


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
def test_a_large_rotated_photo_has_boxes_in_its_own_upright_pixels(reader, tmp_path, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    large = picture_of("72").resize((2520, 1200)).rotate(90, expand=True)
    large.save(tmp_path / f"p.{suffix}", exif=exif)
    answer = reader.read_picture(tmp_path / f"p.{suffix}")
    assert answer.text == "72"
    np.testing.assert_allclose(answer.digits[0].box, (240, 285, 630, 905), atol=25)


def test_bad_pictures(tmp_path, monkeypatch):
    picture_of("1").save(path := tmp_path / "p.png")
    whole = path.read_bytes()
    for content, message in ((b"", "not a picture"), (whole[:300], "cut off")):
        path.write_bytes(content)
        with pytest.raises(InkpropError, match=f"p.png: .*{message}"):
            open_picture(path)
    path.write_bytes(whole)
    monkeypatch.setattr(limits, "PICTURE_PIXELS", 1000)
    with pytest.raises(InkpropError, match="over the limit"):
        open_picture(path)


def test_faint_writing_inside_a_dark_border_is_not_inverted(reader):
    grey = np.pad(150 + small_picture("5858", 24) // 6, 1, constant_values=150)
    assert reader.read_picture(Picture(grey)).text == "5858"


def test_two_numbers_in_a_small_picture_may_be_one_and_are_unsure(reader):
    answer = reader.read_picture(Picture(small_picture("14   7")))
    assert [(n.text, n.unsure) for n in answer.numbers] == [("14", True), ("7", True)]
