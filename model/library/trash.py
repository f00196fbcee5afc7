"""Deleted models. They stay in a folder of their own for a time, so that they can be restored."""

import os
import time
from pathlib import Path

from inkprop.model.errors import InkpropError, error_context
from inkprop.model.library import folders
from inkprop.model.nn.model_file import SUFFIX
from inkprop.model.storage import patiently

KEPT_DAYS = 30
_FOLDER = "deleted-models"
_SECONDS_PER_DAY = 24 * 60 * 60


def delete(path: Path) -> None:
    """Models that were deleted more than `KEPT_DAYS` ago are now removed from the disk."""
    kept, now = folders.with_folder(folders.home() / _FOLDER / path.name), time.time()
    with error_context(f"cannot delete {path}", "it failed"):
        os.utime(path, (now, now))  # the file's date records when it was deleted
        patiently(lambda: path.replace(kept))
        for other in deleted():
            if now - other.stat().st_mtime > KEPT_DAYS * _SECONDS_PER_DAY:
                folders.delete(other)


def deleted() -> list[Path]:
    """In the order in which they were deleted."""
    with error_context(folders.home() / _FOLDER, "unreadable"):
        return sorted(folders.files(_FOLDER, SUFFIX), key=lambda path: path.stat().st_mtime_ns)


def restore_last() -> Path:
    """Put the model that was deleted last back in the user's list, and return its path."""
    if not (paths := deleted()):
        raise InkpropError("there is no deleted model to restore")
    restored = folders.with_folder(folders.home() / "models" / paths[-1].name)
    with error_context(f"cannot restore {paths[-1]}", "it failed"):
        patiently(lambda: paths[-1].replace(restored))
    return restored
