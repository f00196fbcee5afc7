"""The kinds of layer, or of optimiser, by their words."""

import re
from collections.abc import Callable
from typing import Generic, TypeVar, cast

from inkprop.model.errors import InkpropError

Base = TypeVar("Base")
Kind = TypeVar("Kind", bound=type)


class Registry(dict[str, type[Base]], Generic[Base]):
    def __init__(self, base: type) -> None:
        self._base = base

    def register(self, word: str) -> Callable[[Kind], Kind]:
        """A class decorator, which makes the class known by this word everywhere."""
        if not isinstance(word, str) or not re.fullmatch("[a-z_]+", word):
            raise InkpropError(
                'write @register("word"), with a word of small letters and no digits'
            )
        if word in self and is_built_in(self[word]):
            raise InkpropError(f"Inkprop already has “{word}”; choose another word")

        def add(kind: Kind) -> Kind:
            if not (isinstance(kind, type) and issubclass(kind, self._base)):
                raise InkpropError(f"“{word}” must be a subclass of {self._base.__name__}")
            if missing := sorted(getattr(kind, "__abstractmethods__", ())):
                raise InkpropError(f"“{word}” needs to define {' and '.join(missing)}")
            self[word] = cast(type[Base], kind)
            return kind

        return add


def is_built_in(kind: type) -> bool:
    return kind.__module__.startswith("inkprop.")
