"""Opens pictures and scanned documents as people save them, as upright grey levels."""

import io
import math
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, islice
from pathlib import Path
from typing import IO, Any, TypeAlias, cast

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from inkprop.model import limits
from inkprop.model.arrays import Pixels
from inkprop.model.data.formats.grey_levels import as_grey
from inkprop.model.data.formats.tiff_page import StartingAt
from inkprop.model.errors import InkpropError, error_context

File: TypeAlias = Path | IO[bytes]

FULL_PIXELS = 36_000_000  # an A4 page at 600 dots per inch; a larger picture is reduced
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "AVIF")
_ONE_PAGE = frozenset({".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".bmp", ".pbm", ".pgm", ".ppm"})
_SUFFIXES = _ONE_PAGE.union(
    {".apng", ".gif", ".tif", ".tiff", ".webp", ".pnm", ".pfm", ".pdf"},
    {".avif", ".avifs", ".heic", ".heif", ".hif"},
)
# What the decoders raise for a damaged file.
_DAMAGE = (ValueError, SyntaxError, EOFError, RuntimeError, TypeError, LookupError, ArithmeticError)
_ANIMATIONS, _ANIMATION_LOCK = ("GIF", "WEBP", "PNG"), threading.Lock()
_JPEG_START = b"\xff\xd8\xff"
_THUMBNAIL_OR_MASK = 0b101  # bits of a TIFF frame's NewSubfileType

# Pillow warns of sizes well below our limit, and of faults in metadata that we do not use.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")


@dataclass(frozen=True, eq=False)
class Picture:
    grey: Pixels  # upright, and reduced if it was very large
    scale: float = 1.0  # the original's size divided by this size
    page: int = 1


def suffixes() -> frozenset[str]:
    """The endings, in lower case, of the files that `open_picture` opens."""
    return _SUFFIXES


def is_picture(path: Path) -> bool:
    """Whether its name has a picture's ending."""
    return path.suffix.lower() in _SUFFIXES


def pages_of(path: Path) -> range:
    """The numbers of its pages. Formats that never have a second one are not opened for this."""
    return range(1, 2 if path.suffix.lower() in _ONE_PAGE else page_count(path) + 1)


def page_count(file: File) -> int:
    with _stream(file) as stream:
        if _start(stream).startswith(_JPEG_START):  # much quicker than opening it
            return 1
        if _is_pdf(stream):
            from inkprop.model.data.formats import pdf_file

            return pdf_file.page_count(stream)
        return sum(1 for _ in _pages(_image(stream)))


def open_picture(file: File, page: int = 1, *, pixels: int = FULL_PIXELS) -> Picture:
    """One page, counted from 1, reduced to `pixels` at most. Fewer pixels decode faster."""
    with _stream(file) as stream, ExitStack() as files:
        if _is_pdf(stream):
            from inkprop.model.data.formats import pdf_file

            return Picture(*pdf_file.render(stream, page, pixels), page)
        image = _at_page(_image(stream), page, file, files) if page > 0 else None
        if image is None:
            raise InkpropError(f"it has no page {page}")
        width, height = image.size
        limits.require(width * height, limits.PICTURE_PIXELS, "pixels")
        limits.require(max(width, height), limits.PICTURE_SIDE, "pixels along one side")
        factor = _reduction(image, pixels)
        image.draft("L", (max(1, width // factor), max(1, height // factor)))
        grey = as_grey(image)
        grey = grey.reduce(_reduction(grey, pixels))
        orientation = ExifTags.Base.Orientation
        grey.getexif()[orientation] = image.getexif().get(orientation, 1)
        ImageOps.exif_transpose(grey, in_place=True)
        return Picture(np.asarray(grey), max(width, height) / max(grey.size), page)


@contextmanager
def _stream(file: File) -> Iterator[IO[bytes]]:
    name = file if isinstance(file, Path) else "the picture"
    with (
        error_context(name, "damaged or cut off", struct.error, *_DAMAGE),
        # Given a path, Pillow maps the file into memory, and then misreads a rotated TIFF.
        file.open("rb") if isinstance(file, Path) else nullcontext(file) as stream,
    ):
        try:
            yield stream
        except Image.DecompressionBombError:
            raise InkpropError(f"over the limit of {limits.PICTURE_PIXELS:,} pixels") from None


def _start(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    return stream.read(8)


def _is_pdf(stream: IO[bytes]) -> bool:
    return b"%PDF" in _start(stream)


def _image(stream: IO[bytes]) -> Image.Image:
    formats: tuple[str, ...] = _FORMATS
    if _start(stream).endswith(b"ftyp"):  # HEIC or AVIF
        import pillow_heif

        pillow_heif.register_heif_opener()
        formats += ("HEIF",)
    try:
        return Image.open(stream, formats=formats)
    except UnidentifiedImageError:
        names = ", ".join(_FORMATS)
        raise InkpropError(f"damaged, or not a picture in one of {names}, HEIC or PDF") from None


def _at_page(image: Image.Image, page: int, file: File, files: ExitStack) -> Image.Image | None:
    """The caches avoid going through all the earlier pages again for each page."""
    if image.format not in ("TIFF", *_ANIMATIONS) or page == 1 or not isinstance(file, Path):
        return next(islice(_pages(image), page - 1, None), None)
    status = file.stat()
    version = file.resolve(), status.st_size, status.st_mtime_ns
    if image.format in _ANIMATIONS:
        with _ANIMATION_LOCK:
            if _animation(*version).tell() >= page:  # Pillow may fail to go back in a PNG
                _animation.cache_clear()
            animation = _animation(*version)
            if page > getattr(animation, "n_frames", 1):
                return None
            limits.require(page, limits.FRAMES, "pages or more")
            animation.seek(page - 1)
            return animation.copy()
    offsets = _tiff_offsets(*version)
    if page > len(offsets):
        return None
    return _image(files.enter_context(io.BufferedReader(StartingAt(file, offsets[page - 1]))))


@lru_cache(maxsize=1)
def _animation(path: Path, size: int, changed: int) -> Image.Image:
    """It stays open in memory, because each frame is decoded from the frame before it."""
    return _image(io.BytesIO(path.read_bytes()))


@lru_cache(maxsize=8)
def _tiff_offsets(path: Path, size: int, changed: int) -> list[int]:
    """Where its pages start. The size and the time tell the cache when the file has changed."""
    with path.open("rb") as stream:
        return [cast(Any, image).tag_v2.offset for image in _pages(_image(stream))]


def _pages(image: Image.Image) -> Iterator[Image.Image]:
    """Moves the image to each of its pages in turn."""
    if image.format in ("JPEG", "MPO"):  # a photo's other frames are previews and depth maps
        yield image
        return
    for frame in count():
        try:
            image.seek(frame)
        except EOFError:
            return
        limits.require(frame + 1, limits.FRAMES, "pages or more")
        kind = getattr(image, "tag_v2", {}).get(ExifTags.Base.NewSubfileType, 0)
        if frame == 0 or not kind & _THUMBNAIL_OR_MASK:
            yield image


def _reduction(image: Image.Image, pixels: int) -> int:
    return math.ceil(math.sqrt(image.width * image.height / pixels))
