"""The folders that hold the user's models and samples.

Each model and each sample is a file of its own, with a unique name, and is written atomically.
So two copies of Inkprop can share the folders without locks.
"""

import re
import uuid
from datetime import datetime
from pathlib import Path

import platformdirs

from inkprop.model.errors import error_context
from inkprop.model.storage import patiently


def home() -> Path:
    return platformdirs.user_data_path("inkprop", appauthor=False)


def files(kind: str, suffix: str) -> list[Path]:
    """Oldest first."""
    return sorted((home() / kind).glob(f"[!.]*{suffix}"))


def new_path(kind: str, suffix: str, hint: str = "") -> Path:
    words = re.findall(r"[A-Za-z0-9]+", hint)[:3]
    name = "-".join([f"{datetime.now():%Y%m%d-%H%M%S-%f}", *(w[:20] for w in words)])
    return home() / kind / f"{name}-{uuid.uuid4().hex[:6]}{suffix}"


def with_folder(path: Path) -> Path:
    with error_context(f"cannot create {path.parent}", "it failed"):
        path.parent.mkdir(parents=True, exist_ok=True)
    return path


def delete(path: Path) -> None:
    with error_context(f"cannot delete {path}", "it failed"):
        patiently(lambda: path.unlink(missing_ok=True))
