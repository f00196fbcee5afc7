"""inkprop train"""

import shlex
import signal
from argparse import ArgumentParser, Namespace
from contextlib import closing
from dataclasses import fields
from threading import Event

from inkprop.gui.cli import terminal
from inkprop.gui.cli.arguments import FILE, PATH
from inkprop.model.data.dataset import Dataset
from inkprop.model.errors import InkpropError
from inkprop.model.formats import Preparation
from inkprop.model.library.keeper import Keeper
from inkprop.model.nn import layer_text
from inkprop.model.nn.model_file import load_model
from inkprop.model.nn.optimisers import OPTIMISERS
from inkprop.model.nn.settings import Schedule, Settings
from inkprop.model.training.presets import DEFAULT, PRESETS, preset
from inkprop.model.training.run import Run, resumable


def add_arguments(parser: ArgumentParser) -> None:
    """Those that override the preset are stored under the names of the fields of `Settings`."""
    add = parser.add_argument
    add("--preset", choices=PRESETS, metavar="P", help=f"{', '.join(PRESETS)} (default: {DEFAULT})")
    add("--layers", metavar="TEXT", help='the network, such as "dense100 relu dense10"')
    add("--epochs", type=int, metavar="N", help="passes over the data")
    add("--batch-size", type=int, metavar="N", help="samples for each step")
    add("--lr", dest="rate", type=float, metavar="X", help="the highest learning rate")
    add("--optimizer", dest="optimiser", choices=OPTIMISERS)
    add("--schedule", choices=list(map(str, Schedule)), help="how the learning rate changes")
    add("--smoothing", type=float, metavar="X", help="label smoothing")
    add("--weight-decay", type=float, metavar="X", help="how fast weights shrink by themselves")
    add("--augment", type=float, metavar="X", help="strength of distortion; 0 is off, 1 is usual")
    add("--styles", type=float, metavar="X", help="share of generated handwriting; 0 is off")
    add("--frozen", action="store_true", default=None, help="train only the dense layers")
    add("--seed", type=int, metavar="N", help="the same seed gives the same model (default: 0)")
    add("--data", **PATH, help="a data set (default: MNIST)")
    add("--preparation", type=Preparation, choices=Preparation, help="default: to suit the data")
    add("--resume", **FILE, help="go on with a stopped run")
    add("--out", **FILE, help="where to save it (default: your model list)")


def run(options: Namespace) -> int:
    training = _resumed(options) if options.resume else _fresh(options)
    keeper = Keeper(training, options.out, options.resume)
    if options.data:
        _preview(training.dataset)
    _drive(training, keeper)
    path, history = keeper.keep(), training.history
    summary = {
        "test_accuracy": history.test_accuracy,
        "validation_accuracy": history.validation_accuracy,
        "samples": history.samples,
        "train_seconds": history.seconds,
        "parameters": training.network.parameters.size,
        "finished": history.finished,
        "out": str(path),
    }
    if not history.finished:
        text = f"Stopped at step {history.step:,} of {history.steps:,}."
        terminal.result(options.json, summary, text)
        out = [] if path == keeper.path else ["--out", str(keeper.path)]
        terminal.remark(f"To go on: inkprop train {shlex.join(['--resume', str(path), *out])}")
        return 130
    text = f"Trained on {history.samples:,} samples in {history.seconds:.1f} s.\n"
    if history.test_accuracy is not None:
        text += f"Test accuracy: {history.test_accuracy:.2%} of {len(training.dataset.test):,}\n"
    terminal.result(options.json, summary, f"{text}Saved as {path}")
    return 0


def _overrides(options: Namespace) -> dict[str, object]:
    given = {field.name: getattr(options, field.name) for field in fields(Settings)}
    return {name: value for name, value in given.items() if value is not None}


def _fresh(options: Namespace) -> Run:
    name, overrides = options.preset or DEFAULT, _overrides(options)
    layer_text.parse(preset(name, None, **overrides).layers)  # before the wait for the data
    if options.preparation and not options.data:
        raise InkpropError("--preparation goes with --data; MNIST is prepared already")
    dataset = terminal.dataset_at(options.data, options.preparation)
    title = f"{name} on {dataset.name}" if options.data else name
    return Run(preset(name, dataset, **overrides), dataset, title)


def _resumed(options: Namespace) -> Run:
    model = load_model(options.resume)
    history, overrides = resumable(model), _overrides(options)
    rate = overrides.pop("rate", None)
    if options.preset or options.preparation:
        terminal.remark("A resumed run keeps the preset and the preparation that it began with.")
    for name, value in overrides.items():
        if value != (own := getattr(history.settings, name)):
            what = name.replace("_", " ")
            raise InkpropError(f"a resumed run keeps its {what} ({own}); only --lr can change")
    training = Run.resume(
        model, terminal.dataset_at(options.data or history.data, model.preparation)
    )
    training.change(rate=rate if isinstance(rate, float) else None)
    return training


def _preview(dataset: Dataset) -> None:
    counts = [
        f"{n}: {c:,}" for n, c in zip(dataset.classes, dataset.counts(dataset.train), strict=True)
    ]
    terminal.remark(
        f"{len(dataset.train):,} training and {len(dataset.test):,} test samples, "
        f"{dataset.preparation} preparation, {len(counts)} classes "
        f"({', '.join(counts[:50])}{', …' if len(counts) > 50 else ''})"
    )
    for note in dataset.notes():
        terminal.remark(note)


def _drive(training: Run, keeper: Keeper) -> None:
    """Train until the end or Ctrl-C, which waits for the step so that the run can be resumed."""
    stop, history = Event(), training.history
    handlers = {s: signal.signal(s, lambda *_: stop.set()) for s in (signal.SIGINT, signal.SIGTERM)}
    try:
        with (
            terminal.bar(history.steps, " steps", "training", initial=history.step, delay=0) as bar,
            closing(training.progress()) as steps,
        ):
            for progress in steps:
                if progress.point and (accuracy := progress.history.validation_accuracy):
                    figures = f"loss {progress.point.loss:.3f}, validation {accuracy:.1%}"
                    bar.set_postfix_str(figures, refresh=False)
                bar.update(progress.history.step - bar.n)
                if problem := keeper.checkpoint():
                    terminal.remark(problem)
                if stop.is_set() and not progress.history.finished:
                    break
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
