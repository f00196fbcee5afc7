"""A large picture may be a close-up of one number, which reads better as a line than as a page.

On a page, the ink is first divided into rulings, writing and dirt. Blurred writing on patterned
paper loses strokes in that step, whereas the line network has learned to read it as it is.
"""

import math
from collections.abc import Callable

import numpy as np
from PIL import Image

from inkprop.model.arrays import Pixels
from inkprop.model.formats import UNKNOWN
from inkprop.model.ink.line_picture import LinePicture, dark_on_light
from inkprop.model.reading.answer import SURE, Answer

HIGHEST_LINE = 128  # pixels; a higher picture is searched for lines and tables
_FILLED = 0.25  # of the picture's height, by the writing of a close-up
_DARK = 0.6  # of the writing's darkness; the paper's pattern is paler
_LIKELY = 0.5  # confidence


def page_or_line(
    page: Answer, grey: Pixels, read_line: Callable[[Pixels], Answer | None]
) -> Answer:
    """The better of the two readings. If they differ and the other is likely too, it is unsure."""
    cells = [cell for table in page.tables for row in table.rows for cell in row if cell.symbols]
    if len(cells) > 1:
        return page
    factor = math.ceil(len(grey) / HIGHEST_LINE)
    small = np.asarray(Image.fromarray(grey).reduce(factor))
    ink = LinePicture(dark_on_light(small))
    tallest = np.diff(ink.bands).max(initial=0)
    if tallest < _FILLED * len(ink.ink) or _has_other_writing(page, ink, factor):
        return page
    line = read_line(small)
    # A shadow on an empty page may look like one symbol.
    if line is None or len(line.digits) < 1 + (not page.digits) or UNKNOWN in line.text:
        return page
    line = line.scaled(factor)
    if page.text.split() == line.text.split():
        return line if page.unsure and not line.unsure and not page.tables else page
    if _is_better(line, page):
        return line.doubted() if _confidence(page) >= SURE else line
    return page.doubted() if _confidence(line) >= _LIKELY else page


def _has_other_writing(page: Answer, ink: LinePicture, factor: int) -> bool:
    """Whether the page has a dark number above or below the line."""
    start, stop = ink.bands[np.diff(ink.bands).argmax()]
    for number in () if page.turns else page.numbers:
        left, top, right, bottom = (int(edge / factor / ink.scale) for edge in number.box)
        is_outside = not start <= (top + bottom) / 2 <= stop
        darkness = ink.inner[top : bottom + 1, left : right + 1].max(initial=0)
        if is_outside and darkness > _DARK and any(map(str.isdigit, number.text)):
            return True
    return False


def _is_better(line: Answer, page: Answer) -> bool:
    # The expected number of right symbols is higher for a reading that explains more of the ink.
    more_right = sum(s.confidence for s in line.digits) - sum(s.confidence for s in page.digits)
    if page.turns and not page.unsure:
        return more_right > 0
    if _confidence(line) >= _LIKELY or more_right > 1:
        return True
    return len(page.rows) < 2 and _confidence(line) > _confidence(page)


def _confidence(answer: Answer) -> float:
    return math.prod(number.confidence for number in answer.numbers) if answer.numbers else 0.0
