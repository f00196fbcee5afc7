"""What depends on the user's shell: how a command is quoted, and how a program is told to stop."""

import re
import shlex
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Event

STOPPED = 130  # the exit status of a program that Ctrl-C ended
_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # no system has all four
_CONSOLE_CLOSED = 2  # Windows' CTRL_CLOSE_EVENT; logging off and shutting down have higher numbers


def command_text(words: Iterable[object], windows: bool = sys.platform == "win32") -> str:
    """A command as the user should type it. cmd and PowerShell both understand double quotes."""
    texts = list(map(str, words))
    if not windows:
        return shlex.join(texts)
    return " ".join(text if re.fullmatch(r"[\w\\/:.-]+", text) else f'"{text}"' for text in texts)


@contextmanager
def stop_requests() -> Iterator[Event]:
    """Ctrl-C or a closed terminal only sets the event, so that the work can be saved first."""
    stop = Event()
    with ExitStack() as stack:
        for number in (getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)):
            # A signal that is ignored, as under nohup, stays ignored.
            if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGINT:
                stack.callback(signal.signal, number, signal.signal(number, lambda *_: stop.set()))
        if sys.platform == "win32":
            _delay_closing(stop, stack)
        yield stop


if sys.platform == "win32":
    import ctypes

    def _delay_closing(stop: Event, stack: ExitStack) -> None:
        """Windows ends a program as soon as this handler returns, so it waits until the save."""
        done = Event()

        @ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)
        def handler(event: int) -> bool:
            if event >= _CONSOLE_CLOSED:
                stop.set()
                done.wait()
            return False

        register = ctypes.windll.kernel32.SetConsoleCtrlHandler
        register(handler, True)
        stack.callback(register, handler, False)
        stack.callback(done.set)
