"""A progress bar on standard error, which appears only when the work takes some time."""

import sys
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING, Any, NoReturn, Self

if TYPE_CHECKING:
    from tqdm import tqdm

_SCREEN_DELAY, _LOG_DELAY = 0.3, 5  # seconds before the bar appears
_ON_SCREEN: dict[str, Any] = {"mininterval": 0.1, "leave": False}
# In a log file, the bar cannot redraw itself, so it writes a new line every few seconds.
_IN_LOG: dict[str, Any] = {"mininterval": _LOG_DELAY, "bar_format": "{l_bar}{bar}{r_bar}\n"}


class ProgressBar:
    def __init__(self, title: str, unit: str, total: int | None = None) -> None:
        self._title, self._unit, self._total = title, unit, total
        on_screen = sys.stderr.isatty()
        self._options = _ON_SCREEN if on_screen else _IN_LOG
        self._appears_at = monotonic() + (_SCREEN_DELAY if on_screen else _LOG_DELAY)
        self._bar: tqdm[NoReturn] | None = None

    def show(self, done: int, total: int | None = None, note: str = "") -> None:
        """`total` replaces the one that was given at the start."""
        total = total or self._total
        if self._bar is not None:
            self._bar.total = total
            self._bar.set_postfix_str(note, refresh=False)
            self._bar.update(done - self._bar.n)
        elif monotonic() >= self._appears_at:
            from tqdm import tqdm  # slow to import, and short jobs do not need it

            tqdm.monitor_interval = 0  # no watchdog thread
            self._bar = tqdm(
                desc=self._title,
                unit=self._unit,
                total=total,
                initial=done,
                postfix=note,
                dynamic_ncols=True,
                **self._options,
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            with suppress(OSError):  # the terminal may be closed
                self._bar.close()
