"""The command line's grammar."""

import argparse
from pathlib import Path
from typing import Any, NoReturn

from inkprop.model.formats import Preparation
from inkprop.model.nn.optimisers import OPTIMISERS
from inkprop.model.nn.settings import Schedule
from inkprop.model.training.presets import DEFAULT, PRESETS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("inkprop", version("inkprop"))
        parser.exit()


def parser() -> argparse.ArgumentParser:
    top = _Parser(
        prog="inkprop",
        description="Train a neural network in seconds, draw a number, and watch the network "
        "read it. With no command, the window opens.",
    )
    top.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = top.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, purpose: str, takes_model: bool = True) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        sub.add_argument("--json", action="store_true", help="print JSON Lines and nothing else")
        if takes_model:
            sub.add_argument(
                "--model", default="cnn", metavar="M", help="cnn (default), mlp or a file"
            )
        return sub

    data: dict[str, Any] = {"type": Path, "metavar": "PATH"}
    file: dict[str, Any] = {"type": Path, "metavar": "FILE"}
    _training_options(command("train", "train a network", takes_model=False))
    evaluate = command("eval", "score a model on a data set")
    evaluate.add_argument("--data", **data, help="a data set (default: MNIST)")
    read = command("read", "read the digits in pictures or drawings")
    read.add_argument(
        "files", nargs="+", **file, help="a picture, a folder of them, or .jsonl drawings"
    )
    teach = command("teach", "make a copy of a model that knows your handwriting")
    teach.add_argument("--data", **data, help="labelled samples (default: those from the window)")
    teach.add_argument("--out", **file, help="where to save it (default: your model list)")
    experiment = command("experiment", "run a classic experiment", takes_model=False)
    experiment.add_argument("name", choices=("frozen-filters", "learning-rates", "mlp-vs-cnn"))
    experiment.add_argument("--trials", type=int, metavar="N", help="default: 10, or 3 on MNIST")
    export = command("export", "write a model as ONNX")
    export.add_argument("--out", **file, required=True, help="the .onnx file")
    command("models", "list your saved models", takes_model=False)
    return top


def _training_options(train: argparse.ArgumentParser) -> None:
    """Those that override the preset are stored under the names of the fields of `Settings`."""
    add = train.add_argument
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
    add("--data", type=Path, metavar="PATH", help="a data set (default: MNIST)")
    add("--preparation", type=Preparation, choices=Preparation, help="default: to suit the data")
    add("--resume", type=Path, metavar="FILE", help="go on with a stopped run")
    add("--out", type=Path, metavar="FILE", help="where to save it (default: your model list)")
