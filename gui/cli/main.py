"""The `inkprop` command."""

import io
import os
import sys
from collections.abc import Sequence

from inkprop.gui.cli.parser import module_of, parse
from inkprop.model.errors import InkpropError


def main(argv: Sequence[str] | None = None) -> int:
    # Inkprop shares out the cores itself, so BLAS need not spend time starting its own threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # class names may be in any script
    try:
        options = parse(argv)
        status: int = module_of(options.command).run(options)
        sys.stdout.flush()
        return status
    except InkpropError as error:
        print(f"inkprop: {error}", file=sys.stderr)
    except MemoryError:
        print("inkprop: there is not enough memory for this", file=sys.stderr)
    except BrokenPipeError:  # as with `inkprop read … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 1
