"""setuptools, with an editable install that editors and mypy can follow.

The folders `gui` and `model` are imported as `inkprop.gui` and `inkprop.model`. For that,
`pip install -e .` uses an import hook, which only a running Python understands. So this also makes
`.editable/inkprop`, with a link to each folder, and puts it on the path. setuptools' own strict
mode links single files instead, and so misses new files and, on Windows, pulled ones.
"""

import base64
import hashlib
import shutil
import sys
import zipfile
from pathlib import Path
from typing import Any

from setuptools import build_meta
from setuptools.build_meta import (  # noqa: F401  # pip calls these too
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)

_FOLDERS = ("assets", "docs", "gui", "model")
_LINKS = Path(".editable")


def build_wheel(wheel_directory: str, *rest: Any, **options: Any) -> str:
    shutil.rmtree("build/lib", ignore_errors=True)  # or modules deleted since then would ship
    return build_meta.build_wheel(wheel_directory, *rest, **options)


def build_editable(wheel_directory: str, *rest: Any, **options: Any) -> str:
    name = build_meta.build_editable(wheel_directory, *rest, **options)
    try:
        _link_folders(_LINKS / "inkprop")
    except OSError:  # some drives have no links; Python still finds the folders through the hook
        shutil.rmtree(_LINKS, ignore_errors=True)
    _add_file(Path(wheel_directory, name), "inkprop-links.pth", f"{_LINKS.resolve()}\n".encode())
    return name


def _link_folders(package: Path) -> None:
    shutil.rmtree(package, ignore_errors=True)  # this removes links without following them
    package.mkdir(parents=True)
    for folder in _FOLDERS:
        if sys.platform == "win32":  # a symbolic link would need an administrator
            import _winapi

            _winapi.CreateJunction(str(Path(folder).resolve()), str(package.resolve() / folder))
        else:
            (package / folder).symlink_to(Path("..", "..", folder))
    shutil.copyfile("gui/__main__.py", package / "__main__.py")
    (package / "py.typed").touch()
    (package / "__init__.py").touch()


def _add_file(wheel: Path, name: str, content: bytes) -> None:
    with zipfile.ZipFile(wheel) as archive:
        files = {member: archive.read(member) for member in archive.namelist()}
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    record = next(member for member in files if member.endswith("/RECORD"))
    files[record] += f"{name},sha256={digest},{len(content)}\n".encode()
    with zipfile.ZipFile(wheel, "w") as archive:
        for member, data in ({name: content} | files).items():
            archive.writestr(member, data)
