"""The characters of many lines, and random numbers for each character and for each writer."""

import re
from collections.abc import Sequence

import numpy as np

from inkprop.model.arrays import Floats, Mask
from inkprop.model.data.generated.sign_forms import SIGNS
from inkprop.model.formats import DIGITS

_KINDS = {character: kind for kind, character in enumerate([*DIGITS, *SIGNS])}
LETTER = len(_KINDS)  # the kind of all other characters
_CLOSED_AMOUNT = re.compile(r"[\d.,]+[-=]")
_FRACTION = re.compile(r"(\d\d?)/(\d\d?)%?")


class Characters:
    """The texts' characters without the spaces, and random numbers for them."""

    def __init__(self, texts: Sequence[str], rng: np.random.Generator) -> None:
        self.rng, self.lines = rng, len(texts)
        joined = np.array(list(" ".join(texts) + " "))
        places = np.flatnonzero(joined != " ")
        self.text = joined[places]
        self.spaced = joined[places - 1] == " "
        self.line = np.repeat(np.arange(len(texts)), [len(t.replace(" ", "")) for t in texts])
        self.first = np.searchsorted(self.line, self.line)  # of each one's line
        self.kind = np.array([_KINDS.get(character, LETTER) for character in self.text], np.intp)
        self.is_closing = np.zeros(len(places), bool)  # the dash or the = after an amount
        self.beside_slash = np.zeros(len(places), np.intp)  # in a fraction, −1 before and 1 after
        for text, start in zip(texts, np.unique(self.first), strict=True):
            if _CLOSED_AMOUNT.fullmatch(text):
                self.is_closing[start + len(text) - 1] = True
            elif fraction := _FRACTION.fullmatch(text):
                for part, side in ((1, -1), (2, 1)):
                    self.beside_slash[start:][slice(*fraction.span(part))] = side

    def each(self) -> Floats:
        """A normal random number for each character."""
        return self.rng.standard_normal(len(self.text), np.float32).clip(-2.5, 2.5)

    def habit(self) -> Floats:
        """A normal random number that is the same along each line."""
        return self.rng.standard_normal(self.lines, np.float32).clip(-2.5, 2.5)[self.line]

    def uniform(self, low: float, high: float) -> Floats:
        """A uniform random number that is the same along each line."""
        return self.rng.uniform(low, high, self.lines).astype(np.float32)[self.line]

    def chance(self, chance: float | Floats) -> Mask:
        return np.asarray(self.rng.random(len(self.text)) < chance)

    def choice(self) -> Floats:
        """A number from 0 to 1 that is mostly the same for a symbol that repeats in a line."""
        usual = self.rng.random((self.lines, LETTER + 1))[self.line, self.kind]
        return np.where(self.chance(0.3), self.rng.random(len(usual)), usual)
