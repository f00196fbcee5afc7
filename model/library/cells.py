"""Cells that the user has checked, kept as samples: each a PNG file that holds its own text."""

import io
from collections.abc import Callable
from pathlib import Path

import numpy as np

from inkprop.model import formats
from inkprop.model.arrays import Pixels
from inkprop.model.data.formats.label_text import as_symbols
from inkprop.model.errors import InkpropError, error_context
from inkprop.model.library import folders
from inkprop.model.storage import write_atomically

_FOLDER, _SUFFIX = "cells", ".png"
_HEIGHT = 128  # pixels at most, which is four times what a line network sees


def keep(name: str, grey: Pixels, text: str) -> None:
    from PIL import Image, PngImagePlugin  # not needed at launch

    image, fields, content = Image.fromarray(grey), PngImagePlugin.PngInfo(), io.BytesIO()
    image.thumbnail((image.width, _HEIGHT))
    fields.add_itxt("format_version", str(formats.VERSION))
    fields.add_itxt("label", as_symbols(text))
    image.save(content, "PNG", pnginfo=fields)
    write_atomically(folders.with_folder(_path(name)), content.getvalue())


def delete(name: str) -> None:
    folders.delete(_path(name))


def files() -> list[Path]:
    return folders.files(_FOLDER, _SUFFIX)


def saved(skip: Callable[[str], object] | None = None) -> list[tuple[Pixels, str]]:
    """Each grey picture and its text. With `skip`, a damaged file is reported to it, not raised."""
    samples = []
    for path in files():
        try:
            samples.append(read(path))
        except InkpropError as error:
            if skip is None:
                raise
            skip(str(error))
    return samples


def read(path: Path) -> tuple[Pixels, str]:
    """The grey picture and its text."""
    from PIL import Image

    with (
        error_context(path, "damaged", ValueError, SyntaxError, KeyError),
        Image.open(path, formats=["PNG"]) as image,
    ):
        formats.require_known(int(image.info["format_version"]))
        return np.asarray(image.convert("L")), as_symbols(image.info["label"])


def _path(name: str) -> Path:
    return folders.home() / _FOLDER / f"{name}{_SUFFIX}"
