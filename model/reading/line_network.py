"""Runs the line network on many lines at once, and reads the doubtful ones again."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import Floats
from inkprop.model.formats import UNKNOWN
from inkprop.model.ink.line_frame import Framed, View
from inkprop.model.nn.model import Model
from inkprop.model.reading.answer import Belief
from inkprop.model.reading.classifier import require_finite
from inkprop.model.reading.decoding import Calibration, Found, Frames, Judge, confidence, decode
from inkprop.model.reading.line_ink import LineInk

_SECTION, _OVERLAP = 1024, 48  # pixels; a wider image is read in sections, to bound the memory


class _Method(NamedTuple):
    """How a kind of ink is read. The values were chosen on the sets in docs/measurements.md."""

    calibration: Calibration
    first_view: View
    settled: float  # with this confidence from the first view, the others are not needed
    other_views: tuple[View, ...]


_DRAWN = _Method(
    Calibration(1.1, {"0": 0.85, ".": 0.4, "/": 0.4, "%": 2.5, "$": 2.5, ":": 1.5}),
    View(0.8, 1.07),
    0.995,
    (
        View(0.88, 1.35),
        View(0.7, 1.15, 0.15),
        View(0.78, 0.95, -0.15),
        View(0.85, 1.7, 0.1),
        View(0.92, 1, 0.25),
    ),
)
_PICTURED = _Method(
    Calibration(1.29, {"0": 2.2, ".": 1.3, "-": 0.5} | dict.fromkeys("+/()×÷:$%", 0.4)),
    View(0.8, 0.95, contrast=1.1),
    0.93,
    # None has a slant, which would make a cell's wall look like a 1.
    (View(0.72, 0.8, 0, 1.2), View(0.95, 1.2, 0, 1.3), View(0.85, 1.4)),
)
_TAUGHT = _PICTURED.calibration._replace(sharpness=1.05)  # teaching makes a network more confident


class Decoded(NamedTuple):
    found: list[Found]
    belief: Belief


class LineNetwork:
    def __init__(self, model: Model) -> None:
        self.model, self._scorer = model, model.network.frozen()
        self._is_taught = bool(model.history and model.history.settings.fine_tuning)

    def read(
        self, inks: Sequence[LineInk], judge_of: Callable[[LineInk], Judge | None], quick: bool
    ) -> list[Decoded]:
        """The inks are all drawn or all pictured. With `quick`, only the first view is used."""
        method = _DRAWN if inks and inks[0].is_drawn else _PICTURED
        if self._is_taught and method is _PICTURED:
            method = method._replace(calibration=_TAUGHT)
        framed = [ink.framed(method.first_view) for ink in inks]
        first = self._frames(framed)
        found = [decode([frames], method.calibration) for frames in first]
        doubted = [
            k
            for k, each in enumerate(found)
            if not quick and confidence(each) < method.settled and not _is_prose(each)
        ]
        more = iter(
            self._frames([inks[k].framed(view) for k in doubted for view in method.other_views])
        )
        for k in doubted:
            views = [first[k], *islice(more, len(method.other_views))]
            found[k] = decode(views, method.calibration, judge_of(inks[k]))
        return [
            Decoded(each, Belief(image, frames.probabilities, box))
            for each, (image, box), frames in zip(found, framed, first, strict=True)
        ]

    def _frames(self, inputs: Sequence[Framed]) -> list[Frames]:
        """Images of one width make a batch. Padding the others would change their answers."""
        by_width = defaultdict(list)
        for index, (image, _) in enumerate(inputs):
            for part in cores.chunks(image.shape[1], _SECTION):
                start = max(0, part.start - _OVERLAP)
                seen = image[:, start : part.stop + _OVERLAP]
                by_width[seen.shape[1]].append((seen, index, part, start))
        outputs: list[dict[int, Floats]] = [{} for _ in inputs]
        for width, sections in by_width.items():
            with np.errstate(all="ignore"):
                beliefs = self._scorer.probabilities(np.array([each[0] for each in sections]))
            require_finite(beliefs, self.model)
            for belief, (_, index, part, start) in zip(beliefs, sections, strict=True):
                first, last = ((x - start) * len(belief) // width for x in (part.start, part.stop))
                outputs[index][part.start] = belief[first:last]
        frames = []
        for parts, (_, box) in zip(outputs, inputs, strict=True):
            joined = np.concatenate([parts[start] for start in sorted(parts)])
            middles = (np.arange(len(joined)) + 0.5) / len(joined)
            frames.append(Frames(joined, box.left + box.width * middles))
        return frames


def _is_prose(found: list[Found]) -> bool:
    """Several words and no digit. More views would find nothing of use."""
    return sum(each.text == UNKNOWN for each in found) > 2 and not any(f.is_digit for f in found)
