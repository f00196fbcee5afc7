"""inkprop train"""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from inkprop.gui.cli import terminal
from inkprop.gui.cli.arguments import FILE, PATH
from inkprop.gui.cli.shell import STOPPED, command_text
from inkprop.gui.cli.training import train_and_save
from inkprop.model.data.dataset import Dataset
from inkprop.model.data.formats.source import listed
from inkprop.model.data.line_set import LineSet
from inkprop.model.errors import InkpropError
from inkprop.model.formats import Preparation
from inkprop.model.library.checkpoint import Checkpoint
from inkprop.model.nn import layer_text
from inkprop.model.nn.model_file import load_model
from inkprop.model.nn.optimisers import OPTIMISERS
from inkprop.model.nn.settings import Schedule, Settings
from inkprop.model.storage import require_writable, write_atomically
from inkprop.model.training.checks import continued, history_of
from inkprop.model.training.curve import curve_csv
from inkprop.model.training.presets import DEFAULT, PRESETS, preset, run_name
from inkprop.model.training.run import Run

_MOST_CLASSES_LISTED = 50


def add_arguments(parser: ArgumentParser) -> None:
    """An option that changes the preset is stored under the name of its field in `Settings`."""
    add = parser.add_argument
    count: dict[str, Any] = {"type": int, "metavar": "N"}
    amount: dict[str, Any] = {"type": float, "metavar": "X"}
    switch: dict[str, Any] = {"action": "store_true", "default": None}
    add(
        "--preset",
        choices=PRESETS,
        metavar="NAME",
        help=f"a network and its settings: {', '.join(PRESETS)} (default: {DEFAULT}); "
        "the other options change them",
    )
    add("--layers", metavar="TEXT", help='the network, such as "dense100 relu dense10"')
    add("--epochs", **count, help="passes over the data; with --resume, the new total")
    add("--batch-size", **count, help="samples for each step")
    add("--lr", dest="rate", **amount, help="the learning rate; with a schedule, its highest value")
    add(
        "--optimizer",
        dest="optimiser",
        choices=OPTIMISERS,
        help="how the weights are updated; each has its own default learning rate",
    )
    add("--schedule", choices=list(map(str, Schedule)), help="how the learning rate changes")
    add("--smoothing", **amount, help="label smoothing, such as 0.1; 0 is off")
    add("--weight-decay", **amount, help="weight decay, such as 0.01; 0 is off")
    add("--augment", **amount, help="strength of data augmentation; 0 is off, 1 is usual")
    add("--styles", **amount, help="fraction of the samples that are generated digits; 0 is off")
    add("--frozen", **switch, help="train only the dense layers")
    add("--samples", **count, help="use only N training samples; validation is not reduced")
    add("--weight-scale", **amount, help="multiply the initial weights by X")
    add("--shuffle-pixels", **switch, help="shuffle the pixels, in the same way in every image")
    add("--shift", **count, help="move the validation and test images by N pixels")
    add(
        "--seed",
        **count,
        help="the same seed gives the same model on the same machine and the same number of cores "
        "(default: 0)",
    )
    add(
        "--data",
        **PATH,
        help="a data set's file or folder (default: MNIST; for a line network, generated lines)",
    )
    add(
        "--preparation",
        type=Preparation,
        choices=(Preparation.HANDWRITING, Preparation.PLAIN),
        help="handwriting scales and centres the ink as in MNIST; plain only resizes to 28x28 "
        "(default: chosen from the data)",
    )
    add("--resume", metavar="FILE", help="continue a stopped run; with --epochs, a finished one")
    add("--out", **FILE, help="where to save the model (default: your model list)")
    add("--curve", **FILE, help="write the loss and accuracy curves as CSV")


def run(options: Namespace) -> int:
    if options.curve:
        _check_curve_file(options)
    training, checkpoint = _resumed(options) if options.resume else _fresh(options)
    try:
        path = train_and_save(training, checkpoint, "training")
    finally:  # the curve is also written for a run that diverged
        if options.curve and training.history.curve:
            write_atomically(options.curve, curve_csv(training.history).encode())
    history = training.history
    summary = {
        "test_accuracy": history.test_accuracy,
        "validation_accuracy": history.validation_accuracy,
        "validation_count": history.validation_count,
        "samples": history.samples,
        "train_seconds": history.seconds,
        "parameters": training.network.parameters.size,
        "finished": history.finished,
        "out": str(path),
    }
    if history.finished:
        terminal.result(options.json, summary, f"{_results(training)}Saved as {path}")
        return 0
    terminal.result(
        options.json, summary, f"Stopped at step {history.step:,} of {history.steps:,}."
    )
    kept = {
        "--out": path != checkpoint.path and checkpoint.path,
        "--curve": options.curve,
        "--code": getattr(options, "code", None),
    }
    words = ["--resume", path, *(word for pair in kept.items() if pair[1] for word in pair)]
    terminal.remark(f"To continue: {command_text(['inkprop', 'train', *words])}")
    return STOPPED


def _check_curve_file(options: Namespace) -> None:
    require_writable(options.curve)
    for other in filter(None, (options.data, options.out, options.resume)):
        if options.curve.resolve() == Path(other).resolve():
            raise InkpropError(f"{other} is used by another option; give --curve another file")


def _results(training: Run) -> str:
    history = training.history
    epochs, size = history.settings.epochs, training.data.epoch_size
    passes = "1 epoch" if epochs == 1 else f"{epochs:,} epochs"
    text = f"Trained for {passes} of {size:,} samples in {history.seconds:.1f} s.\n"
    if history.test_accuracy is not None:
        return f"{text}Test accuracy: {history.test_accuracy:.2%} of {history.test_count:,}\n"
    if validation := history.validation_text:
        return f"{text}Validation accuracy: {validation}\n"
    return text


def _overrides(options: Namespace) -> dict[str, Any]:
    given = {field.name: getattr(options, field.name, None) for field in fields(Settings)}
    return {name: value for name, value in given.items() if value is not None}


def _fresh(options: Namespace) -> tuple[Run, Checkpoint]:
    name, overrides = options.preset or _default_preset(options), _overrides(options)
    layers = preset(name, None, **overrides).layers
    layer_text.parse(layers)  # report a mistake before the data is loaded, which can be slow
    if options.preparation and not options.data:
        raise InkpropError("--preparation needs --data; MNIST is already prepared")
    lines = layer_text.reads_lines(layers)
    if options.preparation and lines:
        raise InkpropError("--preparation does not apply to a line network")
    dataset = _open(options.data, Preparation.LINE if lines else options.preparation)
    settings = preset(name, dataset, **overrides)
    training = Run(settings, dataset, run_name(name, dataset, settings))
    checkpoint = Checkpoint(training, options.out)
    if options.data and isinstance(dataset, Dataset):
        _preview(dataset)
    if settings.samples and training.data.epoch_size < settings.samples:
        terminal.remark(f"There are only {training.data.epoch_size:,} training samples.")
    return training, checkpoint


def _default_preset(options: Namespace) -> str:
    if options.layers:
        return "lines" if layer_text.reads_lines(options.layers) else DEFAULT
    if options.data:
        from inkprop.model.data.loading import holds_lines  # slow to import; not needed for MNIST

        if holds_lines(options.data):
            terminal.remark(
                f"{options.data} holds whole lines, so a new line network is trained, which is "
                "slow. “inkprop teach” fine-tunes the shipped one in seconds."
            )
            return "lines"
    return DEFAULT


def _resumed(options: Namespace) -> tuple[Run, Checkpoint]:
    model, overrides = load_model(options.resume), _overrides(options)
    rate, epochs = overrides.pop("rate", None), overrides.pop("epochs", None)
    history, was_finished = continued(model, epochs), history_of(model).finished
    if options.preset or options.preparation:
        terminal.remark("A resumed run keeps the preset and the preparation that it began with.")
    for name, value in overrides.items():
        if value != (own := getattr(history.settings, name)):
            what = name.replace("_", " ")
            raise InkpropError(f"a resumed run keeps its {what} ({own}); only --lr can change")
    if was_finished and history.data and not options.data:
        raise InkpropError(f"“{model.name}” was trained on {history.data}; give its path as --data")
    training = Run.resume(model, _open(options.data or history.data, model.preparation), epochs)
    training.change(rate=rate)
    # A finished model stays as it is, and the longer run becomes a new one.
    return training, Checkpoint(
        training, options.out, None if was_finished else Path(options.resume)
    )


def _open(path: Path | str | None, preparation: Preparation | None) -> Dataset | LineSet | None:
    if not path:
        return None if preparation == Preparation.LINE else terminal.dataset_at(None)
    if preparation == Preparation.LINE:
        return terminal.lines_at(path)
    return terminal.dataset_at(path, preparation)


def _preview(dataset: Dataset) -> None:
    counts = [
        f"{n}: {c:,}" for n, c in zip(dataset.classes, dataset.counts(dataset.train), strict=True)
    ]
    terminal.remark(
        f"{len(dataset.train):,} training and {len(dataset.test):,} test samples, "
        f"{dataset.preparation} preparation, {len(counts)} classes "
        f"({listed(counts, _MOST_CLASSES_LISTED)})"
    )
    for note in dataset.notes()[len(dataset.remarks) :]:  # the remarks are already printed
        terminal.remark(note)
