"""From the files and folders that a user names to the files that are read."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from inkprop.model.data.formats.picture_file import is_picture
from inkprop.model.data.formats.source import files_below, left_out
from inkprop.model.errors import InkpropError, error_context


class Listing(NamedTuple):
    files: list[Path]
    remarks: list[str]  # on what was left out
    problems: list[str]  # folders that gave nothing to read


def list_files(paths: Iterable[Path]) -> Listing:
    """A folder means the pictures and PDFs in it and below it."""
    listing = Listing([], [], [])
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112  # Path.is_dir raises for a very long name
            listing.files.append(path)
            continue
        try:
            with error_context(path, "unreadable"):
                found = sorted(files_below(path), key=_natural_order)
        except InkpropError as error:
            listing.problems.append(str(error))
            continue
        pictures = [file for file in found if is_picture(file)]
        others = [file.relative_to(path) for file in found if not is_picture(file)]
        listing.files.extend(pictures)
        listing.remarks.extend(left_out(f"files in {path} that are not pictures", others))
        if not pictures:
            listing.problems.append(f"{path}: there are no pictures in this folder")
    return listing


def _natural_order(path: Path) -> list[list[str | int]]:
    """So that page2 comes before page10."""
    names = (re.split("([0-9]+)", name.casefold()) for name in path.parts)
    return [[int(part) if at % 2 else part for at, part in enumerate(name)] for name in names]
