"""Runs the line network on many lines at once, and looks again at those that it doubts."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats
from inkprop.model.ink.line_frame import Framed, View
from inkprop.model.nn.model import Model
from inkprop.model.reading.answer import Belief
from inkprop.model.reading.decoding import Found, Frames, Judge, confidence, decode
from inkprop.model.reading.line_ink import LineInk
from inkprop.model.reading.naming import require_finite

VIEW = View()


class _Care(NamedTuple):
    """How a kind of ink is read."""

    sharpness: float  # above 1 where real lines are easier than the generated ones
    settled: float  # with this confidence from the first view, the others are not needed
    views: tuple[View, ...]


_DRAWN = _Care(1.0, 0.97, (View(0.88, 1.35), View(0.7, 1.15, 0.15), View(0.78, 0.95, -0.15)))
_PICTURED = _Care(1.5, 0.9, (View(0.9, 0.9), View(0.7, 1.25)))  # slanted, a wall looks like a 1


class Decoded(NamedTuple):
    found: list[Found]
    belief: Belief


class LineNetwork:
    def __init__(self, model: Model) -> None:
        self.model, self._scorer = model, model.network.frozen()

    def read(
        self, inks: Sequence[LineInk], judge_of: Callable[[LineInk], Judge | None], quick: bool
    ) -> list[Decoded]:
        """The inks are all drawn or all pictured. With `quick`, there is no second look."""
        framed = [ink.framed(VIEW) for ink in inks]
        first = self._frames(framed)
        care = _DRAWN if inks and inks[0].is_drawn else _PICTURED
        found = [decode([frames], care.sharpness) for frames in first]
        doubted = [
            k for k, each in enumerate(found) if not quick and confidence(each) < care.settled
        ]
        more = iter(self._frames([inks[k].framed(view) for k in doubted for view in care.views]))
        for k in doubted:
            views = [first[k], *islice(more, len(care.views))]
            found[k] = decode(views, care.sharpness, judge_of(inks[k]))
        return [
            Decoded(each, Belief(image, frames.probabilities, box))
            for each, (image, box), frames in zip(found, framed, first, strict=True)
        ]

    def _frames(self, inputs: Sequence[Framed]) -> list[Frames]:
        """Inputs of one width make a batch. Padding the others would change their answers."""
        by_width = defaultdict(list)
        for index, framed in enumerate(inputs):
            by_width[framed.image.shape[1]].append(index)
        outputs: dict[int, Floats] = {}
        for indices in by_width.values():
            with np.errstate(all="ignore"):
                beliefs = self._scorer.probabilities(np.array([inputs[k].image for k in indices]))
            require_finite(beliefs, self.model)
            outputs.update(zip(indices, beliefs, strict=True))
        return [
            Frames(outputs[k], box.left + box.width * (np.arange(n) + 0.5) / n)
            for k, (_, box) in enumerate(inputs)
            for n in [len(outputs[k])]
        ]
