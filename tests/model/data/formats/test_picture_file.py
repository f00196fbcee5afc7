import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pillow_heif
import pypdfium2 as pdfium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from inkprop.model.data.formats.picture_file import open_picture, page_count
from inkprop.model.errors import InkpropError

pillow_heif.register_heif_opener()


def page(number, size=(96, 64)):
    """Paper with a dark square whose place tells the page's number."""
    image = Image.new("L", size, 240)
    image.paste(20, (16 * number, 8, 16 * number + 16, 24))
    return image


def saved(kind, pages=1, **options):
    file = io.BytesIO()
    more = {"save_all": True, "append_images": [page(n) for n in range(2, pages + 1)]}
    page(1).save(file, kind, **options, **(more if pages > 1 else {}))
    return file


def assert_shows(picture, image):
    assert picture.grey.shape == image.size[::-1]
    assert np.abs(picture.grey.astype(int) - np.asarray(image)).mean() < 2


@pytest.mark.parametrize("kind", ["TIFF", "PDF", "HEIF", "GIF", "WEBP"])
def test_every_page_is_read(kind):
    file = saved(kind, pages=3)
    assert page_count(file) == 3
    for number in (3, 1, 2):
        assert_shows(picture := open_picture(file, number), page(number))
        assert (picture.page, picture.scale) == (number, pytest.approx(1))
    for number in (0, 4):
        with pytest.raises(InkpropError, match=f"no page {number}"):
            open_picture(file, number)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        *(("TIFF", each) for each in ({}, {"compression": "tiff_lzw"}, {"big_tiff": True})),
        *((kind, {}) for kind in ("GIF", "WEBP", "PNG")),
    ],
)
def test_the_pages_of_a_file_on_disk_are_found_after_it_changes(tmp_path, kind, options):
    for pages in (3, 5):
        path = tmp_path / "scan"
        path.write_bytes(saved(kind, pages, **options).getvalue())
        for number in (*range(pages, 0, -1), *range(1, pages + 1)):
            assert_shows(open_picture(path, number), page(number))
        with pytest.raises(InkpropError, match="no page"):
            open_picture(path, pages + 1)


def test_previews_inside_a_file_are_not_pages():
    assert page_count(saved("MPO", pages=2)) == 1
    assert page_count(saved("TIFF", pages=2, tiffinfo={254: 1})) == 1


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "HEIF", "PNG"])
def test_a_photo_taken_sideways_is_upright(kind):
    exif, file = Image.Exif(), io.BytesIO()
    exif[274] = 6
    page(1).rotate(90, expand=True).save(file, kind, exif=exif.tobytes())
    assert_shows(open_picture(file), page(1))


@pytest.mark.parametrize("resolution", [72, 300, 600])
def test_a_scanned_pdf_keeps_its_own_resolution(resolution):
    assert_shows(open_picture(saved("PDF", resolution=resolution)), page(1))


@pytest.mark.parametrize(
    ("points", "shape"), [((72, 36), (100, 200)), ((14_400, 14_400), (1000, 1000))]
)
def test_a_drawn_pdf_is_rendered_within_the_pixels_allowed(points, shape):
    document, file = pdfium.PdfDocument.new(), io.BytesIO()
    document.new_page(*points)
    document.save(file)
    document.close()
    assert open_picture(file, pixels=10**6).grey.shape == shape


def test_threads_can_open_pdfs_together(tmp_path):
    (path := tmp_path / "scan.pdf").write_bytes(saved("PDF", pages=3).getvalue())
    with ThreadPoolExecutor(4) as pool:
        for picture in pool.map(lambda n: open_picture(path, n % 3 + 1), range(24)):
            assert_shows(picture, page(picture.page))


def test_a_large_picture_is_reduced_only_on_request():
    page(1, (2400, 1600)).save(file := io.BytesIO(), "JPEG")
    assert open_picture(file).grey.shape == (1600, 2400)
    small = open_picture(file, pixels=250_000)
    assert (small.grey.shape, small.scale) == ((400, 600), 4)


def test_fractional_grey_levels_just_over_one_stay_white():
    values = np.asarray(page(1), np.float32) / 240 * 1.000001
    Image.fromarray(values).save(file := io.BytesIO(), "TIFF")
    assert np.unique(open_picture(file).grey).tolist() == [21, 255]


@pytest.mark.parametrize("size", [(2_000_000, 1), (1, 70_000)])
def test_an_extremely_long_picture_is_refused(size):
    Image.new("1", size).save(file := io.BytesIO(), "PNG")
    with pytest.raises(InkpropError, match="along one side is over the limit"):
        open_picture(file)


@pytest.mark.parametrize("kind", ["AVIF", "HEIF", "PDF", "TIFF", "GIF", "WEBP"])
def test_a_damaged_file_gives_a_picture_or_one_line(kind):
    whole = saved(kind, pages=2).getvalue()

    @settings(max_examples=40)
    @given(st.floats(0, 1), st.binary(min_size=1, max_size=4), st.booleans())
    def damage(share, junk, cut):
        place = int(share * len(whole))
        file = io.BytesIO(whole[:place] + junk + (b"" if cut else whole[place + len(junk) :]))
        try:
            assert open_picture(file, page_count(file)).grey.ndim == 2
        except InkpropError as error:
            assert str(error).startswith("the picture: ")
            assert "\n" not in str(error)

    damage()
