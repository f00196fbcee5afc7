"""What is checked before a run starts or continues."""

from dataclasses import replace

from inkprop.model import limits
from inkprop.model.arrays import SIDE
from inkprop.model.data.dataset import Dataset
from inkprop.model.data.line_set import LineSet
from inkprop.model.data.mnist import mnist
from inkprop.model.errors import InkpropError
from inkprop.model.formats import LINE_CLASSES
from inkprop.model.nn import layer_text
from inkprop.model.nn.history import Change, History
from inkprop.model.nn.model import Model
from inkprop.model.nn.optimisers import OPTIMISERS
from inkprop.model.nn.settings import RANGES, Settings
from inkprop.model.training.training_data import TrainingData

ONLY_FOR_SYMBOLS = ("smoothing", "augment", "styles", "shuffle_pixels", "shift")


def require_type(value: object, kind: type, what: str) -> None:
    if not isinstance(value, kind):
        raise InkpropError(f"expected {what}, not {type(value).__name__}")


def require_data(dataset: object) -> None:
    if dataset is not None and not isinstance(dataset, LineSet):
        require_type(dataset, Dataset, "a data set from load_dataset() or mnist()")


def require_optimiser(name: object) -> None:
    if not isinstance(name, str) or name not in OPTIMISERS:
        raise InkpropError(
            f"there is no optimiser “{name}”; choose from {', '.join(OPTIMISERS)}, "
            "or load your own code for it first"
        )


def check(settings: Settings, dataset: Dataset | LineSet | None) -> None:
    """Raise for whatever would stop these settings from training on this data."""
    require_type(settings, Settings, "settings from preset()")
    require_data(dataset)
    require_optimiser(settings.optimiser)
    if layer_text.reads_lines(settings.layers):
        _check_lines(settings, dataset)
        side, classes, batch = SIDE, len(LINE_CLASSES), settings.batch_size
    elif isinstance(dataset, LineSet):
        raise InkpropError(f"{dataset.name} holds whole lines; train on it with the preset “lines”")
    else:
        dataset = dataset or mnist()
        _check_symbols(settings, dataset)
        side, classes = dataset.train.images.shape[1], len(dataset.classes)
        batch = min(settings.batch_size, round(len(dataset.train) / (1 - settings.styles)))
    layers = layer_text.parse(settings.layers, side, classes)
    memory = batch * sum(map(layer_text.bytes_per_sample, layers))
    limits.require(memory, limits.ACTIVATION_BYTES, f"bytes of activations, at batch size {batch},")


def _check_symbols(settings: Settings, dataset: Dataset) -> None:
    if len(dataset.classes) < 2:
        raise InkpropError(f"{dataset.name} has only one class, and training needs at least two")
    if not len(dataset.train):
        raise InkpropError(f"{dataset.name} has no training samples")
    if settings.styles and not dataset.digits:
        raise InkpropError(f"generated styles are handwritten digits, and {dataset.name} is not")


def _check_lines(settings: Settings, dataset: Dataset | LineSet | None) -> None:
    if isinstance(dataset, Dataset):
        raise InkpropError(
            f"a line network learns from whole lines, and {dataset.name} holds single symbols"
        )
    for name in ONLY_FOR_SYMBOLS:
        if getattr(settings, name):
            raise InkpropError(f"the setting “{name}” does not apply to a line network")


def history_of(model: Model) -> History:
    require_type(model, Model, "a model from load_model()")
    if model.history is None:
        raise InkpropError(f"“{model.name}” has no record of its training, so it cannot resume")
    return model.history


def continued(model: Model, epochs: int | None) -> History:
    """The history to continue from. That of a finished model is extended to `epochs`."""
    history, name = history_of(model), f"“{model.name}”"
    had = history.settings.epochs
    epochs = had if epochs is None else RANGES["epochs"].checked(epochs)
    if history.diverged:
        raise InkpropError(f"{name} diverged; start again with a lower learning rate")
    if not history.finished:
        if model.optimiser_memory is None:
            raise InkpropError(f"{name} is a copy taken during a run, and cannot be resumed")
        if epochs != had:
            raise InkpropError(f"a stopped run keeps its epochs ({had}); finish it, then add more")
        return history
    if history.settings.fine_tuning:
        raise InkpropError(f"{name} was taught; to continue, teach it again")
    if epochs <= had:
        raise InkpropError(
            f"{name} finished its training, so there is nothing to resume. "
            f"To train it further, ask for more epochs than its {had}"
        )
    return replace(
        history,
        settings=replace(history.settings, epochs=epochs),
        steps=history.steps // had * epochs,
        first_step=history.step,
        changes=(*history.changes, Change(history.step, history.seconds, "more epochs")),
        test_accuracy=None,
        blew_up_at=None,
    )


def require_same_data(model: Model, data: TrainingData) -> None:
    problem = f"{data.name} is not the data that “{model.name}” began on"
    if data.classes != model.classes:
        raise InkpropError(f"{problem}: its classes differ")
    if data.preparation != model.preparation or not data.matches(history_of(model).fingerprint):
        raise InkpropError(f"{problem}: its images or labels differ")
