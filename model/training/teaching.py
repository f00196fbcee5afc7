"""Teaches a model someone's handwriting, without its forgetting everyone else's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import SIDE
from inkprop.model.data.dataset import Dataset, Samples
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.data.mnist import mnist
from inkprop.model.errors import InkpropError
from inkprop.model.ink import pen
from inkprop.model.nn.model import Model
from inkprop.model.nn.settings import Settings
from inkprop.model.training.evaluation import score
from inkprop.model.training.run import Run

# A lesson holds so many of the user's samples, repeated, and of MNIST's.
_OWN, _MNIST = 2000, 2500
# On top come, four times each, the hardest of a larger pool.
_HARDEST, _POOL = 400, 8000


def teaching(model: Model, samples: Samples) -> Run:
    """A short run on a copy of the model. The samples' labels are positions in its classes."""
    if not model.reads_digits:
        raise InkpropError(
            f"only a model of handwritten digits can be taught, and “{model.name}” is not one"
        )
    if not len(samples):
        raise InkpropError("there are no samples to teach; correct some digits on the Draw page")
    rng = np.random.default_rng(0)
    own = max(len(samples), _OWN)
    repeated = samples[np.arange(own) % len(samples)]
    pool = mnist().train[rng.permutation(len(mnist().train))[: max(_POOL, 2 * own)]]
    # The digits that it only just knows are the ones that it would forget.
    hardest = np.argsort(score(model.network, pool).confidences)[:_HARDEST]
    others = pool[hardest.repeat(4)] + pool[: own * _MNIST // _OWN]
    smoothing = model.history.settings.smoothing if model.history else 0.0
    settings = Settings(
        model.network.text, batch_size=64, rate=2e-4, smoothing=smoothing, augment=0.5, styles=0.06
    )
    mixed = replace(mnist(), train=repeated + others, test=others[:0])
    run = Run(settings, mixed, f"{model.name}, taught", model.network.copy(), validation=0)
    run.fine_tuning = True
    return run


def teach(model: Model, dataset: Dataset) -> Model:
    """A personal copy of the model, taught with every sample of the data set."""
    return teaching(
        model, dataset.labelled_as(model.classes, dataset.train + dataset.test)
    ).finish()


def labelled(drawings: Sequence[Drawing], classes: tuple[str, ...]) -> Samples:
    """The drawings whose labels are among the classes, as samples."""
    known = [drawing for drawing in drawings if drawing.label in classes]
    images = np.empty((len(known), SIDE, SIDE), np.uint8)
    for part in cores.chunks(len(known), 64):
        images[part] = pen.draw_strokes([drawing.strokes for drawing in known[part]])
    return Samples(images, np.array([classes.index(drawing.label) for drawing in known], np.intp))
