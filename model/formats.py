"""The version of the files that Inkprop stores, and how a model wants its input prepared."""

from enum import StrEnum

from inkprop.model.errors import InkpropError

VERSION = 2
DIGITS = tuple("0123456789")
UNKNOWN = "?"  # stands for writing that is no symbol, such as a word
SYMBOLS = (*DIGITS, *".,+-=/()×÷:$%", UNKNOWN)
POINTS = (".", ",")
LINE_CLASSES = (*SYMBOLS, "")
"""A line network's outputs: the symbols, and last CTC's blank."""


class Preparation(StrEnum):
    HANDWRITING = "handwriting"  # find the ink, and size and centre it as MNIST's was
    PLAIN = "plain"  # keep the grey levels and the framing, and only resize
    LINE = "line"  # find the writing, and scale it to the height of a line network's input


def require_known(version: object) -> None:
    if type(version) is not int or version < 1:
        raise InkpropError(f"“{version}” is not a format version")
    if version > VERSION:
        raise InkpropError(
            f"it has format version {version}, and this Inkprop reads up to version {VERSION}; "
            "update Inkprop to open it"
        )
