"""Writing files so that a crash or a full disk leaves the earlier one whole."""

import os
import shutil
import tempfile
import uuid
from pathlib import Path

from inkprop.model.errors import InkpropError, error_context


def write_atomically(path: Path, content: bytes) -> None:
    """Write a hidden neighbour first, and give it the real name only once it is complete."""
    with error_context(f"cannot write {path}", "the write failed"):
        target = _replaceable(path)
        neighbour = target.with_name(f".{uuid.uuid4().hex}.part")
        try:
            with neighbour.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, neighbour)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            neighbour.replace(target)
        finally:
            if neighbour.exists():
                neighbour.unlink()


def require_writable(path: Path) -> None:
    """Find out now, rather than after an hour's training, that `path` can't be written."""
    with (
        error_context(f"cannot write {path}", "the write failed"),
        tempfile.TemporaryFile(dir=_replaceable(path).parent) as probe,
    ):
        probe.write(b"0")


def _replaceable(path: Path) -> Path:
    """The file that a path or a link stands for."""
    if path.exists() and not path.is_file():
        raise InkpropError("it is a folder or a device, not a file")
    if path.exists() and not os.access(path, os.W_OK):
        raise InkpropError("it is read-only")
    return path.resolve()
