"""An answer with the user's corrections applied."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import NamedTuple

from inkprop.model.formats import UNKNOWN
from inkprop.model.reading.answer import Answer, Line, Symbol


class Correction(NamedTuple):
    text: str  # empty for an extra symbol, and several symbols if some were missing next to it
    after_space: bool | None = None  # None leaves that as it was read


class Item(NamedTuple):
    """A symbol as it is shown."""

    key: int  # stays the same for as long as the symbol's ink does
    symbol: Symbol
    correction: Correction | None
    after_space: bool
    in_unsure_number: bool

    @property
    def text(self) -> str:
        return self.correction.text if self.correction else self.symbol.text

    @property
    def unsure(self) -> bool:
        return UNKNOWN in self.text if self.correction else self.symbol.unsure

    @property
    def caption(self) -> str:
        if self.correction:
            return f"{self.text or 'removed'} ✓"
        if self.text == UNKNOWN:
            return UNKNOWN
        second = self.symbol.second[0] if self.symbol.second else UNKNOWN
        return self.text + f" or {second}" * (second != UNKNOWN) + "?" * self.unsure


class CorrectedLine(NamedTuple):
    line: Line
    items: list[Item]

    @property
    def text(self) -> str:
        return " ".join("".join(" " * i.after_space + i.text for i in self.items).split())

    @property
    def unsure(self) -> bool:
        return any(item.in_unsure_number for item in self.items)


def corrected(
    answer: Answer, corrections: Mapping[int, Correction], drawing: int
) -> list[CorrectedLine]:
    """`drawing` tells apart drawings that have the very same ink."""
    lines = [block for block in answer.blocks if isinstance(block, Line) and block.numbers]
    return [corrected_line(line, corrections, drawing) for line in lines]


def corrected_line(
    line: Line, corrections: Mapping[int, Correction], drawing: int
) -> CorrectedLine:
    items: list[Item] = []
    for number in line.numbers:
        own: list[Item] = []
        for symbol in number.symbols:
            key = hash((drawing, *([s.tobytes() for s in symbol.strokes] or symbol.box)))
            correction, after_space = corrections.get(key), bool(items) and not own
            if correction and correction.after_space is not None:
                after_space = correction.after_space
            own.append(Item(key, symbol, correction, after_space, False))
        # Once the user has corrected a number, it is unsure only if another symbol of it is.
        checked = any(item.correction for item in own)
        unsure = any(item.unsure for item in own) or (number.unsure and not checked)
        items += [item._replace(in_unsure_number=unsure) for item in own]
    return CorrectedLine(line, items)


def retyped(items: list[Item], text: str) -> dict[int, Correction]:
    """The corrections that turn a line into this text. Each typed character goes to a symbol."""
    typed = [" " * (at == 0) + c for word in text.split() for at, c in enumerate(word)]
    read = [item.symbol.text for item in items]
    shares = [""] * len(items)
    matcher = SequenceMatcher(None, read, [each.strip() for each in typed], autojunk=False)
    for _, start, end, typed_start, typed_end in matcher.get_opcodes():
        for offset, each in enumerate(typed[typed_start:typed_end]):
            shares[max(0, min(start + offset, end - 1))] += each
    return {
        item.key: Correction(share.lstrip(), share.startswith(" "))
        for item, share in zip(items, shares, strict=True)
    }
