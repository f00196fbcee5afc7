"""Converts a label, as someone typed it, to the symbols that a line network reads."""

import re
import unicodedata

from inkprop.model.formats import SYMBOLS, UNKNOWN

_LOOKALIKES = {"-": "−–—‐‑‒―", "×": "*∗✕✖⨯", ".": "·⋅•∙", "/": "∕⁄", ":": "∶", " ": "\u200b\ufeff"}
_PLAIN = str.maketrans({other: ours for ours, others in _LOOKALIKES.items() for other in others})
_TIMES = re.compile(r"(?<![^\W\d])[xXхХ](?![^\W\d])")  # a Latin or Cyrillic x outside any word
_OTHER = re.compile(f"[^{re.escape(''.join(set(SYMBOLS) - {UNKNOWN}))}]+")
_FULL_WIDTH = re.compile("[\uff01-\uff5e]")


def as_symbols(label: str) -> str:
    """Numbers stay as they are written, so 007 and 1.50 keep their zeros. A word becomes `?`."""
    label = _FULL_WIDTH.sub(lambda found: unicodedata.normalize("NFKC", found[0]), label)
    return " ".join(map(_word, _TIMES.sub("×", label.translate(_PLAIN)).split()))


def _word(word: str) -> str:
    marked = _OTHER.sub(UNKNOWN, word)
    return UNKNOWN if UNKNOWN in marked and not re.search("[0-9]", marked) else marked
