"""Reads drawings and pictures."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from inkprop.model import cores
from inkprop.model.arrays import Pixels
from inkprop.model.data.formats import strokes_file
from inkprop.model.data.formats.picture_file import Picture, open_picture
from inkprop.model.errors import InkpropError
from inkprop.model.formats import UNKNOWN, Preparation
from inkprop.model.ink.box import Box
from inkprop.model.ink.line_picture import dark_on_light
from inkprop.model.ink.normalise import prepare
from inkprop.model.nn.layer import DRAWING
from inkprop.model.nn.model import Model
from inkprop.model.reading import evidence
from inkprop.model.reading.answer import SURE, Answer, Line, Number, Symbol
from inkprop.model.reading.classifier import Classified, Classifier, shipped
from inkprop.model.reading.close_up import HIGHEST_LINE, page_or_line
from inkprop.model.reading.drawn_line import DrawnLine, piece_of, side_by_side
from inkprop.model.reading.line_finding import FoundLine, find_lines
from inkprop.model.reading.line_ink import Piece
from inkprop.model.reading.line_reader import LineReader
from inkprop.model.reading.numbers import row_from
from inkprop.model.reading.pictured_line import PicturedLine
from inkprop.model.reading.stroke import box_of, stroke_of
from inkprop.model.storage import as_path

_WIDEST_LINE = 8  # times its height
_LINES_AT_ONCE = 256
_ONE_SYMBOL = 0.65  # with this confidence from the model, two stacked strokes are one symbol


class Reader:
    """Threads may share one. If `model` is a line network, it replaces the shipped one.

    With a model of other classes than digits, the line network is not used: strokes that stand
    apart are separate symbols, and a picture is one symbol.
    """

    def __init__(self, model: Model | None = None, line_model: Model | None = None) -> None:
        if not all(isinstance(each, Model | None) for each in (model, line_model)):
            raise InkpropError("a Reader takes a model, such as load_model() gives")
        if model and model.preparation == Preparation.LINE:
            model, line_model = None, model
        if line_model and line_model.preparation != Preparation.LINE:
            raise InkpropError(f"“{line_model.name}” is not a line network")
        self.model = model or shipped("cnn")
        self.line_model = line_model or shipped("lines")
        self._classifier = Classifier(self.model)

    @cached_property
    def _lines(self) -> LineReader:
        return LineReader(self.line_model, self._classifier)

    def read_strokes(self, strokes: Any, quick: bool = False) -> Answer:
        """Read a list of strokes, each a list of (x, y). Digits go through scipy.signal.

        `quick` is for ink that is still being drawn: it does not read doubtful lines again,
        and uses the batch form of convolution.
        """
        checked = [stroke_of(points) for points in strokes_file.checked(strokes)]
        if not any(stroke.length for stroke in checked):
            return Answer()
        found = find_lines(checked, lambda group: self._is_symbol(piece_of(group)))
        if not self.model.reads_digits:
            return Answer(tuple(self._row(side_by_side(line)) for line in found))
        lines = self._lines.read([DrawnLine(line) for line in found], quick)
        return Answer(tuple(map(_never_empty, lines, found)))

    def read_picture(
        self,
        picture: Picture | str | Path,
        report: Callable[[float], object] | None = None,
        turns: int | None = None,
    ) -> Answer:
        """`report` is called with the share that is done, and may raise to cancel. `turns` is the
        number of quarter turns anticlockwise that make the page upright; None finds it."""
        if not isinstance(picture, Picture):
            picture = open_picture(as_path(picture))
        if not self.model.reads_digits:
            return _placed(self._one_symbol(picture.grey), picture)
        if not turns and (line := self._read_line(picture.grey)):
            return _placed(line, picture)
        from inkprop.model.reading.page.reading import read_page  # slow to import

        page = read_page(picture.grey, self.read_crops, report, turns)
        if not turns and len(picture.grey) > HIGHEST_LINE:
            page = page_or_line(page, picture.grey, self._read_line)
        return _placed(page, picture)

    def read_pictures(self, pictures: Sequence[Picture]) -> list[Answer]:
        """Like `read_picture` for each, and much faster for many small ones."""
        inks = [_as_line(p.grey) if self.model.reads_digits else None for p in pictures]
        lines = iter(self._read_all([ink for ink in inks if ink]))
        return [
            _placed(_answer(next(lines), ink), picture) if ink else self.read_picture(picture)
            for picture, ink in zip(pictures, inks, strict=True)
        ]

    def read_crops(self, crops: Sequence[Pixels]) -> list[Line]:
        """Read pictures of one line or cell each, dark on light. Boxes are in each one's pixels."""
        return self._read_all([PicturedLine(crop) for crop in crops])

    def _read_line(self, grey: Pixels) -> Answer | None:
        """None unless it is a small picture of one line."""
        ink = _as_line(grey)
        return _answer(self._lines.read([ink])[0], ink) if ink else None

    def _read_all(self, inks: list[PicturedLine]) -> list[Line]:
        parts = cores.chunks(len(inks), _LINES_AT_ONCE)
        return [line for part in parts for line in self._lines.read(inks[part])]

    def _is_symbol(self, piece: Piece) -> bool:
        return bool(self._classifier.classify([piece])[0].probabilities.max() > _ONE_SYMBOL)

    def _row(self, pieces: list[Piece]) -> Line:
        return row_from(list(map(self._named, pieces, self._classifier.classify(pieces, DRAWING))))

    def _one_symbol(self, grey: Pixels) -> Answer:
        image = prepare(grey, self.model.preparation)
        piece = Piece(Box(0, 0, grey.shape[1], grey.shape[0]), lambda: image)
        return Answer((self._row([piece]),) if image.any() else ())

    def _named(self, piece: Piece, seen: Classified) -> Symbol:
        return evidence.symbol_from(self._classifier.belief(seen), piece, seen)


def _as_line(grey: Pixels) -> PicturedLine | None:
    rows, columns = grey.shape
    if rows > HIGHEST_LINE or columns > _WIDEST_LINE * rows:
        return None
    ink = PicturedLine(dark_on_light(grey), is_cut_out=False)
    return ink if ink.is_one_line() else None


def _answer(line: Line, ink: PicturedLine) -> Answer:
    if len(line.numbers) == 2:  # in a small picture, it may be one number with a faint point
        return Answer((line,)).doubted()
    if line.numbers:
        return Answer((line,))
    box = Box(*(edge * ink.scale for edge in ink.writing))
    return Answer((_unread(line, box),) if line.confidence < SURE else ())


def _never_empty(line: Line, found: FoundLine) -> Line:
    """Drawn ink that gives no symbol becomes a `?`."""
    strokes = [stroke.points for stroke in found.strokes]
    return line if line.numbers else _unread(line, box_of(found.strokes), strokes)


def _unread(line: Line, box: Box, strokes: Any = ()) -> Line:
    symbol = Symbol(UNKNOWN, 0.0, box, strokes=strokes)
    return Line((Number((symbol,), 0.0, box),), 0.0, line.belief)


def _placed(answer: Answer, picture: Picture) -> Answer:
    return replace(answer.scaled(picture.scale), page=picture.page)
