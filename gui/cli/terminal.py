"""Results to standard output; progress and remarks to standard error.

Every command imports this, the window too, so what is slow to import waits until it is used.
"""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from inkprop.model.formats import Preparation

if TYPE_CHECKING:
    from tqdm import tqdm

    from inkprop.model.data.dataset import Dataset
    from inkprop.model.data.line_set import LineSet

_ON_SCREEN: dict[str, Any] = {"delay": 0.3, "mininterval": 0.1, "leave": False}  # in seconds
_IN_LOG: dict[str, Any] = {"delay": 5, "mininterval": 5, "bar_format": "{l_bar}{bar}{r_bar}\n"}


def bar(total: int, unit: str, title: str, **options: Any) -> "tqdm[NoReturn]":
    """In a log file, where it cannot redraw itself, it writes a line now and then."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # no watchdog thread
    options = (_ON_SCREEN if sys.stderr.isatty() else _IN_LOG) | options
    return tqdm(desc=title, total=total, unit=unit, dynamic_ncols=True, **options)


def remark(text: str) -> None:
    from tqdm import tqdm

    with suppress(OSError):  # nobody is left to tell, and the work can go on
        (tqdm.write if sys.stderr.isatty() else print)(text, file=sys.stderr)


def result(as_json: bool, fields: dict[str, Any], text: str) -> None:
    print(json.dumps(fields) if as_json else text)


def is_watched() -> bool:
    """Whether results appear on a screen, where they show the progress by themselves."""
    return sys.stdout.isatty()


def dataset_at(path: Path | str | None, preparation: Preparation | None = None) -> "Dataset":
    """Opens it with a progress bar, and says what was left out."""
    from inkprop.model.data.formats.opening import open_dataset

    with _preparing() as report:
        dataset = open_dataset(path, preparation, report)
    for text in dataset.remarks:
        remark(text)
    return dataset


def lines_at(path: Path | str) -> "LineSet":
    """Opens it with a progress bar, and says what was left out."""
    from inkprop.model.data.loading import load_lines

    with _preparing() as report:
        lines = load_lines(path, report)
    for text in lines.remarks:
        remark(text)
    return lines


@contextmanager
def _preparing() -> Iterator[Callable[[int, int], None]]:
    with bar(0, " samples", "preparing") as progress:

        def report(done: int, total: int) -> None:
            progress.total = total
            progress.update(done - progress.n)

        yield report
