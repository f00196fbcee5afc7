"""Arguments that several commands share."""

import glob
import os
from argparse import Action, ArgumentParser, Namespace
from pathlib import Path
from typing import Any

FILE: dict[str, Any] = {"type": Path, "metavar": "FILE"}
DATA_HELP = "a data set's file or folder, such as pictures with labels.csv"
PATH: dict[str, Any] = {"type": Path, "metavar": "PATH"}  # a file or a folder


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default="cnn",
        type=_model_source,
        metavar="MODEL",
        help="a .safetensors file, a name from “inkprop models”, or a shipped model: "
        "cnn (the default), mlp or lines",
    )


def _model_source(text: str) -> str:
    """A name in the user's list stands for the newest model of that name."""
    from inkprop.model.nn.model_file import SHIPPED  # numpy is slow to import

    if text.lower() in SHIPPED or os.path.lexists(text):
        return text
    from inkprop.model.library import models

    return {about.name: str(path) for path, about in models.saved()[0].items()}.get(text, text)


class ExpandWildcards(Action):
    """Stores a list of paths, with `*.png` expanded. cmd and PowerShell do not do that."""

    def __call__(
        self, parser: ArgumentParser, options: Namespace, values: Any, option: str | None = None
    ) -> None:
        setattr(options, self.dest, [path for value in values for path in _matches(str(value))])


def _matches(pattern: str) -> list[Path]:
    """A pattern that matches nothing is kept, and is later reported as a missing file."""
    if os.path.lexists(pattern):
        return [Path(pattern)]
    found = glob.glob(pattern.replace("[", "[[]"), recursive=True)  # noqa: PTH207
    return sorted(map(Path, found)) or [Path(pattern)]
