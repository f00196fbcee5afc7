"""A progress bar on standard error, which appears only when the work takes some time."""

import sys
from contextlib import suppress
from time import time
from typing import TYPE_CHECKING, Any, NoReturn, Self

if TYPE_CHECKING:
    from tqdm import tqdm

_ON_SCREEN: dict[str, Any] = {"delay": 0.3, "mininterval": 0.1, "leave": False}  # in seconds
# In a log file, the bar cannot redraw itself, so it writes a new line every few seconds.
_IN_LOG: dict[str, Any] = {"delay": 5, "mininterval": 5, "bar_format": "{l_bar}{bar}{r_bar}\n"}


class ProgressBar:
    def __init__(self, title: str, unit: str, total: int | None = None, done: int = 0) -> None:
        style = _ON_SCREEN if sys.stderr.isatty() else _IN_LOG
        self._options: dict[str, Any] = style | {"desc": title, "unit": unit, "initial": done}
        self._total, self._start = total, time()
        self._bar: tqdm[NoReturn] | None = None

    def show(self, done: int, total: int | None = None, note: str = "") -> None:
        """`total` replaces the one that was given at the start."""
        if self._bar is None:
            if time() < self._start + self._options["delay"]:
                return
            from tqdm import tqdm  # slow to import, and short jobs do not need it

            tqdm.monitor_interval = 0  # no watchdog thread
            self._bar = tqdm(dynamic_ncols=True, **self._options)
            self._bar.start_t = self._bar.last_print_t = self._start
        self._bar.total = total or self._total
        self._bar.set_postfix_str(note, refresh=False)
        self._bar.update(done - self._bar.n)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            with suppress(OSError):  # the terminal may be closed
                self._bar.close()
