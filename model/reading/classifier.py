"""The model in use classifies each symbol, at 28×28."""

import threading
from collections.abc import Hashable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from inkprop.model.arrays import Floats, Pixels
from inkprop.model.errors import InkpropError
from inkprop.model.nn.layer import BATCH, Mode
from inkprop.model.nn.model import Model
from inkprop.model.nn.model_file import load_model
from inkprop.model.reading.line_ink import Piece

_REMEMBERED = 2000


class Classified(NamedTuple):
    image: Pixels
    probabilities: Floats


@cache
def shipped(name: str) -> Model:
    return load_model(name)


def is_shipped(model: Model, name: str) -> bool:
    return np.array_equal(model.network.parameters, shipped(name).network.parameters)


class Classifier:
    """It remembers drawn ink, so while someone writes, only the newest symbol costs time."""

    def __init__(self, model: Model) -> None:
        self.model, self._scorer = model, model.network.frozen()
        self.is_shipped_cnn = is_shipped(model, "cnn")
        self._seen: dict[tuple[bool, Hashable], Classified] = {}
        self._lock = threading.Lock()

    def classify(self, pieces: Sequence[Piece], mode: Mode = BATCH) -> list[Classified]:
        """In the mode `DRAWING`, the convolutions are scipy.signal's."""
        if not pieces or pieces[0].key is None:
            return self._run([piece.image() for piece in pieces], mode)
        keys = [(mode.signal, piece.key) for piece in pieces]
        with self._lock:
            known = {key: self._seen[key] for key in keys if key in self._seen}
        new = {key: piece for key, piece in zip(keys, pieces, strict=True) if key not in known}
        seen = self._run([piece.image() for piece in new.values()], mode)
        known.update(zip(new, seen, strict=True))
        with self._lock:
            if len(self._seen) > _REMEMBERED:
                self._seen.clear()
            self._seen.update(known)
        return [known[key] for key in keys]

    def belief(self, seen: Classified) -> dict[str, float]:
        """Its probabilities, without the share that label smoothing gives to every class."""
        history = self.model.history
        shared = (history.settings.smoothing if history else 0.0) / len(seen.probabilities)
        belief = seen.probabilities - np.minimum(shared, 0.9 * seen.probabilities)
        return dict(zip(self.model.classes, (belief / belief.sum()).tolist(), strict=True))

    def _run(self, images: Sequence[Pixels], mode: Mode) -> list[Classified]:
        if not images:
            return []
        network = self.model.network if mode.signal else self._scorer
        with np.errstate(all="ignore"):
            beliefs = network.probabilities(np.array(images), mode)
        require_finite(beliefs, self.model)
        return list(map(Classified, images, beliefs))


def require_finite(beliefs: Floats, model: Model) -> None:
    if not np.isfinite(beliefs).all():
        raise InkpropError(f"the weights of “{model.name}” are too large to give an answer")
