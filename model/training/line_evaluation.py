"""How well labelled lines are read, and how many are wrong with nothing marked."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Mask
from inkprop.model.data.formats.picture_file import Picture
from inkprop.model.data.line_set import LineSet
from inkprop.model.reading.reader import Reader

_AT_ONCE = 128


@dataclass(frozen=True, eq=False)
class LineEvaluation:
    texts: list[str]  # as they were read
    confidences: list[float]
    right: Mask
    marked: Mask

    @property
    def count(self) -> int:
        return len(self.texts)

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def unsure(self) -> float:
        return float(self.marked.mean())

    @property
    def silently_wrong(self) -> float:
        return float(np.mean(~self.right & ~self.marked))


def comparable(text: str) -> str:
    """Spaces don't count, and a comma is as good as a point, since labels mix the two."""
    return "".join(text.split()).replace(",", ".")


def evaluate_lines(
    reader: Reader, lines: LineSet, report: Callable[[int], object] | None = None
) -> LineEvaluation:
    """Reads each line as `inkprop read` would. `report` is called with the count so far."""
    texts, confidences, marked = [], [], []
    for part in cores.chunks(len(lines), _AT_ONCE):
        inks = lines.inks[part]
        pictures = iter(
            reader.read_pictures([Picture(i) for i in inks if isinstance(i, np.ndarray)])
        )
        for ink in inks:
            answer = next(pictures) if isinstance(ink, np.ndarray) else reader.read_strokes(ink)
            texts.append(answer.text)
            confidences.append(float(np.prod([number.confidence for number in answer.numbers])))
            marked.append(answer.unsure)
        if report:
            report(part.stop)
    right = [comparable(a) == comparable(b) for a, b in zip(texts, lines.texts, strict=True)]
    return LineEvaluation(texts, confidences, np.array(right), np.array(marked))
