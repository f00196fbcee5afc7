"""Writing files so that a crash or a full disk leaves the earlier one whole."""

import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from inkprop.model.errors import InkpropError, error_context

# On Windows, a file can't be replaced or deleted while a virus scanner or a backup has it open.
_PATIENCE = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.4)  # seconds between the attempts


def as_path(value: object) -> Path:
    """A path that a caller of the Python API gave."""
    if not isinstance(value, str | os.PathLike) or "\0" in str(value) or value == "":
        raise InkpropError(f"expected the path of a file or a folder, not {value!r:.60}")
    return Path(os.fsdecode(value))


def write_atomically(path: Path, content: bytes) -> None:
    """Write a hidden neighbour first, and give it the real name only once it is complete."""
    with _neighbour(path, content) as (neighbour, target):
        patiently(lambda: neighbour.replace(target))


def require_writable(path: Path) -> None:
    """Find out now, rather than after an hour's training, that `path` can't be written."""
    with _neighbour(path, b"0"):  # not `tempfile`, which on Windows retries almost for ever
        pass


def patiently(action: Callable[[], object]) -> None:
    """Try again for three seconds while another program holds the file."""
    for pause in _PATIENCE:
        try:
            action()
            return
        except PermissionError:
            time.sleep(pause)
    try:
        action()
    except PermissionError as error:
        raise InkpropError("it is protected, or open in another program") from error


@contextmanager
def _neighbour(path: Path, content: bytes) -> Iterator[tuple[Path, Path]]:
    """A complete hidden file beside the target, and the target. The former is removed after."""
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
            yield neighbour, target
        finally:
            if neighbour.exists():
                patiently(neighbour.unlink)


def _replaceable(path: Path) -> Path:
    """The file that a path or a link stands for."""
    if path.exists() and not path.is_file():
        raise InkpropError("it is a folder or a device, not a file")
    if path.exists() and not os.access(path, os.W_OK):
        raise InkpropError("it is read-only")
    return path.resolve()
