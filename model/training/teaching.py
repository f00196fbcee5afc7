"""Teaches a model someone's handwriting, while it keeps what it has learned."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkprop.model import cores
from inkprop.model.arrays import SIDE
from inkprop.model.data.dataset import Dataset, Samples
from inkprop.model.data.formats.strokes_file import Drawing
from inkprop.model.data.line_set import LineSet
from inkprop.model.data.mnist import mnist
from inkprop.model.errors import InkpropError
from inkprop.model.formats import Preparation
from inkprop.model.ink import pen
from inkprop.model.nn.model import Model
from inkprop.model.nn.settings import Settings
from inkprop.model.training.evaluation import score
from inkprop.model.training.line_teaching import line_teaching
from inkprop.model.training.run import Run

# The run uses this many of the user's samples (repeated), and of the model's earlier ones.
_OWN, _REPLAYED = 2000, 2500
# The hardest samples of a larger pool are added, four times each.
_HARDEST, _POOL = 400, 8000


def teaching(model: Model, samples: Samples) -> Run:
    """A short run on a copy of the model. The samples' labels are positions in its classes."""
    if model.preparation != Preparation.HANDWRITING:
        raise InkpropError(
            f"only a model of handwritten symbols can learn these, and “{model.name}” is not one"
        )
    if not len(samples):
        raise InkpropError("there are no samples to teach; correct some answers on the Draw page")
    earlier = _to_replay(model, samples)
    rng = np.random.default_rng(0)
    own = max(len(samples), _OWN)
    repeated = samples[np.arange(own) % len(samples)]
    pool = earlier.train[np.resize(rng.permutation(len(earlier.train)), max(_POOL, 2 * own))]
    # The samples with the lowest confidence are the first that it would forget.
    hardest = np.argsort(score(model.network, pool).confidences)[:_HARDEST]
    others = pool[hardest.repeat(4)] + pool[: own * _REPLAYED // _OWN]
    settings = Settings(
        model.network.text,
        batch_size=64,
        rate=2e-4,
        smoothing=model.history.settings.smoothing if model.history else 0.0,
        augment=0.5,
        styles=0.06 * model.reads_digits,
        validation=0,
        fine_tuning=True,
    )
    mixed = replace(earlier, train=repeated + others, test=others[:0])
    return Run(settings, mixed, f"{model.name}, taught", model.network.copy())


def teach(model: Model, dataset: Dataset | LineSet) -> Model:
    """A personal copy of the model, taught with every sample of the data set."""
    if not isinstance(model, Model) or not isinstance(dataset, Dataset | LineSet):
        raise InkpropError("teach takes a model and a data set")
    if isinstance(dataset, LineSet):
        return line_teaching(model, dataset).finish()
    own = dataset.labelled_as(model.classes, dataset.train + dataset.test)
    return teaching(model, own).finish()


def _to_replay(model: Model, samples: Samples) -> Dataset:
    """What the model must not forget: MNIST, or else the samples themselves."""
    if model.reads_digits:
        return mnist()
    if missing := set(range(len(model.classes))) - set(samples.labels.tolist()):
        raise InkpropError(
            f"“{model.name}” needs samples of each of its classes, or it would forget the others; "
            f"there are none of “{model.classes[min(missing)]}”"
        )
    return Dataset("samples", model.classes, model.preparation, samples, samples[:0])


def labelled(drawings: Sequence[Drawing], classes: tuple[str, ...]) -> Samples:
    """The drawings whose labels are among the classes, as samples."""
    known = [drawing for drawing in drawings if drawing.label in classes]
    images = np.empty((len(known), SIDE, SIDE), np.uint8)
    for part in cores.chunks(len(known), 64):
        images[part] = pen.draw_strokes([drawing.strokes for drawing in known[part]])
    return Samples(images, np.array([classes.index(drawing.label) for drawing in known], np.intp))
