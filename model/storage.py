"""Writes files so that a crash or a full disk does not damage the earlier file."""

import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from inkprop.model.errors import InkpropError, error_context

# On Windows, a file can't be replaced or deleted while a virus scanner or a backup has it open.
_RETRY_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.4)  # seconds


def as_path(value: object) -> Path:
    """A path that a caller of the Python API gave."""
    if not isinstance(value, str | os.PathLike) or "\0" in str(value) or value == "":
        raise InkpropError(f"expected the path of a file or a folder, not {value!r:.60}")
    return Path(os.fsdecode(value))


def write_atomically(path: Path, content: bytes) -> None:
    """Write a temporary file in the same folder, and rename it when it is complete."""
    with _temporary_file(path, content) as (temporary, target):
        patiently(lambda: temporary.replace(target))


def require_writable(path: Path) -> None:
    """Raise an error if `path` can't be written. Call this before long work, such as training."""
    with _temporary_file(path, b"0"):  # not `tempfile`, which on Windows retries almost for ever
        pass


def patiently(action: Callable[[], object]) -> None:
    """Try again for three seconds while another program holds the file."""
    for pause in _RETRY_PAUSES:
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
def _temporary_file(path: Path, content: bytes) -> Iterator[tuple[Path, Path]]:
    """Yields a hidden file with the content, and the target. The hidden file is then removed."""
    with error_context(f"cannot write {path}", "the write failed"):
        target = _replaceable(path)
        temporary = target.with_name(f".{uuid.uuid4().hex}.part")
        try:
            with temporary.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, temporary)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            yield temporary, target
        finally:
            if temporary.exists():
                patiently(temporary.unlink)


def _replaceable(path: Path) -> Path:
    """The file to replace. For a link, it is the file that the link points to."""
    if path.exists() and not path.is_file():
        raise InkpropError("it is a folder or a device, not a file")
    if path.exists() and not os.access(path, os.W_OK):
        raise InkpropError("it is read-only")
    return path.resolve()
