"""Results to standard output; progress and remarks to standard error."""

import json
import sys
from pathlib import Path
from typing import Any, NoReturn

from tqdm import tqdm

from inkprop.model.data.dataset import Dataset
from inkprop.model.data.formats.opening import open_dataset
from inkprop.model.formats import Preparation

tqdm.monitor_interval = 0  # no watchdog thread


def bar(total: int, unit: str, title: str, **options: Any) -> "tqdm[NoReturn]":
    """In a log file, where it cannot redraw itself, it writes only now and then."""
    interval = 0.1 if sys.stderr.isatty() else 5.0
    options = {"leave": False, "delay": 0.3, "mininterval": interval} | options
    return tqdm(desc=title, total=total, unit=unit, dynamic_ncols=True, **options)


def remark(text: str) -> None:
    tqdm.write(text, file=sys.stderr)


def result(as_json: bool, fields: dict[str, Any], text: str) -> None:
    print(json.dumps(fields) if as_json else text)


def dataset_at(path: Path | str | None, preparation: Preparation | None = None) -> Dataset:
    with bar(0, " samples", "preparing") as progress:

        def report(done: int, total: int) -> None:
            progress.total = total
            progress.update(done - progress.n)

        return open_dataset(path, preparation, report)


def is_watched() -> bool:
    """Whether results appear on a screen, where they show the progress by themselves."""
    return sys.stdout.isatty()
