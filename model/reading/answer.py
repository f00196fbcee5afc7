"""What was read: symbols, which make up numbers, which stand in lines and in tables."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from inkprop.model.arrays import Floats, Pixels, Strokes
from inkprop.model.formats import UNKNOWN
from inkprop.model.ink.box import Box, around

SURE = 0.9  # below this confidence, a symbol or a number is marked unsure
GUESS = 0.6  # the confidence of a decision that a threshold made, and not a network


@dataclass(frozen=True, eq=False)
class Symbol:
    """A digit, a sign or `?`. With a model of other classes, it is one of those."""

    text: str
    confidence: float
    box: Box  # in the drawing's units, or the upright picture's pixels
    second: tuple[str, float] | None = None  # the next best reading, where it is close
    image: Pixels | None = None  # its ink at 28×28, if the model in use was shown it
    probabilities: Floats | None = None  # that model's, for that image
    strokes: Strokes = ()  # in a drawing

    @property
    def digit(self) -> str:
        """`text`, under the name that it has in the JSON."""
        return self.text

    @property
    def unsure(self) -> bool:
        return self.confidence < SURE or self.text == UNKNOWN

    def as_json(self) -> dict[str, Any]:
        second = self.second
        return {
            "digit": self.text,
            "confidence": round(self.confidence, 5),
            "unsure": self.unsure,
            "box": list(self.box),
            "second": second and {"digit": second[0], "confidence": round(second[1], 5)},
        }


def merged_words(symbols: Iterable[Symbol]) -> tuple[Symbol, ...]:
    """With one `?` for each run of them."""
    kept: list[Symbol] = []
    for symbol in symbols:
        if kept and symbol.text == kept[-1].text == UNKNOWN:
            last = kept.pop()
            strokes = [*last.strokes, *symbol.strokes]
            symbol = replace(last, box=around([last.box, symbol.box]), strokes=strokes)
        kept.append(symbol)
    return tuple(kept)


@dataclass(frozen=True, eq=False)
class Number:
    """The symbols between two spaces, or those in one cell of a table. An empty cell has none."""

    symbols: tuple[Symbol, ...]
    confidence: float  # that all of it is right
    box: Box  # around its ink, or of its cell

    @property
    def text(self) -> str:
        return "".join(symbol.text for symbol in self.symbols)

    @property
    def unsure(self) -> bool:
        return self.confidence < SURE or any(symbol.unsure for symbol in self.symbols)

    def as_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "confidence": round(self.confidence, 5),
            "unsure": self.unsure,
            "box": list(self.box),
        }


@dataclass(frozen=True, eq=False)
class Belief:
    """The line network's input and output for a drawn line."""

    image: Pixels  # (LINE_HEIGHT, width)
    probabilities: Floats  # (frames, LINE_CLASSES), evenly spaced along the image
    box: Box  # the part of the drawing that the image covers


@dataclass(frozen=True, eq=False)
class Line:
    """A line of writing. If it has no numbers, `confidence` is that it is really empty."""

    numbers: tuple[Number, ...]
    confidence: float  # that all of it is right
    belief: Belief | None = None

    @property
    def text(self) -> str:
        return " ".join(number.text for number in self.numbers)

    def as_cell(self, box: Box) -> Number:
        """All of the line as one number, in a table's cell. With a space in it, it may be two."""
        symbols = merged_words([symbol for number in self.numbers for symbol in number.symbols])
        return Number(symbols, self.confidence * (GUESS if len(self.numbers) > 1 else 1), box)


@dataclass(frozen=True, eq=False)
class Table:
    """A merged cell has its text in its first place, and is empty in its other places."""

    rows: tuple[tuple[Number, ...], ...]  # equally long
    box: Box

    def as_json(self) -> dict[str, Any]:
        rows = [[cell.as_json() for cell in row] for row in self.rows]
        return {"box": list(self.box), "rows": rows}


@dataclass(frozen=True, eq=False)
class Answer:
    blocks: tuple[Line | Table, ...] = ()  # in reading order
    page: int = 1
    turns: int = 0  # quarter turns anticlockwise that made the picture upright; boxes are in that

    @property
    def rows(self) -> list[tuple[Number, ...]]:
        """One for each line of text and each row of a table."""
        return [r for b in self.blocks for r in (b.rows if isinstance(b, Table) else [b.numbers])]

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]

    @property
    def numbers(self) -> list[Number]:
        """One for each part of `text` between spaces."""
        return [number for row in self.rows for number in row if number.symbols]

    @property
    def digits(self) -> tuple[Symbol, ...]:
        """Every symbol, in reading order."""
        return tuple(symbol for number in self.numbers for symbol in number.symbols)

    @property
    def unsure(self) -> bool:
        return any(number.unsure for row in self.rows for number in row)

    @property
    def text(self) -> str:
        lines = (" ".join(number.text for number in row if number.symbols) for row in self.rows)
        return "\n".join(filter(None, lines))

    def scaled(self, factor: float) -> "Answer":
        """With every box `factor` times as large."""

        def box(of: Symbol | Number | Table) -> Box:
            return Box(*(edge * factor for edge in of.box))

        def number(of: Number) -> Number:
            return Number(tuple(replace(s, box=box(s)) for s in of.symbols), of.confidence, box(of))

        if factor == 1:
            return self
        blocks = (replace(b, box=box(b)) if isinstance(b, Table) else b for b in self.blocks)
        return replace(self, blocks=tuple(_each_number(block, number) for block in blocks))

    def doubted(self) -> "Answer":
        """With every number unsure."""

        def number(of: Number) -> Number:
            return replace(of, confidence=GUESS * of.confidence) if of.symbols else of

        return replace(self, blocks=tuple(_each_number(block, number) for block in self.blocks))

    def as_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "digits": [symbol.as_json() for symbol in self.digits],
            "page": self.page,
            "turns": self.turns,
            "numbers": [number.as_json() for number in self.numbers],
            "tables": [table.as_json() for table in self.tables],
        }


def _each_number(block: Line | Table, change: Callable[[Number], Number]) -> Line | Table:
    if isinstance(block, Table):
        return replace(block, rows=tuple(tuple(map(change, row)) for row in block.rows))
    return replace(block, numbers=tuple(map(change, block.numbers)))
