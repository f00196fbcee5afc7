"""The `inkprop` command."""

import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from inkprop.gui.cli import terminal
from inkprop.gui.cli.parser import code_files, module_of, parse
from inkprop.gui.cli.shell import STOPPED
from inkprop.model.errors import InkpropError


def main(argv: Sequence[str] | None = None) -> int:
    # Inkprop divides work between the cores itself, so BLAS does not need to start threads.
    # This must come before numpy is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout, sys.stderr = _usable(sys.stdout), _usable(sys.stderr)
    try:
        return _run(argv)
    except InkpropError as error:
        terminal.remark(f"inkprop: {error}")
    except MemoryError:
        terminal.remark("inkprop: there is not enough memory for this")
    except OSError as error:
        if not _is_closed_pipe(error):
            source = error.filename or "cannot write the output"
            terminal.remark(f"inkprop: {source}: {error.strerror or error}")
    except KeyboardInterrupt:
        return STOPPED
    finally:
        _finish(sys.stdout)
        _finish(sys.stderr)
        if argv is None:  # the process ends now, and sooner if it collects no garbage first
            gc.freeze()
    return 1


def _run(argv: Sequence[str] | None) -> int:
    for path in code_files(argv):
        from inkprop.model.nn.own_code import load_code

        load_code(path)
    options = parse(argv)
    status: int = module_of(options.command).run(options)
    sys.stdout.flush()
    return status


def _usable(stream: TextIO | None) -> TextIO:
    if stream is None:  # started without a console, as by pythonw
        return Path(os.devnull).open("w", encoding="utf-8", errors="backslashreplace")
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")  # class names may be in any script
    return stream


def _is_closed_pipe(error: OSError) -> bool:
    """As with `inkprop read … | head`. Windows reports it as an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


def _finish(stream: TextIO) -> None:
    """Discard what cannot be written, or Python would print an error when it exits."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
