"""The model in use looks at one symbol at a time, at 28×28."""

import threading
from collections.abc import Hashable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats, Pixels
from inkprop.model.errors import InkpropError
from inkprop.model.nn.layer import BATCH, DRAWING
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import load_model
from inkprop.model.reading.line_ink import Piece

_REMEMBERED = 2000


class Seen(NamedTuple):
    image: Pixels
    probabilities: Floats


@cache
def shipped(name: str) -> Model:
    return load_model(name)


class Namer:
    """It remembers drawn ink, so while someone writes, only the newest symbol costs time."""

    def __init__(self, model: Model) -> None:
        self.model, self._scorer = model, model.network.frozen()
        cnn = shipped("cnn").network
        self.is_shipped_cnn = np.array_equal(model.network.parameters, cnn.parameters)
        self._seen: dict[Hashable, Seen] = {}
        self._lock = threading.Lock()

    def look(self, pieces: Sequence[Piece]) -> list[Seen]:
        """Drawn pieces go through scipy.signal's convolution, and those of pictures are a batch."""
        if not pieces or pieces[0].key is None:
            return self.classify([piece.image() for piece in pieces], is_drawn=False)
        with self._lock:
            known = {p.key: self._seen[p.key] for p in pieces if p.key in self._seen}
        new = {piece.key: piece for piece in pieces if piece.key not in known}
        seen = self.classify([piece.image() for piece in new.values()], is_drawn=True)
        known.update(zip(new, seen, strict=True))
        with self._lock:
            if len(self._seen) > _REMEMBERED:
                self._seen.clear()
            self._seen.update(known)
        return [known[piece.key] for piece in pieces]

    def classify(self, images: Sequence[Pixels], is_drawn: bool) -> list[Seen]:
        if not images:
            return []
        network, mode = (self.model.network, DRAWING) if is_drawn else (self._scorer, BATCH)
        with np.errstate(all="ignore"):
            beliefs = network.probabilities(np.array(images), mode)
        require_finite(beliefs, self.model)
        return list(map(Seen, images, beliefs))


def require_finite(beliefs: Floats, model: Model) -> None:
    if not np.isfinite(beliefs).all():
        raise InkpropError(f"the weights of “{model.name}” are too large to give an answer")
