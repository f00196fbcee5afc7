"""The Draw page's work for the worker threads."""

import gc
import io
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage

from inkprop.gui.state.model_list import Entry
from inkprop.model.arrays import Floats, Strokes
from inkprop.model.data.formats.picture_file import Picture, open_picture
from inkprop.model.reading.answer import Answer

if TYPE_CHECKING:
    from inkprop.model.reading.reader import Reader


class Reading(NamedTuple):
    answer: Answer
    other_classes: tuple[str, ...] = ()
    other_opinions: Floats = np.empty((0, 0))  # the second model's, a row for each digit


class Readers:
    """Keeps the readers of the two models on show, for they remember the digits already read."""

    def __init__(self) -> None:
        self._readers: list[Reader] = []

    def read(self, main: Entry, other: Entry, what: Strokes | Picture) -> Reading:
        first, second = self._readers = [self._reader(main), self._reader(other)]
        is_picture = isinstance(what, Picture)
        answer = first.read_picture(what) if isinstance(what, Picture) else first.read_strokes(what)
        return Reading(answer, second.model.classes, second.reconsider(answer, not is_picture))

    def warm_up(self, main: Entry, other: Entry) -> None:
        """Load the models and scipy.signal before the first stroke needs them."""
        self.read(main, other, [np.array([[0.0, 0], [0, 9]])])
        gc.freeze()  # or each full collection would walk over all of scipy, and stall the window

    def _reader(self, entry: Entry) -> "Reader":
        from inkprop.model.reading.reader import Reader  # scipy would delay the launch

        model = entry.load()
        return next((reader for reader in self._readers if reader.model is model), None) or Reader(
            model
        )


def picture_of(source: Path | QImage) -> Picture:
    if isinstance(source, Path):
        return open_picture(source)
    buffer = QBuffer()
    source.save(buffer, "PNG", 100)  # type: ignore[call-overload]  # 100 is uncompressed, so quick
    return open_picture(io.BytesIO(buffer.data().data()))
