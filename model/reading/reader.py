"""Reads drawings and pictures with a model."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats, Pixels
from inkprop.model.data.formats import strokes_file
from inkprop.model.data.formats.picture_file import Picture, open_picture
from inkprop.model.errors import InkpropError
from inkprop.model.ink import paper
from inkprop.model.ink.box import Box, around
from inkprop.model.ink.normalise import prepare
from inkprop.model.nn.layer import BATCH, DRAWING, Mode
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import load_model
from inkprop.model.reading.answer import SURE, Answer, Line, Number, Symbol
from inkprop.model.reading.cuts import Piece
from inkprop.model.reading.grouping import digits_of
from inkprop.model.reading.lines import find_lines
from inkprop.model.reading.marks import Mark, as_inputs, box_of
from inkprop.model.reading.patches import at_edge, find_patches

_REMEMBERED = 2000
_Key: TypeAlias = tuple[Mode, tuple[int, ...]]
_Seen: TypeAlias = tuple[Pixels, Floats]


class Reader:
    """It remembers ink that it has seen, so while someone writes, only the new digit costs time.

    A model of digits finds the digits by itself. For any other model, all the ink is one symbol.
    """

    def __init__(self, model: Model | None = None) -> None:
        self.model = model or load_model()
        self._seen: dict[_Key, _Seen] = {}

    def read_strokes(self, strokes: Any) -> Answer:
        """Read a list of strokes, each a list of (x, y), through scipy.signal's convolution."""
        marks = [Mark(stroke) for stroke in strokes_file.checked(strokes)]
        if not any(mark.amount for mark in marks):
            return Answer()
        return self._answer(self._arranged(marks), DRAWING)

    def read_picture(self, picture: Picture | str | Path) -> Answer:
        if not isinstance(picture, Picture):
            picture = open_picture(Path(picture))
        grey = picture.grey
        if self.model.reads_digits and not paper.is_snippet(grey):
            self._seen.clear()  # a patch is known by its shape, and its darkness may differ
            lines = self._without_clutter(self._arranged(find_patches(grey)), grey)
            return self._answer(lines, BATCH, picture.scale)
        image = prepare(grey, self.model.preparation)
        if not image.any():
            return Answer()
        box = Box(0, 0, grey.shape[1] * picture.scale, grey.shape[0] * picture.scale)
        belief = self._believe(image[None], DRAWING)[0]
        return Answer((_line([[self._symbol(box, image, belief, ())]]),))

    def read_crops(self, crops: Sequence[Pixels]) -> list[Line]:
        """Read grey pictures of one line or one cell each. Boxes are in each one's pixels."""
        answers = [self.read_picture(Picture(crop)) for crop in crops]
        return [_line([list(n.symbols) for n in answer.numbers]) for answer in answers]

    def _symbol(self, box: Box, image: Pixels, belief: Floats, strokes: Any) -> Symbol:
        second, best = np.argsort(belief)[-2:]
        classes = self.model.classes
        close = (classes[second], float(belief[second])) if belief[second] >= 0.15 else None
        return Symbol(classes[best], float(belief[best]), box, close, image, belief, strokes)

    def reconsider(self, answer: Answer, drawn: bool) -> Floats:
        """This model's probabilities (digits, classes) for what another model found."""
        mode = DRAWING if drawn else BATCH
        keys: list[_Key] = [(mode, (hash(digit.image.tobytes()),)) for digit in answer.digits]
        seen = self._recall(keys, lambda new: np.array([answer.digits[k].image for k in new]))
        return np.array([belief for _, belief in seen])

    def _arranged(self, marks: list[Mark]) -> list[list[Piece]]:
        """Lines of digits, each digit a list of marks."""
        if not self.model.reads_digits:
            return [[marks]]

        def judge(groups: Sequence[Piece]) -> Floats:
            return np.array([belief for _, belief in self._look(groups, BATCH)])

        lines = find_lines(marks, is_digit=lambda group: bool(judge([group]).max() > SURE))
        return [digits_of(line, judge) for line in lines]

    def _without_clutter(self, lines: list[list[Piece]], grey: Pixels) -> list[list[Piece]]:
        """In a picture, what is no digit and is also small, faint or at the edge, is dirt."""
        groups = [group for line in lines for group in line]
        if not groups:
            return []
        height = np.percentile([box_of(group).height for group in groups], 75)
        dirt = set()
        for group, (_, belief) in zip(groups, self._look(groups, BATCH), strict=True):
            edge = any(at_edge(mark, grey) for mark in group) and len(groups) > 1
            darkest = max(mark.darkness.max() for mark in group if mark.darkness is not None)
            size = box_of(group).height / height
            if size < 0.3 or (belief.max() < 0.8 and (size < 0.5 or edge or darkest < 0.5)):
                dirt.add(id(group))
        return [[group for group in line if id(group) not in dirt] for line in lines]

    def _answer(self, lines: list[list[Piece]], mode: Mode, scale: float = 1.0) -> Answer:
        blocks = []
        for line in filter(None, lines):
            boxes = [Box(*(edge * scale for edge in box_of(group))) for group in line]
            numbers: list[list[Symbol]] = []
            for group, box, space, (image, belief) in zip(
                line, boxes, [" ", *_spaces(boxes)], self._look(line, mode), strict=True
            ):
                strokes = [mark.points for mark in group if mark.darkness is None]
                numbers += [[]] if space else []
                numbers[-1].append(self._symbol(box, image, belief, strokes))
            blocks.append(_line(numbers))
        return Answer(tuple(blocks))

    def _look(self, groups: Sequence[Piece], mode: Mode) -> list[_Seen]:
        """Each group's 28×28 image and probabilities."""
        keys = [(mode, tuple(mark.key for mark in group)) for group in groups]
        return self._recall(keys, lambda new: as_inputs([groups[index] for index in new]))

    def _recall(self, keys: list[_Key], render: Callable[[list[int]], Pixels]) -> list[_Seen]:
        """`render` is asked for the images at those positions whose keys are new."""
        if len(self._seen) > _REMEMBERED:
            self._seen.clear()
        new = [index for index, key in enumerate(keys) if key not in self._seen]
        for part in cores.chunks(len(new), 64):
            images = render(new[part])
            beliefs = self._believe(images, mode=keys[0][0])
            for index, image, belief in zip(new[part], images, beliefs, strict=True):
                self._seen[keys[index]] = image, belief
        return [self._seen[key] for key in keys]

    def _believe(self, images: Pixels, mode: Mode) -> Floats:
        with np.errstate(all="ignore"):
            beliefs = self.model.network.probabilities(images, mode)
        if not np.isfinite(beliefs).all():
            raise InkpropError(
                f"the weights of “{self.model.name}” are too large to give an answer"
            )
        return beliefs


def _spaces(boxes: list[Box]) -> list[str]:
    """What stands between neighbours: a space where the gap is wide, or wide for this line."""
    height = np.median([box.height for box in boxes])
    gaps = np.array([right.left - left.right for left, right in pairwise(boxes)])
    usual = np.percentile(gaps, 40, method="lower") if len(gaps) else 0.0
    # Gaps that are all wide part single digits. Otherwise a space must stand out from the rest.
    alike = len(gaps) == 1 or usual > 1.2 * height
    widest = 1.2 * height if alike else max(0.7 * height, 2.3 * usual)
    return [" " if gap > widest else "" for gap in gaps]


def _line(groups: list[list[Symbol]]) -> Line:
    numbers = [
        Number(tuple(g), float(np.prod([s.confidence for s in g])), around(s.box for s in g))
        for g in groups
    ]
    return Line(tuple(numbers), float(np.prod([number.confidence for number in numbers])))
