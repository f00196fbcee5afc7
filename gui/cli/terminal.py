"""Results go to standard output. Progress and remarks go to standard error.

Every command imports this module, so it imports slow modules only when they are needed.
"""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inkprop.gui.cli.progress_bar import ProgressBar
from inkprop.model.formats import Preparation

if TYPE_CHECKING:
    from inkprop.model.data.dataset import Dataset
    from inkprop.model.data.line_set import LineSet


def remark(text: str) -> None:
    with suppress(OSError):  # if the terminal is closed, the work continues
        if sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.write(text, file=sys.stderr)  # above any progress bar
        else:
            print(text, file=sys.stderr)


def result(as_json: bool, fields: dict[str, Any], text: str) -> None:
    print(json.dumps(fields) if as_json else text)


def dataset_at(
    path: Path | str | None, preparation: Preparation | None = None, test_only: bool = False
) -> "Dataset":
    """Opens a data set with a progress bar, and prints what was left out."""
    from inkprop.model.data.formats.opening import open_dataset

    with ProgressBar("preparing", " samples") as bar:
        dataset = open_dataset(path, preparation, bar.show, test_only)
    for text in dataset.remarks:
        remark(text)
    return dataset


def lines_at(path: Path | str) -> "LineSet":
    """Like `dataset_at`, for a data set of lines."""
    from inkprop.model.data.loading import load_lines

    with ProgressBar("preparing", " samples") as bar:
        lines = load_lines(path, bar.show)
    for text in lines.remarks:
        remark(text)
    return lines
