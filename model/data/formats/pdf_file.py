"""Renders the pages of a PDF as grey pictures."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO, Any

import numpy as np
import pypdfium2 as pdfium

from inkprop.model import limits
from inkprop.model.arrays import Pixels
from inkprop.model.errors import InkpropError

_DRAWN_ZOOM = 200 / 72  # text and pen strokes are rendered at 200 dots per inch
_DRAWN_SIDE = 3500  # pixels, at most: posters and very long pages get fewer dots per inch
_SCAN_SHARE = 0.1  # a picture that covers less of the page is a logo or a stamp
_LOCK = threading.Lock()  # PDFium allows one thread at a time, even on different files


def page_count(stream: IO[bytes]) -> int:
    with _opened(stream) as document:
        return len(document)


def render(stream: IO[bytes], page: int, pixels: int) -> tuple[Pixels, float]:
    """A page, counted from 1, in about `pixels` pixels at most, and the factor it is reduced by."""
    with _opened(stream) as document:
        if not 1 <= page <= len(document):
            raise InkpropError(f"it has no page {page}")
        with closing(document[page - 1]) as sheet:
            width, height = sheet.get_size()
            full = _full_zoom(sheet)
            fitting = math.sqrt(pixels / (width * height))
            zoom = min(full, fitting, limits.PICTURE_SIDE / max(width, height))
            # Sizes are rounded up, and one pixel too many would blur a whole scan.
            with closing(sheet.render(zoom * (1 - 1e-6), grayscale=True)) as bitmap:
                return np.array(bitmap.to_pil().convert("L")), full / zoom


@contextmanager
def _opened(stream: IO[bytes]) -> Iterator[Any]:
    with _LOCK:
        try:
            document = pdfium.PdfDocument(stream)
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise InkpropError("it needs a password; save a copy without one") from None
            raise
        with closing(document):
            document.init_forms()  # without this, a filled-in form's fields are empty
            yield document


def _full_zoom(sheet: Any) -> float:
    """Pixels per PDF point: a scan's own resolution, and enough for any text or pen strokes."""
    width, height = sheet.get_size()
    zooms, drawn = [], pdfium.raw.FPDFPage_GetAnnotCount(sheet) > 0
    for item in sheet.get_objects():
        area = _area(item) if isinstance(item, pdfium.PdfImage) else 0
        if area > _SCAN_SHARE * width * height:
            zooms.append(math.sqrt(math.prod(item.get_px_size()) / area))
        else:
            drawn = True
    if drawn or not zooms:
        zooms.append(min(_DRAWN_ZOOM, _DRAWN_SIDE / min(width, height)))
    return float(max(zooms))


def _area(item: Any) -> float:
    """A picture's area on the page, in square points. It may lie inside scaled groups."""
    area = 1.0
    while item is not None:
        matrix = item.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        item = item.container
    return area
